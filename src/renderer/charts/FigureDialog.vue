<script setup lang="ts">
import { NButton, NInput, NInputNumber } from 'naive-ui';
import { computed } from 'vue';
import { type FigureStyle, figureStyle, LEGEND_PLACES, styleOf } from '../../analysis/comparison';
import { SIZES } from '../../analysis/drawing/canvas';
import type { Figure } from '../../analysis/figures/figure';
import type { Presented } from '../../analysis/figures/presentation';
import { withUnit } from '../../analysis/format';
import { colorOf, LIGHT } from '../../analysis/palette';
import CheckField from '../shared/CheckField.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import SelectField from '../shared/SelectField.vue';
import { useAnalysis } from './analysis';
import FigurePreview from './FigurePreview.vue';

const SIZE_OPTIONS = (['column', 'wide', 'slide'] as const).map((size) => [size, SIZES[size].label] as const);
const LEGEND_OPTIONS = LEGEND_PLACES.map((place) => [place, place[0].toUpperCase() + place.slice(1)] as const);
const DPI_OPTIONS = [96, 150, 300, 600, 1200].map((dpi) => [dpi, `${dpi} dpi`] as const);
const AXIS_NAMES = { x: 'Horizontal axis', y: 'Vertical axis' };

const props = defineProps<{ chart: string; original: Figure; figure: Presented }>();
const emit = defineEmits<{ save: [format: 'svg' | 'png' | 'pdf' | 'csv']; copy: [] }>();
const { view, change } = useAnalysis();
const style = computed(() => styleOf(view.value, props.chart));
const axes = computed(() => {
  const { original } = props;
  return original.kind === 'sequence' ? [] : (['x', 'y'] as const).map((side) => ({ side, axis: original[side] }));
});

function edit(changes: Partial<FigureStyle>): void {
  change({ styles: { ...view.value.styles, [props.chart]: { ...style.value, ...changes } } });
}

function editAxis(side: 'x' | 'y', changes: FigureStyle['x']): void {
  edit({ [side]: { ...style.value[side], ...changes } });
}

function editSeries(key: string, changes: FigureStyle['series'][string]): void {
  edit({ series: { ...style.value.series, [key]: { ...style.value.series[key], ...changes } } });
}

function reset(): void {
  change({ styles: { ...view.value.styles, [props.chart]: figureStyle.parse({}) } });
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
            :value="figure.title"
            @update:value="(title) => edit({ title })"
          />
          <CheckField
            v-if="original.note"
            label="Print the note under the figure"
            :model-value="style.showNote"
            @update:model-value="(showNote) => edit({ showNote })"
          />
        </section>
        <section v-for="{ side, axis } in axes" :key="side" class="stack">
          <h3 class="eyebrow">{{ AXIS_NAMES[side] }}</h3>
          <NInput
            size="small"
            placeholder="None"
            :maxlength="500"
            :input-props="{ 'aria-label': `${AXIS_NAMES[side]} title` }"
            :value="style[side].label ?? withUnit(axis.label, axis)"
            @update:value="(label) => editAxis(side, { label })"
          />
          <div v-if="!axis.categories" class="row">
            <NInputNumber
              v-for="bound in ['min', 'max'] as const"
              :key="bound"
              size="small"
              :show-button="false"
              :placeholder="bound === 'min' ? 'From' : 'To'"
              :input-props="{ 'aria-label': `${AXIS_NAMES[side]} ${bound}` }"
              :value="style[side][bound] ?? null"
              @update:value="(value) => editAxis(side, { [bound]: value ?? undefined })"
            />
            <CheckField
              v-if="original.kind === 'lines'"
              label="Log"
              :model-value="style[side].log ?? axis.log ?? false"
              @update:model-value="(log) => editAxis(side, { log })"
            />
          </div>
        </section>
        <section v-if="original.kind === 'lines'" class="stack">
          <h3 class="eyebrow">Series</h3>
          <div v-for="{ key, name, slot, look } in original.lines" :key="key" class="row">
            <input
              type="checkbox"
              :aria-label="`Show ${name}`"
              :checked="!style.series[key]?.hidden"
              @change="editSeries(key, { hidden: !style.series[key]?.hidden })"
            />
            <input
              type="color"
              :aria-label="`Colour of ${name}`"
              :value="style.series[key]?.color ?? (look === 'theory' ? LIGHT.text : colorOf(slot, LIGHT))"
              @input="editSeries(key, { color: ($event.target as HTMLInputElement).value })"
            />
            <NInput
              size="small"
              placeholder=""
              :maxlength="500"
              :input-props="{ 'aria-label': `Name of ${name}` }"
              :value="style.series[key]?.name ?? name"
              @update:value="(text) => editSeries(key, { name: text })"
            />
          </div>
        </section>
      </div>
      <FigurePreview :figure="figure" :size="style.size" />
    </div>
    <template #actions>
      <NButton size="small" quaternary @click="reset">Undo all edits</NButton>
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
section {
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
