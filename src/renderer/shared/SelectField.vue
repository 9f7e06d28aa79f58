<script setup lang="ts" generic="Value">
import { computed } from 'vue';

const props = defineProps<{
  label: string;
  options: readonly (readonly [value: Value, label: string])[];
  hidesLabel?: boolean;
}>();
const model = defineModel<Value>({ required: true });
const index = computed({
  get: () =>
    Math.max(
      0,
      props.options.findIndex(([value]) => value === model.value),
    ),
  set: (chosen) => (model.value = props.options[chosen][0]),
});
</script>

<template>
  <label class="row field">
    <span v-if="!hidesLabel" class="muted">{{ label }}</span>
    <select v-model="index" :aria-label="label">
      <option v-for="([, text], at) in options" :key="at" :value="at">{{ text }}</option>
    </select>
  </label>
</template>

<style scoped>
.field {
  gap: 6px;
  white-space: nowrap;
}
select {
  max-width: 230px;
  height: 28px;
  padding: 0 4px;
  border: 1px solid var(--border);
  border-radius: 6px;
  font: inherit;
  color: inherit;
  text-overflow: ellipsis;
  background: var(--surface);
  field-sizing: content;
}
</style>
