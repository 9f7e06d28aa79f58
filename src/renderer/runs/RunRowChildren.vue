<script setup lang="ts">
import { RotateCcw } from '@lucide/vue';
import { ref } from 'vue';
import { describeParams } from '../../analysis/parameters';
import { delaysWithoutEnd } from '../../analysis/statistics/diagnosis';
import { notDoneShare } from '../../engine/metrics';
import type { Experiment, Headline, RunRow as Run } from '../../workbench/api';
import IconButton from '../shared/IconButton.vue';
import { call } from '../shared/host';
import { useQuery } from '../shared/query';
import RunRow from './RunRow.vue';
import { useRuns } from './store';

const STEP = 100;

/** With `point`, that point's replications. Without, the experiment's points. */
const props = defineProps<{ experiment: Experiment; point?: number; depth: number; isDeleted: boolean }>();
const store = useRuns();
const limit = ref(STEP);
const { number } = props.experiment;
const { data: points } = useQuery(
  'points.list',
  () => (props.point === undefined ? { experiment: number, limit: limit.value } : null),
  'runs',
);
const { data: runs } = useQuery(
  'runs.list',
  () => (props.point === undefined ? null : { experiment: number, point: props.point, limit: limit.value }),
  'runs',
);

function headlineOf({ summary }: Run): Headline {
  if (!summary) return { mean: null, p99: null, lost: null, utilization: null, isOverloaded: false };
  return {
    mean: summary.latency.mean,
    p99: summary.latency.p99,
    lost: notDoneShare(summary),
    utilization: summary.cluster.cpuUtilization,
    isOverloaded: delaysWithoutEnd(summary.diagnosis),
  };
}
</script>

<template>
  <template v-for="row in points" :key="row.point">
    <RunRow
      :pick="`${number}.${row.point}`"
      :name="describeParams(row.params)"
      :runs="row.runs"
      :headline="row"
      :can-open="row.done > 0 && !isDeleted"
      :depth="depth"
      @open="store.openRun(`${number}.${row.point}`)"
    >
      <span v-if="row.done < row.runs" class="muted small">{{ row.done }} done</span>
    </RunRow>
    <RunRowChildren
      v-if="store.expanded.has(`${number}.${row.point}`)"
      :experiment="experiment"
      :point="row.point"
      :depth="depth + 1"
      :is-deleted="isDeleted"
    />
  </template>
  <RunRow
    v-for="run in runs"
    :key="run.id"
    :pick="`${number}.${run.point}.${run.replication}`"
    :name="`Replication ${run.replication}`"
    :runs="1"
    :headline="headlineOf(run)"
    :can-open="run.state === 'done' && !isDeleted"
    :reason="run.error"
    :depth="depth"
    @open="store.openRun(`${number}.${run.point}.${run.replication}`)"
  >
    <span v-if="run.state !== 'done'" class="small" :class="run.error ? 'danger' : 'muted'">{{ run.state }}</span>
    <template v-if="(run.state === 'failed' || run.state === 'cancelled') && !isDeleted" #actions>
      <IconButton
        :icon="RotateCcw"
        label="Retry this run"
        @click="call('queue.retry', { experiment: number, run: run.id })"
      />
    </template>
  </RunRow>
  <tr
    v-if="
      (points ?? runs)?.length === limit &&
      (experiment.isSearch ||
        limit < (points ? experiment.points : experiment.runs - (experiment.points - 1) * experiment.replications))
    "
  >
    <td />
    <td colspan="8">
      <button class="plain link muted" @click="limit += STEP">Show {{ STEP }} more</button>
    </td>
  </tr>
</template>
