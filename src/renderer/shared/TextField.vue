<script setup lang="ts">
defineProps<{ label: string; placeholder: string }>();
const model = defineModel<string>();
</script>

<template>
  <label class="row field"
    ><span class="muted">{{ label }}</span
    ><input v-model="model" :placeholder="placeholder"
  /></label>
</template>

<style scoped>
.field {
  gap: 6px;
  white-space: nowrap;
}
input {
  min-width: 64px;
  max-width: 200px;
  height: 28px;
  padding: 0 6px;
  border: 1px solid var(--border);
  border-radius: 6px;
  font: inherit;
  color: inherit;
  background: var(--surface);
  field-sizing: content;
}
</style>
