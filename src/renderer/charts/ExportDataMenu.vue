<script setup lang="ts">
import { Download } from '@lucide/vue';
import type { Comparison } from '../../analysis/comparison';
import { exportBundle, exportData } from '../shared/exporting';
import MenuButton from '../shared/MenuButton.vue';

const props = defineProps<{ view: Comparison }>();
const items = [
  { label: 'Summary of each run as CSV', run: () => exportData(props.view, 'summary') },
  { label: 'All series as CSV', run: () => exportData(props.view, 'series') },
  null,
  { label: 'These experiments as a bundle', run: () => exportBundle(props.view.picks) },
];
</script>

<template>
  <MenuButton :icon="Download" label="Export data" shows-label :items="items" :disabled="view.picks.length === 0" />
</template>
