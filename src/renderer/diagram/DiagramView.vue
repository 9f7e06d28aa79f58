<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue';
import { computed, ref, useId } from 'vue';
import { svgPath } from '../../analysis/diagram/curve';
import type { Arrow, Diagram } from '../../analysis/diagram/diagram';
import type { DiagramLayout } from '../../analysis/diagram/layout';

/**
 * It shrinks to its container, but not below `leastScale`. An overview fits at any scale, and has no text.
 * Pointing at a box, or focusing it, dims all but its own arrows and neighbours.
 */
const props = withDefaults(
  defineProps<{ diagram: Diagram; layout: DiagramLayout; leastScale?: number; isOverview?: boolean }>(),
  {
    leastScale: 0,
  },
);
const head = useId();
const pointed = ref<string>();
const chosen = computed(() =>
  props.isOverview ? undefined : props.diagram.boxes.find(({ id }) => id === pointed.value)?.id,
);
const isLit = ({ from, to }: Arrow): boolean => from === chosen.value || to === chosen.value;
const neighbours = computed(
  () => new Set([chosen.value, ...props.diagram.arrows.filter(isLit).flatMap(({ from, to }) => [from, to])]),
);
const arrowClass = (arrow: Arrow): string | undefined => chosen.value && (isLit(arrow) ? 'is-lit' : 'is-dim');

function inWords(id: string, description: string): string {
  const { arrows, boxes } = props.diagram;
  const calls = arrows
    .filter(({ from }) => from === id)
    .map(({ to, label }) => `${boxes.find((box) => box.id === to)?.name} (${label})`);
  return calls.length > 0 ? `${description}\nIt calls ${calls.join(', ')}.` : description;
}
</script>

<template>
  <svg
    :viewBox="`0 0 ${layout.width} ${layout.height}`"
    :style="{ maxWidth: `${layout.width}px`, minWidth: `${layout.width * leastScale}px` }"
    :class="{ 'is-overview': isOverview }"
    :aria-hidden="isOverview"
  >
    <marker
      :id="head"
      viewBox="0 0 8 8"
      refX="7"
      refY="4"
      markerWidth="8"
      markerHeight="8"
      markerUnits="userSpaceOnUse"
      orient="auto"
    >
      <path d="M0,0.5L8,4L0,7.5z" />
    </marker>
    <path
      v-for="(arrow, index) in diagram.arrows"
      :key="index"
      class="arrow"
      :class="arrowClass(arrow)"
      :d="svgPath(layout.arrows[index].curve)"
      :stroke-width="0.8 + 1.4 * arrow.weight"
      :stroke-dasharray="arrow.isDashed ? '4 3' : undefined"
      :marker-end="`url(#${head})`"
    />
    <g v-if="!isOverview" aria-hidden="true">
      <text
        v-for="(arrow, index) in diagram.arrows"
        :key="index"
        :class="arrowClass(arrow)"
        v-bind="layout.arrows[index].label"
      >
        {{ arrow.label }}
      </text>
    </g>
    <foreignObject v-for="(box, index) in diagram.boxes" :key="box.id" v-bind="layout.boxes[index]">
      <div
        class="box"
        :class="{
          'is-source': box.isSource,
          'is-marked': box.badge,
          'is-full': (box.share ?? 0) >= 1,
          'is-dim': chosen && !neighbours.has(box.id),
        }"
        :style="{ '--share': Math.min(1, box.share ?? 0) }"
        role="img"
        :tabindex="isOverview ? undefined : 0"
        :title="inWords(box.id, box.description)"
        @pointerenter="pointed = box.id"
        @pointerleave="pointed = undefined"
        @focus="pointed = box.id"
        @blur="pointed = undefined"
      >
        <template v-if="!isOverview">
          <div class="line">
            <strong class="clip">{{ box.name }}</strong>
            <TriangleAlert v-if="box.warnings?.length" class="warning" />
          </div>
          <div class="line">
            <span class="clip muted detail">{{ box.detail }}</span>
            <span v-if="box.value" class="value">{{ box.value }}</span>
          </div>
          <span v-if="box.badge" class="badge">{{ box.badge }}</span>
        </template>
      </div>
    </foreignObject>
  </svg>
</template>

<style scoped>
svg:not(.lucide) {
  display: block;
  width: 100%;
  margin: 0 auto;
  overflow: visible;
}
marker path {
  fill: var(--axis);
}
.arrow {
  fill: none;
  stroke: var(--axis);
}
.arrow.is-lit {
  stroke: var(--accent);
}
text {
  font-size: 11px;
  text-anchor: middle;
  dominant-baseline: central;
  fill: var(--muted);
  stroke: var(--surface);
  stroke-width: 5px;
  stroke-linejoin: round;
  paint-order: stroke;
}
text.is-lit {
  font-weight: 600;
  fill: var(--text);
}
.is-dim {
  opacity: 0.2;
}
foreignObject {
  overflow: visible;
}
.box {
  --bar: var(--accent);
  position: relative;
  height: 100%;
  padding: 4px 8px;
  border: 1px solid var(--border);
  border-radius: 6px;
  font-size: 12px;
  line-height: 16px;
  background:
    linear-gradient(var(--bar), var(--bar)) left bottom / calc(var(--share) * 100%) 3px no-repeat,
    var(--page);
}
.is-overview .box {
  border-width: 2px;
  border-color: var(--axis);
  background-size: calc(var(--share) * 100%) 100%;
}
.box.is-source {
  padding: 5px 12px;
  border-radius: 22px;
  background: var(--surface);
}
.box.is-marked {
  --bar: var(--warning);
  border-color: var(--bar);
}
.box.is-full {
  --bar: var(--danger);
  border-color: var(--bar);
}
.line {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 6px;
}
.is-source .line {
  justify-content: center;
}
.value {
  white-space: nowrap;
}
.is-full .value {
  font-weight: 600;
  color: var(--danger);
}
.detail {
  font-size: 11px;
}
.warning {
  width: 13px;
  height: 13px;
  color: var(--warning);
}
.badge {
  position: absolute;
  bottom: -10px;
  right: -14px;
  padding: 0 5px;
  border-radius: 7px;
  font-size: 10px;
  font-weight: 600;
  line-height: 13px;
  color: var(--surface);
  background: var(--bar);
}
</style>
