<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue';
import { type Capacity, capacityInWords } from '../../analysis/fitting/capacity';
import { capitalized } from '../../analysis/labels';
import MessageText from '../shared/MessageText.vue';

const props = defineProps<{ capacity: Capacity }>();
/** The range before the last answer that changed it. */
const before = shallowRef<Capacity>();
watch(
  () => props.capacity,
  (now, last) => (now.low !== last.low || now.high !== last.high) && (before.value = last),
);
const reachOf = ({ high, estimate }: Capacity): number => (high === null ? 3 * estimate : 1.2 * high);
const reach = computed(() => Math.max(reachOf(props.capacity), reachOf(before.value ?? props.capacity)));
const place = (rate: number): string => `${(100 * rate) / reach.value}%`;
const span = ({ low, high }: Capacity): Record<string, string> => ({
  left: place(low),
  width: place((high ?? reach.value) - low),
});
const inWords = ({ low, high }: Capacity): string =>
  `${low.toLocaleString('en')}${high === null ? '/s or more' : ` to ${high.toLocaleString('en')}/s`}`;
</script>

<template>
  <section class="capacity" aria-label="Capacity" aria-live="polite">
    <p><MessageText :text="`${capitalized(capacityInWords(capacity))}.`" /></p>
    <div class="small" aria-hidden="true">
      <div class="track">
        <span v-if="before" class="before" :style="span(before)" />
        <span class="range" :class="{ 'is-open': capacity.high === null }" :style="span(capacity)" />
        <span v-if="capacity.high !== null" class="estimate" :style="{ left: place(capacity.estimate) }" />
      </div>
      <div class="row">
        <strong class="grow">{{ inWords(capacity) }}</strong>
        <span v-if="before" class="muted">was {{ inWords(before) }}</span>
      </div>
    </div>
  </section>
</template>

<style scoped>
.capacity {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 260px;
  align-items: center;
  gap: 20px;
  padding: 8px 12px;
  border-radius: 6px;
  background: var(--selected);
}
.track {
  position: relative;
  height: 14px;
  margin-bottom: 3px;
  border: 1px solid var(--border);
  border-radius: 3px;
  background: var(--surface);
}
.track span {
  position: absolute;
  inset-block: 0;
  min-width: 2px;
}
.before {
  background: var(--line);
}
.range {
  background: var(--accent);
}
.range.is-open {
  background: linear-gradient(to right, var(--accent), transparent);
}
.estimate {
  margin: -4px -1px;
  background: currentColor;
}
@media (prefers-reduced-motion: no-preference) {
  .track span {
    transition: 0.3s;
  }
}
</style>
