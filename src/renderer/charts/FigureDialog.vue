<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { computed, shallowRef } from 'vue';
import { type Comparison, type FigureStyle, LEGEND_PLACES, styleOf } from '../../analysis/comparison';
import { SIZES } from '../../analysis/drawing/canvas';
import { lineColor } from '../../analysis/drawing/pens';
import { type Edits, editsOf, lineEditsOf, withEdits, withoutEdits } from '../../analysis/figures/edits';
import { axesIn, type Figure, type Line } from '../../analysis/figures/figure';
import { withoutLoss } from '../../analysis/figures/notes';
import type { Presented } from '../../analysis/figures/presentation';
import { LIGHT } from '../../analysis/palette';
import CheckField from '../shared/CheckField.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import SelectField from '../shared/SelectField.vue';
import { useAnalysis } from './analysis';
import AxisEditor from './AxisEditor.vue';
import FigurePreview from './FigurePreview.vue';

const SIZE_OPTIONS = (['column', 'wide', 'slide'] as const).map((size) => [size, SIZES[size].label] as const);
const LEGEND_OPTIONS = LEGEND_PLACES.map((place) => [place, place[0].toUpperCase() + place.slice(1)] as const);
const DPI_OPTIONS = [96, 150, 300, 600, 1200].map((dpi) => [dpi, `${dpi} dpi`] as const);
const AXIS_NAMES = { x: 'Horizontal axis', y: 'Vertical axis' };

/** `view` is the one that the figure is drawn from. */
const props = defineProps<{ chart: string; view: Comparison; original: Figure; figure: Presented }>();
const emit = defineEmits<{ save: [format: 'svg' | 'png' | 'pdf' | 'csv']; copy: [] }>();
const { change } = useAnalysis();
const style = computed(() => styleOf(props.view, props.chart));
const edits = computed(() => editsOf(props.view, props.chart));
const axes = computed(() => {
  const shown = new Map(axesIn(props.figure));
  return axesIn(props.original).map(([side, built]) => ({ side, built, problem: shown.get(side)?.problem }));
});
type Series = Pick<Line, 'key' | 'aliases' | 'name'> & { color?: string };

/** A group's row among bars has only a name to edit. */
const lines = computed(() => {
  const { original } = props;
  const rows = original.kind === 'bars' ? original.rows : [];
  const series: Series[] =
    original.kind === 'lines'
      ? original.lines.map((line) => ({ ...line, color: lineColor(line, LIGHT) }))
      : rows.flatMap(({ series: own, isHeading, name }) => (own && isHeading ? { key: own.key, name } : []));
  return series.map((line) => ({ line, name: withoutLoss(line.name), own: lineEditsOf(style.value, line) }));
});
/** What there was before all edits were undone, until the next edit. */
const undone = shallowRef<Pick<Comparison, 'styles' | 'figures'>>();

function restore(changes: Partial<Comparison>): void {
  undone.value = undefined;
  change(changes);
}

function edit(changes: Partial<FigureStyle>): void {
  const styles = { ...props.view.styles, [props.chart]: { ...style.value, ...changes } };
  restore({ styles, figures: withEdits(props.view, props.chart) });
}

/** The zoom would hide a range of time that is being typed. */
function editFigure(changes: Partial<Edits>): void {
  const { min, max } = changes.x ?? {};
  const isTimeRange =
    axes.value[0]?.built.perSecond && changes.x && (min !== edits.value.x.min || max !== edits.value.x.max);
  restore({ figures: withEdits(props.view, props.chart, changes), ...(isTimeRange && { window: null }) });
}

function editLine(line: Series, changes: FigureStyle['series'][string]): void {
  const own = { ...lineEditsOf(style.value, line), ...changes };
  const keys = [line.key, ...(line.aliases ?? [])];
  edit({ series: { ...style.value.series, ...Object.fromEntries(keys.map((key) => [key, own])) } });
}

