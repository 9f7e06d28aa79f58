<script setup lang="ts">
import { ArrowLeft, ChartLine, FileCode, Pencil } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { storeToRefs } from 'pinia';
import { computed, ref } from 'vue';
import { counted, formatValue } from '../../analysis/format';
import { describeParams } from '../../analysis/groups';
import { provideAnalysis } from '../charts/analysis';
import CautionList from '../charts/CautionList.vue';
import ChartCard from '../charts/ChartCard.vue';
import ExportDataMenu from '../charts/ExportDataMenu.vue';
import TableCard from '../charts/TableCard.vue';
import TimeControls from '../charts/TimeControls.vue';
import { useCompare } from '../compare/store';
import { useScenarios } from '../scenarios/store';
import IconButton from '../shared/IconButton.vue';
import { useQuery } from '../shared/query';
import FollowTask from './FollowTask.vue';
import LabelDialog from './LabelDialog.vue';
import { useRuns } from './store';

const props = defineProps<{ pick: string }>();
const runs = useRuns();
const compare = useCompare();
const { view, report: query } = provideAnalysis(storeToRefs(runs).pageView);
const { data: report, error } = query;
const [number, point = 0, replication] = props.pick.split('.').map(Number);
const { data: experiment } = useQuery('experiments.get', () => ({ experiment: number }), 'runs');
const { data: first } = useQuery(
  'runs.list',
  () => ({ experiment: number, point, offset: replication, limit: 1 }),
  'runs',
);
const isLabelling = ref(false);

const subtitle = computed(() => {
  const replications = experiment.value?.replications ?? 1;
  const which =
    replication === undefined ? replications > 1 && counted(replications, 'replication') : `replication ${replication}`;
  return [`#${props.pick}`, describeParams(first.value?.[0]?.params ?? {}), which].filter(Boolean).join(' · ');
});
const tiles = computed(
  () => report.value?.tables.summary.columns.filter(({ isNumeric, title }) => isNumeric && title !== 'Runs') ?? [],
);
const provenance = computed(() => {
  const run = first.value?.[0];
  if (!run?.summary) return '';
  const { fingerprint, tasks, wallSeconds, diagnosis } = run.summary;
  const warmup = diagnosis.suggestedWarmupSeconds;
  return [
    `Replication ${run.replication}: ${counted(tasks.arrived, 'task')} in ${formatValue(wallSeconds, 's')}`,
    warmup === null
      ? 'its queues do not settle'
      : `MSER-5 suggests ${warmup === 0 ? 'no warm-up' : `a warm-up of ${formatValue(warmup, 's')}`}`,
    `fingerprint ${fingerprint}`,
  ].join(' · ');
});

function addToComparison(): void {
  if (!compare.view.picks.includes(props.pick)) compare.toggle(props.pick);
  compare.reopen(compare.name, compare.view);
}
</script>

<template>
  <div class="pane">
    <header class="toolbar">
      <IconButton :icon="ArrowLeft" label="All runs" @click="runs.openRun(null)" />
      <h1 class="clip">{{ experiment?.name }}</h1>
      <span class="grow clip muted small">{{ subtitle }}</span>
      <IconButton :icon="Pencil" label="Rename, tag or annotate" @click="isLabelling = true" />
      <NButton
        size="small"
        :disabled="!experiment"
        @click="experiment && useScenarios().create(experiment.name, experiment.text)"
      >
        <template #icon><FileCode /></template>Open its scenario
      </NButton>
      <ExportDataMenu :view="view" />
      <NButton size="small" type="primary" @click="addToComparison"
        ><template #icon><ChartLine /></template>Add to Compare</NButton
      >
    </header>
    <p v-if="error" class="danger padded">{{ error }}</p>
    <div v-else-if="report?.groupCount" class="scroll stack padded">
      <p v-if="experiment?.note || experiment?.tags.length" class="row">
        <span v-for="tag in experiment.tags" :key="tag" class="tag">{{ tag }}</span>
        <span class="note">{{ experiment.note }}</span>
      </p>
      <section class="card" aria-label="Summary">
        <dl class="tiles">
          <div v-for="{ title, unit, cells: [cell] } in tiles" :key="title" :title="cell.caution">
            <dt class="muted small">{{ title }}</dt>
            <dd>
              <strong>{{ cell.text }}</strong>
              <span class="muted small">{{ cell.margin ? ` ± ${cell.margin}` : '' }} {{ unit }}</span>
              <span v-if="cell.caution" class="dagger"> †</span>
            </dd>
          </div>
        </dl>
        <p class="card-note">{{ provenance }}. {{ report.tables.summary.note }}</p>
      </section>
      <CautionList />
      <TimeControls />
      <ChartCard v-if="report.focusCharts.includes('modes')" chart="modes" />
      <div class="pairs">
        <ChartCard v-for="{ id } in report.signals" :key="id" :chart="id" />
        <ChartCard
          v-for="chart in ['cdf', 'tail', 'nodes', ...report.focusCharts.filter((name) => name !== 'modes')]"
          :key="chart"
          :chart="chart"
        />
      </div>
      <FollowTask />
      <TableCard name="nodes" />
      <div class="pairs">
        <TableCard name="counters" />
        <TableCard name="parameters" />
      </div>
    </div>
    <LabelDialog v-if="isLabelling && experiment" :experiment="experiment" @close="isLabelling = false" />
  </div>
</template>

<style scoped>
.tiles {
  display: flex;
  flex-wrap: wrap;
  justify-content: space-between;
  gap: 8px 20px;
  padding: 12px 14px 8px;
}
.tiles strong {
  font-size: 18px;
}
.dagger {
  color: var(--warning);
}
.note {
  white-space: pre-line;
}
</style>
