<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed } from 'vue';
import { chartsOnTab } from '../../analysis/figures/charts';
import { nameOf } from '../../analysis/labels';
import { metricNamed } from '../../analysis/metrics';
import { worded } from '../../analysis/nouns';
import type { Report } from '../../analysis/report';
import { useAnalysis } from '../charts/analysis';
import ChartCard from '../charts/ChartCard.vue';
import ChartCards from '../charts/ChartCards.vue';
import TimeControls from '../charts/TimeControls.vue';
import TimeSpent from '../charts/TimeSpent.vue';
import ZoomReset from '../charts/ZoomReset.vue';
import PlaybackCard from '../playback/PlaybackCard.vue';
import CheckField from '../shared/CheckField.vue';
import MenuButton from '../shared/MenuButton.vue';
import SelectField from '../shared/SelectField.vue';
import FilterControls from './FilterControls.vue';

const props = defineProps<{ report: Report }>();
const { view, change, field, tab } = useAnalysis();
const [sideBySide, metric, theory, focus] = [field('sideBySide'), field('metric'), field('theory'), field('focus')];

const charts = computed(() => chartsOnTab(tab.value, props.report.charts));
const focusCharts = computed(() => charts.value.filter(({ reads }) => reads.includes('focus')));
const signalItems = computed(() =>
  props.report.signals.map(({ id, label }) => {
    const { signals } = view.value;
    const isShown = signals.includes(id);
    return {
      label: `${label}${isShown ? ' ✓' : ''}`,
      run: () => change({ signals: isShown ? signals.filter((other) => other !== id) : [...signals, id] }),
    };
  }),
);
const metrics = computed(() =>
  props.report.metrics.map((id) => [id, worded(metricNamed(id).label, props.report.noun)] as const),
);
const paths = computed(() => props.report.factors.map(({ path }) => [path, nameOf(path)] as const));
</script>

<template>
  <template v-if="tab === 'time'">
    <TimeControls offers-every>
      <template #filters><FilterControls :report="report" /></template>
      <CheckField v-if="report.groupCount > 1" v-model="sideBySide" label="Side by side" />
      <MenuButton :icon="Plus" label="Signals" shows-label :items="signalItems" />
    </TimeControls>
    <ChartCard v-for="id in view.signals" :key="id" :chart="id" :height="190" :is-split="sideBySide" />
    <ChartCards :charts="charts" />
    <PlaybackCard v-if="report.wholeGroups.some(({ isMeasured }) => !isMeasured)" />
  </template>

  <template v-else-if="tab === 'sweep'">
    <div v-if="view.x" class="row wrap">
      <SelectField v-model="metric" label="Plot" :options="metrics" />
      <SelectField label="against" :options="paths" :model-value="view.x" @update:model-value="(x) => change({ x })" />
      <SelectField
        v-if="view.y && paths.length > 2"
        label="Heat map rows"
        :options="paths.filter(([path]) => path !== view.x)"
        :model-value="view.y"
        @update:model-value="(y) => change({ y })"
      />
      <CheckField v-if="report.theory" v-model="theory" :label="`${report.theory} formula`" />
    </div>
    <ChartCards :charts="charts" />
  </template>

  <template v-else-if="tab === 'distribution'">
    <CheckField v-if="report.hasTailFormula" v-model="theory" :label="`${report.theory} formula`" />
    <div class="pairs">
      <ChartCards :charts="charts" />
    </div>
  </template>

  <TimeSpent v-else-if="tab === 'breakdown'" :report="report" :unasked-seconds="10" />

  <template v-else>
    <ChartCards :charts="charts.filter((chart) => !focusCharts.includes(chart))" />
    <div v-if="focusCharts.length > 0" class="row wrap">
      <SelectField
        v-if="report.groupCount > 1"
        v-model="focus"
        label="Node by node, for"
        :options="report.groups.map(({ key, name }) => [key, name] as const)"
      />
      <span class="grow" />
      <ZoomReset />
    </div>
    <ChartCards :charts="focusCharts" />
  </template>
</template>
