<script setup lang="ts">
import { computed, shallowRef, useTemplateRef } from 'vue';
import type { Canvas } from '../../analysis/drawing/canvas';
import { legendGrowth } from '../../analysis/drawing/frame';
import { sequenceHeight } from '../../analysis/drawing/sequence';
import type { Presented } from '../../analysis/figures/presentation';
import { readoutAt } from '../../analysis/figures/readout';
import RunSwatch from '../shared/RunSwatch.vue';
import { useShell } from '../shell/store';
import { useAnalysis } from './analysis';
import { textWidth, useDrawing, useWidth } from './drawing';

/** A shorter drag is a click. */
const MIN_DRAG_PIXELS = 6;

const props = defineProps<{ figure: Presented; height: number }>();
const shell = useShell();
const { view, change, cursor } = useAnalysis();
const width = useWidth(useTemplateRef<HTMLElement>('frame'));

const names = computed(() => (props.figure.kind === 'lines' ? props.figure.lines.map(({ name }) => name) : []));
const canvas = computed((): Canvas => {
  const { figure } = props;
  const base = {
    width: width.value,
    height: props.height,
    fontSize: 12,
    theme: shell.chartTheme,
    textWidth,
    isBare: true,
  };
  if (figure.kind === 'sequence') return { ...base, height: sequenceHeight(figure, base) };
  const rows = figure.y.categories?.length;
  if (rows) return { ...base, height: Math.min(460, 90 + rows * 30) };
  return { ...base, height: base.height + legendGrowth(names.value, base) };
});
const drawn = useDrawing(
  useTemplateRef<HTMLElement>('surface'),
  'canvas',
  () => props.figure,
  () => canvas.value,
);
const perSecond = computed(() => (props.figure.kind === 'sequence' ? undefined : props.figure.x.perSecond));
const summary = computed(() => [props.figure.title, ...names.value].join('; '));

const pointer = shallowRef<{ left: number; top: number }>();
const dragFrom = shallowRef<number>();

function valuesAt(left: number, top: number): number[] {
  return (drawn.value?.chart.convertFromPixel('grid', [left, top]) as number[] | undefined) ?? [NaN, NaN];
}

const readout = computed(() => {
  const { figure } = props;
  const at = pointer.value;
  if (!at || figure.kind === 'sequence' || dragFrom.value !== undefined) return undefined;
  if (!drawn.value?.chart.containPixel('grid', [at.left, at.top])) return undefined;
  const [x, y] = valuesAt(at.left, at.top);
  return readoutAt(figure, x, y);
});

const cursorLeft = computed(() => {
  const { figure } = props;
  if (cursor.value === null || !perSecond.value || figure.kind === 'sequence') return undefined;
  const x = cursor.value * perSecond.value;
  return x < (figure.x.min ?? 0) || x > (figure.x.max ?? 0)
    ? undefined
    : (drawn.value?.chart.convertToPixel({ xAxisIndex: 0 }, x) as number | undefined);
});

function onMove({ offsetX: left, offsetY: top }: PointerEvent): void {
  pointer.value = { left, top };
  if (perSecond.value) cursor.value = valuesAt(left, top)[0] / perSecond.value;
}

function onLeave(): void {
  pointer.value = dragFrom.value = undefined;
  cursor.value = null;
}

function onDown(event: PointerEvent): void {
  if (!perSecond.value || event.button !== 0) return;
  dragFrom.value = event.offsetX;
  (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
}

function onUp({ offsetX }: PointerEvent): void {
  const start = dragFrom.value;
  dragFrom.value = undefined;
  if (start === undefined || Math.abs(offsetX - start) < MIN_DRAG_PIXELS) return;
  const [from, to] = [start, offsetX]
    .map((left) => valuesAt(left, 0)[0] / (perSecond.value ?? 1))
    .sort((a, b) => a - b);
  zoomTo(from, to);
}

function zoomTo(from: number, to: number): void {
  if (to - from >= 1e-9 && to > 0) change({ window: [Math.max(0, from), to] });
}

function onKey(event: KeyboardEvent): void {
  const { figure } = props;
  if (!perSecond.value || figure.kind === 'sequence' || event.ctrlKey || event.metaKey) return;
  const [from, to] = view.value.window ?? [0, (figure.x.max ?? 0) / perSecond.value];
  const step = (to - from) / 4;
  const moves: Record<string, (() => void) | undefined> = {
    '+': () => zoomTo(from + step, to - step),
    '-': () => view.value.window && zoomTo(from - 2 * step, to + 2 * step),
    ArrowLeft: () => zoomTo(from - Math.min(from, step), to - Math.min(from, step)),
    ArrowRight: () => view.value.window && zoomTo(from + step, to + step),
    '0': () => change({ window: null }),
  };
  moves[event.key === '=' ? '+' : event.key]?.();
}
</script>

<template>
  <div
    ref="frame"
    class="frame"
    :class="{ 'is-zoomable': perSecond }"
    :style="{ height: `${canvas.height}px` }"
    role="img"
    :aria-label="summary"
    :tabindex="perSecond ? 0 : undefined"
    @pointermove="onMove"
    @pointerleave="onLeave"
    @pointerdown="onDown"
    @pointerup="onUp"
    @dblclick="change({ window: null })"
    @keydown="onKey"
  >
    <div ref="surface" />
    <div v-if="cursorLeft !== undefined" class="cursor" :style="{ left: `${cursorLeft}px` }" />
    <div
      v-if="dragFrom !== undefined && pointer"
      class="selection"
      :style="{ left: `${Math.min(dragFrom, pointer.left)}px`, width: `${Math.abs(pointer.left - dragFrom)}px` }"
    />
    <div
      v-if="readout && pointer"
      class="card small readout"
      :style="
        pointer.left > width / 2 ? { right: `${width - pointer.left + 14}px` } : { left: `${pointer.left + 14}px` }
      "
    >
      <div class="muted">{{ readout.heading }}</div>
      <div v-for="(row, index) in readout.rows" :key="index" class="row">
        <RunSwatch v-if="row.line" :place="row.line.slot" :color="row.line.color" />
        <span class="grow clip">{{ row.name }}</span>
        <strong>{{ row.value }}</strong>
      </div>
    </div>
  </div>
</template>

<style scoped>
.frame {
  position: relative;
  margin: 0 8px;
  user-select: none;
}
.frame > * {
  position: absolute;
  pointer-events: none;
}
.is-zoomable {
  cursor: crosshair;
}
.cursor,
.selection {
  top: 24px;
  bottom: 44px;
}
.cursor {
  border-left: 1px solid var(--axis);
}
.selection {
  background: var(--accent);
  opacity: 0.15;
}
.readout {
  top: 28px;
  z-index: 10;
  max-width: 420px;
  padding: 6px 10px;
  border-color: var(--border);
  white-space: nowrap;
  font-variant-numeric: tabular-nums;
  box-shadow: 0 3px 12px #0002;
}
</style>
