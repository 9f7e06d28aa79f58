<script setup lang="ts">
import { colorOf } from '../../analysis/palette';
import { PICTURE } from '../../analysis/picture';
import type { Example } from '../../workbench/api';
import { useShell } from '../shell/store';

defineProps<{ example: Example }>();
const shell = useShell();
</script>

<template>
  <button class="plain example">
    <span class="picture" aria-hidden="true" :title="example.answer.title">
      <svg :viewBox="`0 0 ${PICTURE.width} ${PICTURE.height}`" :width="PICTURE.width" :height="PICTURE.height">
        <path
          v-for="({ slot, shade, isBars, path }, index) in example.answer.lines"
          :key="index"
          :d="path"
          :class="{ bars: isBars, limit: slot === undefined }"
          :color="slot === undefined ? undefined : colorOf(slot, shell.chartTheme, shade)"
        />
      </svg>
      <span class="muted size">{{ example.answer.size }}</span>
    </span>
    <span class="words">
      <strong>{{ example.name }}</strong>
      <span class="muted small">{{ example.description }}</span>
    </span>
  </button>
</template>

<style scoped>
.example {
  display: flex;
  gap: 12px;
  padding: 10px 12px 10px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--surface);
}
.example:hover {
  border-color: var(--accent);
}
.picture,
.words {
  display: flex;
  flex-direction: column;
  gap: 3px;
}
.picture {
  flex: none;
}
svg {
  border-radius: 6px;
  background: var(--page);
}
path {
  fill: none;
  stroke: currentColor;
  stroke-width: 1.3;
  stroke-linejoin: round;
}
.bars {
  fill: currentColor;
  stroke: none;
}
.limit {
  stroke: var(--muted);
  stroke-width: 1;
  stroke-dasharray: 3 2;
}
.size {
  height: 16px;
  font-size: 11px;
  text-align: center;
}
</style>
