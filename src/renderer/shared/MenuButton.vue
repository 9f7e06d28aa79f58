<script setup lang="ts">
import { NButton, NDropdown } from 'naive-ui';
import { type Component, computed } from 'vue';
import IconButton from './IconButton.vue';

/** Null is a divider. */
export type MenuItem = { label: string; run(): unknown } | null;

const props = defineProps<{
  icon: Component;
  label: string;
  items: MenuItem[];
  showsLabel?: boolean;
  disabled?: boolean;
}>();
const options = computed(() =>
  props.items.map((item, key) => (item ? { key, label: item.label } : { key, type: 'divider' })),
);
</script>

<template>
  <NDropdown
    trigger="click"
    placement="bottom-end"
    size="small"
    :options="options"
    @select="(key: number) => items[key]?.run()"
  >
    <NButton v-if="showsLabel" size="small" aria-haspopup="menu" :disabled="disabled">
      <template #icon><component :is="icon" /></template>
      {{ label }}
    </NButton>
    <IconButton v-else :icon="icon" :label="label" aria-haspopup="menu" :disabled="disabled" />
  </NDropdown>
</template>
