<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import type { Comparison } from '../../analysis/comparison';
import { chartNamed } from '../../analysis/figures/charts';
import { MAX_PANELS } from '../../analysis/figures/figure';
import { choicesOf } from '../../analysis/figures/identity';
import { present } from '../../analysis/figures/presentation';
import type { ExportRequest } from '../../workbench/api';
import { copyExport, exportFile, type FigureFormat } from '../shared/exporting';
import IconButton from '../shared/IconButton.vue';
import { useQuery } from '../shared/query';
import QueryProgress from '../shared/QueryProgress.vue';
import { only, SELECTING, useAnalysis } from './analysis';
import FigureCanvas from './FigureCanvas.vue';
import FigureDialog from './FigureDialog.vue';
import FigureExportMenu from './FigureExportMenu.vue';

/** The settings that change how a figure is built, besides the choices that identify it. */
const LOOKS = ['band', 'smoothing', 'theory'] as const;

const props = withDefaults(
  defineProps<{ chart: string; height?: number; isSplit?: boolean; part?: Comparison['part'] }>(),
  { height: 210, part: undefined },
);
const emit = defineEmits<{ cancel: [] }>();
const analysis = useAnalysis();
/** A chart that has a `part` of its own shows that, whatever the page shows. */
const [chosen, view] = [analysis.chosen, analysis.view].map((page) =>
  computed((): Comparison => (props.part ? { ...page.value, part: props.part, scope: 'cluster' } : page.value)),
);
const { isReplayed } = chartNamed(props.chart);
const keys = [...choicesOf(props.chart), ...(isReplayed ? [] : LOOKS)];
const query = useQuery(
  'analysis.figure',
  () => ({ chart: props.chart, view: only(chosen.value, [...SELECTING, ...keys]) }),
  // A replay is too costly to repeat whenever some other run ends.
  isReplayed ? undefined : 'runs',
);
const { data: figure, error, isStale } = query;
watch(query.isCancelled, (isCancelled) => isCancelled && emit('cancel'));
const doing = isReplayed ? 'Replaying the run' : 'Drawing';

const groups = computed(() => (props.isSplit && figure.value?.kind === 'lines' ? (figure.value.panels ?? []) : []));
const panels = computed(() => {
  const built = figure.value;
  if (!built) return [];
  const parts = groups.value.length > 1 ? groups.value.slice(0, MAX_PANELS) : [undefined];
  return parts.map((group) => ({ group: group?.key, figure: present(built, view.value, props.chart, group?.key) }));
});
const editing = ref<number>();

function requestFor(panel: number, format: FigureFormat): ExportRequest {
  return { view: view.value, kind: 'figure', chart: props.chart, only: panels.value[panel].group, format };
}

function save(panel: number, format: FigureFormat): Promise<void> {
  const title = panels.value[panel].figure.title || props.chart;
  // The number keeps apart panels whose titles differ only beyond the length of a file's name.
  return exportFile(requestFor(panel, format), panels.value.length > 1 ? `${panel + 1} ${title}` : title);
}
</script>

<template>
  <div
    class="panels"
    :data-chart="chart"
    :aria-busy="isStale"
    :style="{ '--columns': Math.min(panels.length === 4 ? 2 : 3, panels.length || 1) }"
  >
    <figure v-for="(panel, index) in panels" :key="panel.group ?? ''" class="card">
      <div class="card-head">
        <h2 class="grow title">{{ panel.figure.title }}</h2>
        <QueryProgress v-if="index === 0" :text="doing" :query="query" />
        <IconButton :icon="SlidersHorizontal" label="Edit the figure" @click="editing = index" />
        <FigureExportMenu @save="(format) => save(index, format)" @copy="copyExport(requestFor(index, 'png'))" />
      </div>
      <p v-if="panel.figure.finding" class="finding">{{ panel.figure.finding }}</p>
      <FigureCanvas :figure="panel.figure" :height="height" />
      <figcaption class="card-note">{{ panel.figure.note }}</figcaption>
    </figure>
    <div v-if="panels.length === 0" class="card muted placeholder" :style="{ height: `${error ? 90 : height + 44}px` }">
      <QueryProgress :text="doing" :query="query">{{ error ?? `${doing}…` }}</QueryProgress>
    </div>
    <p v-if="groups.length > MAX_PANELS" class="muted small">
      The first {{ MAX_PANELS }} of {{ groups.length }} are shown side by side.
    </p>
    <FigureDialog
      v-if="editing !== undefined && figure && panels[editing]"
      :chart="chart"
      :view="view"
      :original="figure"
      :figure="panels[editing].figure"
      @save="(format) => save(editing ?? 0, format)"
      @copy="copyExport(requestFor(editing ?? 0, 'png'))"
      @close="editing = undefined"
    />
  </div>
</template>

<style scoped>
.panels {
  display: grid;
  grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
  gap: 12px;
  min-width: 0;
}
.panels[aria-busy='true'] figure {
  opacity: 0.5;
  transition: opacity 0.2s 0.3s;
}
/* Titles side by side may differ only at their ends, so they wrap. */
.title {
  padding: 4px 0;
  line-height: 1.25;
  overflow-wrap: anywhere;
}
.finding {
  padding: 0 14px 6px;
}
.placeholder {
  display: grid;
  place-items: center;
  padding: 14px;
}
</style>
