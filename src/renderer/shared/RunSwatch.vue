<script setup lang="ts">
import { colorOf, markerOf } from '../../analysis/palette';
import { useShell } from '../shell/store';

defineProps<{ place: number; color?: string }>();
const shell = useShell();
</script>

<template>
  <svg class="swatch" viewBox="0 0 10 10" aria-hidden="true">
    <path :d="markerOf(place)" :fill="color ?? colorOf(place, shell.chartTheme)" />
  </svg>
</template>

<style scoped>
.swatch {
  flex: none;
  width: 9px;
  height: 9px;
}
</style>
