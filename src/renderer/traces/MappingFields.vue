<script setup lang="ts">
import { computed, watch } from 'vue';
import { capitalized } from '../../analysis/labels';
import type { TracePreview } from '../../traces/preview';
import SelectField from '../shared/SelectField.vue';
import TextField from '../shared/TextField.vue';
import {
  type ImportChoices,
  guessedTimeUnitOf,
  guessedUnitOf,
  isDate,
  PER_UNIT,
  ROLES,
  UNITS,
  UNTIL_END,
} from './mapping';

const MARKS = [
  ['start', 'start'],
  ['end', 'end'],
] as const;
const ORDERS = [
  ['', 'as the rows show'],
  ['dmy', 'day first'],
  ['mdy', 'month first'],
  ['ymd', 'year first'],
] as const;
const DECIMALS = [
  ['', 'as the rows show'],
  ['point', 'point'],
  ['comma', 'comma'],
] as const;

/** `problem` is the latest error, which decides whether the choices that settle an ambiguity are offered. */
const props = defineProps<{ preview: TracePreview; problem: string; isReplay?: boolean }>();
const choices = defineModel<ImportChoices>({ required: true });
const columns = computed(() => props.preview.columns.map((name) => [name, name] as const));
/** The label of the empty choice, which for a known log format means that format's own column. */
const asKnown = computed(() => props.preview.known && `As in ${props.preview.known.name}`);
const own = computed(() => (choices.value.timeColumn ? undefined : asKnown.value));
const numeric = computed(() => {
  const { columns: names, kinds } = props.preview;
  return names.filter((name, index) => kinds[index] === 'number' && name !== choices.value.timeColumn);
});
const cpuSources = computed((): (readonly [ImportChoices['cpuColumn'], string])[] => [
  ['', (props.preview.known?.hasDurations && own.value) || 'Not in the file'],
  ...columns.value,
  ...(own.value ? [] : ([[UNTIL_END, 'From the arrival until…']] as const)),
  [PER_UNIT, 'A cost for each unit of…'],
]);
const units = computed((): (readonly [ImportChoices['cpuUnit'], string])[] => {
  const guessed = guessedUnitOf(props.preview, choices.value);
  return [['', guessed ? `${guessed} (a guess)` : 'as the file has it'], ...UNITS];
});
watch(
  () => choices.value.timeColumn,
  () => (choices.value.timeUnit = ''),
);
</script>

<template>
  <div class="fields">
    <h3>Time</h3>
    <div class="row wrap">
      <SelectField
        v-model="choices.timeColumn"
        label="Time column"
        hides-label
        :options="[...(asKnown ? [['', asKnown] as const] : []), ...columns]"
      />
      <SelectField
        v-if="choices.timeColumn && !isDate(preview, choices.timeColumn)"
        v-model="choices.timeUnit"
        label="Time unit"
        hides-label
        :options="[['', `${guessedTimeUnitOf(preview, choices)} (a guess)`], ...UNITS]"
      />
      <SelectField v-if="choices.timeColumn" v-model="choices.marks" label="Marks a request's" :options="MARKS" />
      <SelectField
        v-if="choices.dateOrder || problem.includes('dateOrder')"
        v-model="choices.dateOrder"
        label="Dates"
        :options="ORDERS"
      />
      <SelectField
        v-if="choices.decimal || problem.includes('decimal')"
        v-model="choices.decimal"
        label="Decimal mark"
        :options="DECIMALS"
      />
      <TextField v-if="isReplay" v-model="choices.speedup" label="Speed up by" placeholder="1" />
    </div>
    <h3>Duration</h3>
    <div class="row wrap">
      <SelectField v-model="choices.cpuColumn" label="Duration column" hides-label :options="cpuSources" />
      <template v-if="choices.cpuColumn === PER_UNIT">
        <TextField
          v-for="name in numeric"
          :key="name"
          v-model="choices.costs[name]"
          :label="name"
          placeholder="no cost"
        />
        <span class="muted small">Set these to what your system takes.</span>
      </template>
      <SelectField
        v-else-if="choices.cpuColumn === UNTIL_END"
        v-model="choices.endColumn"
        label="End column"
        hides-label
        :options="columns"
      />
      <SelectField
        v-else-if="choices.cpuColumn || (own && preview.known?.hasDurations)"
        v-model="choices.cpuUnit"
        label="Unit"
        :options="units"
      />
    </div>
    <template v-if="!isReplay">
      <h3>Where</h3>
      <div class="row wrap">
        <SelectField
          v-for="role in ROLES"
          :key="role"
          v-model="choices[role]"
          :label="capitalized(role)"
          :options="[
            ...(own ? [['', 'As in the log'] as const, ['none', 'None'] as const] : [['', 'None'] as const]),
            ...columns,
          ]"
        />
      </div>
    </template>
    <h3>Keep</h3>
    <div class="row wrap">
      <TextField v-model="choices.from" label="From" placeholder="0s" />
      <TextField v-model="choices.to" label="To" placeholder="the end" />
      <SelectField
        v-model="choices.filterColumn"
        label="Rows"
        :options="[['', 'All'], ...columns.map(([name]) => [name, `where ${name}`] as const)]"
      />
      <template v-if="choices.filterColumn">
        <SelectField
          v-model="choices.filterExcludes"
          label="Condition"
          hides-label
          :options="[
            [false, 'is'],
            [true, 'is not'],
          ]"
        />
        <TextField v-model="choices.filterValues" label="Values" placeholder="one, or several" />
      </template>
    </div>
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: auto 1fr;
  gap: 8px 16px;
}
h3 {
  line-height: 28px;
}
</style>
