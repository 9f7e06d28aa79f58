<script setup lang="ts">
import { ref, watch } from 'vue';
import type { TracePreview } from '../../traces/preview';
import CheckField from '../shared/CheckField.vue';
import SelectField from '../shared/SelectField.vue';
import TextField from '../shared/TextField.vue';
import { type ImportChoices, UNITS } from './mapping';
import MappingFields from './MappingFields.vue';

/** `problem` is the latest error, which opens the section. */
const props = defineProps<{ preview?: TracePreview; problem: string; isReplay?: boolean; isOfSpans?: boolean }>();
const choices = defineModel<ImportChoices>({ required: true });
const isOpen = ref(props.isReplay || !props.preview?.known?.hasDurations || props.problem !== '');
watch(
  () => props.problem,
  (problem) => (isOpen.value ||= problem !== ''),
);
</script>

<template>
  <SelectField v-if="isOfSpans" v-model="choices.cpuUnit" label="Unit" :options="[['', 'Not known'], ...UNITS]" />
  <details v-else :open="isOpen" @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
    <summary>Columns, units and filter</summary>
    <div class="stack inside">
      <div v-if="preview" class="card sample" tabindex="0" role="group" aria-label="The first rows">
        <table class="data small">
          <thead>
            <tr>
              <th v-for="(name, index) in preview.columns" :key="index">{{ name }}</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="(cells, row) in preview.rows" :key="row">
              <td v-for="(cell, index) in cells" :key="index" class="clip">{{ cell }}</td>
            </tr>
          </tbody>
        </table>
      </div>
      <TextField
        v-if="!preview || preview.format === 'log' || choices.format || problem.includes('`format`')"
        v-model="choices.format"
        class="format"
        label="Format"
        placeholder="The log_format or LogFormat line that wrote this log, or a pattern with named groups"
      />
      <CheckField
        v-if="choices.hasNoHeader || problem.includes('`header')"
        v-model="choices.hasNoHeader"
        label="No header"
      />
      <MappingFields v-if="preview" v-model="choices" :preview="preview" :problem="problem" :is-replay="isReplay" />
    </div>
  </details>
</template>

<style scoped>
summary {
  width: fit-content;
  cursor: pointer;
  font-weight: 600;
}
.inside {
  padding-top: 8px;
}
.sample {
  max-height: 112px;
  overflow: auto;
}
.sample:focus-visible {
  outline: none;
  border-color: var(--accent);
}
.sample td {
  max-width: 220px;
}
.format :deep(input) {
  flex: 1;
  max-width: none;
}
</style>