/** Resets this figure. The titles and axes of the chart's other figures, such as those of another metric, stay. */
function reset(): void {
  const { styles, figures } = props.view;
  const others = Object.entries(styles).filter(([chart]) => chart !== props.chart);
  change({ styles: Object.fromEntries(others), figures: withoutEdits(props.view, props.chart) });
  undone.value = { styles, figures };
}
</script>

<template>
  <ModalDialog title="Figure" width="1180px">
    <div class="layout">
      <div class="stack controls">
        <div class="row wrap">
          <SelectField
            label="Size"
            :options="SIZE_OPTIONS"
            :model-value="style.size"
            @update:model-value="(size) => edit({ size })"
          />
          <SelectField
            v-if="axes.length > 0"
            label="Legend"
            :options="LEGEND_OPTIONS"
            :model-value="style.legend ?? 'top'"
            @update:model-value="(legend) => edit({ legend })"
          />
        </div>
        <section class="stack">
          <h3 class="eyebrow">Title</h3>
          <NInput
            size="small"
            placeholder="None"
            :maxlength="500"
            :input-props="{ 'aria-label': 'Title' }"
            :value="edits.title ?? original.title"
            @update:value="(title) => editFigure({ title })"
          />
          <CheckField
            v-if="original.note"
            label="Print the note under the figure"
            :model-value="style.showNote"
            @update:model-value="(showNote) => edit({ showNote })"
          />
        </section>
        <AxisEditor
          v-for="{ side, built, problem } in axes"
          :key="side"
          :name="AXIS_NAMES[side]"
          :built="built"
          :edits="edits[side]"
          :problem="problem"
          :offers-log="original.kind === 'lines'"
          @edit="(axis) => editFigure({ [side]: axis })"
        />
        <section v-if="lines.length > 0" class="stack">
          <h3 class="eyebrow">Series</h3>
          <div v-for="{ line, name, own } in lines" :key="line.key" class="row">
            <input
              v-if="line.color"
              type="checkbox"
              :aria-label="`Show ${name}`"
              :checked="!own.hidden"
              @change="editLine(line, { hidden: !own.hidden })"
            />
            <input
              v-if="line.color"
              type="color"
              :aria-label="`Colour of ${name}`"
              :value="own.color ?? line.color"
              @input="editLine(line, { color: ($event.target as HTMLInputElement).value })"
            />
            <NInput
              size="small"
              placeholder=""
              :maxlength="500"
              :input-props="{ 'aria-label': `Name of ${name}` }"
              :value="withoutLoss(own.name ?? name)"
              @update:value="(text) => editLine(line, { name: text })"
            />
          </div>
        </section>
      </div>
      <FigurePreview :figure="figure" :size="style.size" />
    </div>
    <template #actions>
      <NButton v-if="undone" size="small" quaternary @click="restore(undone)">Bring the edits back</NButton>
      <NButton v-else size="small" quaternary @click="reset">Undo all edits</NButton>
      <span class="grow" />
      <SelectField
        label="PNG at"
        :options="DPI_OPTIONS"
        :model-value="style.dpi"
        @update:model-value="(dpi) => edit({ dpi })"
      />
      <NButton size="small" @click="emit('copy')">Copy</NButton>
      <NButton
        v-for="format in ['csv', 'png', 'svg'] as const"
        :key="format"
        size="small"
        @click="emit('save', format)"
        >{{ format.toUpperCase() }}</NButton
      >
      <NButton size="small" type="primary" @click="emit('save', 'pdf')">Export PDF</NButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: minmax(0, 1fr) / 320px minmax(0, 1fr);
  gap: 14px;
  height: min(600px, 100vh - 170px);
}
.controls {
  gap: 14px;
  padding: 2px 6px 2px 2px;
  overflow: auto;
}
.controls > section {
  gap: 6px;
}
input[type='color'] {
  flex: none;
  width: 26px;
  height: 28px;
  padding: 0;
  border: 0;
  background: none;
}
</style>
