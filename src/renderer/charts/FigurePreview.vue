<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import type { FigureStyle } from '../../analysis/comparison';
import { exportCanvas } from '../../analysis/drawing/option';
import type { Presented } from '../../analysis/figures/presentation';
import { textWidth, useDrawing, useWidth } from './drawing';

const props = defineProps<{ figure: Presented; size: FigureStyle['size'] }>();
const room = useWidth(useTemplateRef<HTMLElement>('desk'));
const canvas = computed(() => exportCanvas(props.figure, props.size, textWidth));
const scale = computed(() => Math.min(2, room.value / canvas.value.width));
const inches = (points: number): string => (points / 72).toFixed(2);
useDrawing(
  useTemplateRef<HTMLElement>('surface'),
  'svg',
  () => props.figure,
  () => canvas.value,
);
</script>

<template>
  <div ref="desk" class="desk" tabindex="0" aria-label="Preview of the export">
    <div class="paper" :style="{ width: `${canvas.width * scale}px`, height: `${canvas.height * scale}px` }">
      <div ref="surface" class="surface" :style="{ transform: `scale(${scale})`, width: `${canvas.width}px` }" />
    </div>
    <p class="muted small">
      {{ inches(canvas.width) }} × {{ inches(canvas.height) }} in, with {{ canvas.fontSize }} pt text
    </p>
  </div>
</template>

<style scoped>
.desk {
  display: grid;
  place-content: safe center;
  justify-items: center;
  gap: 10px;
  padding: 18px;
  overflow: hidden auto;
  border-radius: 8px;
  background: var(--page);
  scrollbar-gutter: stable;
}
.paper {
  overflow: hidden;
  background: #fff;
  box-shadow: 0 1px 6px #0003;
}
.surface {
  transform-origin: 0 0;
  pointer-events: none;
  text-rendering: geometricPrecision;
}
</style>
