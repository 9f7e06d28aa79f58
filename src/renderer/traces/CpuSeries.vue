<script setup lang="ts">
import { computed } from 'vue';
import { counted } from '../../analysis/format';
import type { SeriesMatch } from '../../traces/cpu/matching';
import { NO_SERVICE } from '../../traces/fit/known';
import SelectField from '../shared/SelectField.vue';

/** An export of a whole cluster can have thousands. */
const MOST_SHOWN = 200;

const props = defineProps<{ matches: SeriesMatch[]; services: string[]; corrected: ReadonlyMap<string, string> }>();
const emit = defineEmits<{ correct: [series: string, service: string] }>();
const options = computed(() => [
  [NO_SERVICE, 'Left out'] as const,
  ...props.services.map((name) => [name, name] as const),
]);
const shown = computed(() => props.matches.slice(0, MOST_SHOWN));
</script>

<template>
  <section class="series small" aria-label="Service of a series">
    <h3 class="muted small">Service of a series</h3>
    <div v-for="({ series, service }, at) in shown" :key="at" class="row">
      <span class="grow clip" :title="series">{{ series }}</span>
      <SelectField
        :model-value="corrected.get(series) ?? service ?? NO_SERVICE"
        :label="`Service of ${series}`"
        :options="options"
        hides-label
        @update:model-value="(chosen) => emit('correct', series, chosen)"
      />
    </div>
    <p v-if="matches.length > shown.length" class="muted">
      And {{ counted(matches.length - shown.length, 'other') }}, matched by their labels.
    </p>
  </section>
</template>

<style scoped>
.series {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 3px;
  max-height: 130px;
  overflow: auto;
}
</style>
