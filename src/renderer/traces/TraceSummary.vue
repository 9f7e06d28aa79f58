<script setup lang="ts">
import { counted, formatValue } from '../../analysis/format';
import type { TraceProfile } from '../../analysis/trace-profile';
import type { TraceFacts } from '../../engine/traces';
import MessageText from '../shared/MessageText.vue';
import TraceShapes from './TraceShapes.vue';

defineProps<{ facts: TraceFacts; profile: TraceProfile; load?: number; nodes?: number }>();
</script>

<template>
  <div class="row charts">
    <TraceShapes :shapes="profile" :span-ns="facts.spanNs" :mean-ns="facts.meanCpuNs ?? 0" noun="CPU times" />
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
  width: 240px;
}
.skipped {
  max-height: 52px;
  overflow: auto;
}
</style>
