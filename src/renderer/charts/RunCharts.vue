<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import type { Chart } from '../../analysis/figures/chart';
import { chartNamed, chartsOnTab } from '../../analysis/figures/charts';
import { counted } from '../../analysis/format';
import type { Report } from '../../analysis/report';
import { EVERY } from '../../analysis/scopes';
import { useAnalysis } from './analysis';
import ChartCard from './ChartCard.vue';
import TimeControls from './TimeControls.vue';
import TimeSpent from './TimeSpent.vue';

const props = defineProps<{ report: Report }>();
const { view } = useAnalysis();
const hasClients = computed(() => props.report.parts.filter(({ kind }) => kind === 'client').length > 1);
const hasHosts = computed(() => props.report.parts.some(({ kind }) => kind === 'host'));
const showsAll = ref(false);

function placedAt(place: Chart['onRunPage']): string[] {
  return props.report.charts.filter((name) => chartNamed(name).onRunPage === place);
}

const leading = computed(() => [...props.report.leadingSignals, ...placedAt('main')]);
const others = computed(() => {
  const { signals, charts } = props.report;
  const ofNodes = chartsOnTab('nodes', charts);
  const hasNodes = ofNodes.some(({ reads }) => reads.includes('focus'));
  const further = [...chartsOnTab('distribution', charts), ...(hasNodes ? ofNodes : [])];
  const all = [...signals.map(({ id }) => id), ...further.map(({ name }) => name)];
  return all.filter((chart) => ![...placedAt('top'), ...leading.value].includes(chart));
});
</script>

<template>
  <TimeControls />
  <div v-if="hasClients && !view.part" class="pairs">
    <ChartCard
      v-for="chart in ['tail', 'latency']"
      :key="chart"
      :chart="chart"
      :part="{ kind: 'client', name: EVERY }"
    />
  </div>
  <ChartCard v-for="chart in placedAt('top')" :key="chart" :chart="chart" />
  <div class="pairs">
    <ChartCard v-for="chart in report.leadingSignals" :key="chart" :chart="chart" />
    <ChartCard v-if="hasHosts && !view.part" chart="cpuUtilization" :part="{ kind: 'host', name: EVERY }" />
    <ChartCard v-for="chart in placedAt('main')" :key="chart" :chart="chart" />
  </div>
  <NButton v-if="others.length > 0" size="small" secondary :aria-expanded="showsAll" @click="showsAll = !showsAll">
    {{ showsAll ? 'Hide' : 'Show' }} {{ counted(others.length, 'more chart') }}
  </NButton>
  <div v-if="showsAll" class="pairs">
    <ChartCard v-for="chart in others" :key="chart" :chart="chart" />
  </div>
  <TimeSpent v-if="report.replaySeconds !== null" :report="report" :unasked-seconds="0" />
</template>
