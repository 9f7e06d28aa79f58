<script setup lang="ts">
import { computed } from 'vue';
import { counted, formatNumber, formatValue, formatWait, largest } from '../../analysis/format';
import type { TraceProfile } from '../../analysis/trace-profile';
import type { TraceFacts } from '../../engine/traces';
import MessageText from '../shared/MessageText.vue';
import BarStrip from './BarStrip.vue';

const props = defineProps<{ facts: TraceFacts; profile: TraceProfile; load?: number; nodes?: number }>();

function timeOf(ns: number): string {
  return ns < 90e9 ? formatValue(ns / 1e9, 's') : formatWait(ns / 1e9);
}

const rate = computed(() => {
  const { arrivals } = props.profile;
  const { spanNs } = props.facts;
  const peak = (largest(arrivals) * arrivals.length * 1e9) / spanNs;
  return {
    peak: spanNs > 0 ? `peak ${formatNumber(peak)}/s` : 'all at once',
    ticks: ['0', timeOf(spanNs / 2), timeOf(spanNs)],
  };
});
const durationTicks = computed(() => {
  const { shortestNs = 0, longestNs = 0 } = props.profile.durations ?? {};
  return [shortestNs, Math.sqrt(shortestNs * longestNs), longestNs].map(timeOf);
});
</script>

<template>
  <div class="row charts">
    <BarStrip title="Arrival rate" :counts="profile.arrivals" v-bind="rate" />
    <BarStrip
      v-if="profile.durations"
      title="CPU times, on a log scale"
      :counts="profile.durations.counts"
      :peak="`mean ${timeOf(facts.meanCpuNs ?? 0)}`"
      :ticks="durationTicks"
    />
    <section class="figures" aria-label="Result">
      <dl class="facts">
        <dt>Tasks</dt>
        <dd>{{ facts.rows.toLocaleString('en') }}</dd>
        <dt>Offered load{{ nodes ? ` on ${counted(nodes, 'node')}` : '' }}</dt>
        <dd :class="{ danger: (load ?? 0) >= 1 }">{{ load === undefined ? '–' : formatValue(load, 'share') }}</dd>
        <dt>Rows skipped</dt>
        <dd>{{ (profile.rowsRead - facts.rows).toLocaleString('en') }}</dd>
      </dl>
      <ul class="muted small skipped" tabindex="0">
        <li
          v-for="{ reason, count, firstLine } in profile.skipped"
          :key="reason"
          :title="`The first is at line ${firstLine}`"
        >
          {{ counted(count, 'row') }}: <MessageText :text="reason" />
        </li>
      </ul>
    </section>
  </div>
</template>

<style scoped>
.charts {
  align-items: flex-start;
  gap: 24px;
}
.figures {
  flex: none;
  width: 220px;
}
.skipped {
  max-height: 52px;
  overflow: auto;
}
</style>
