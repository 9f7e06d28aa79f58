<script setup lang="ts">
import { computed } from 'vue';
import type { ServingFit } from '../../analysis/fitting/written';
import { STEP_COSTS } from '../../analysis/labels';
import { SERVER_FIELDS } from '../../traces/fit/server-facts';
import TextField from '../shared/TextField.vue';
import type { ServerAnswers } from './answers';

/** What the user knows of a model server, and what the fit has made of it. */
const props = defineProps<{ serving: ServingFit }>();
const answers = defineModel<ServerAnswers>({ required: true });
const TIMINGS = { firstToken: 'First token', tokenGap: 'Token gap', latency: 'Latency' };
const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', minimumFractionDigits: 1 });
const spaced = (time: unknown): string =>
  String(time)
    .replace(/(?=[a-z]+$)/, ' ')
    .replace(' us', ' µs');
const step = computed(() => {
  const { batching } = props.serving;
  const parts = Object.entries(STEP_COSTS).flatMap(([key, noun]) =>
    batching[key] ? `${spaced(batching[key])} for each ${noun}` : [],
  );
  return `A step takes ${spaced(batching.step)}${parts.length > 0 ? ', plus ' : ''}${new Intl.ListFormat('en').format(parts)}.`;
});
const placeholderOf = (key: keyof ServerAnswers): string => {
  const inferred = key === 'replicas' ? props.serving.replicas : props.serving.batching[key];
  return inferred ? `${String(inferred)}, inferred` : key === 'replicas' ? '1' : 'not known';
};
</script>

<template>
  <div class="server">
    <section class="card" aria-label="What you know">
      <header class="card-head"><h2>What you know</h2></header>
      <div class="known">
        <TextField
          v-for="({ label, help }, key) in SERVER_FIELDS"
          :key="key"
          v-model="answers[key]"
          :label="label"
          :title="help"
          :placeholder="placeholderOf(key)"
        />
      </div>
    </section>
    <section class="card" aria-label="What the fit found">
      <header class="card-head"><h2>What the fit found</h2></header>
      <p class="times">{{ step }}</p>
      <table class="data">
        <thead>
          <tr>
            <th>Error of the mean</th>
            <th v-for="title in TIMINGS" :key="title" class="number">{{ title }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(run, index) in serving.errors" :key="index">
            <td class="clip file" :title="run.file">{{ run.file }}</td>
            <td v-for="(_, key) in TIMINGS" :key="key" class="number">
              {{ percent.format(run[key].mean).replace('-', '−') }}
            </td>
          </tr>
        </tbody>
      </table>
    </section>
  </div>
</template>

<style scoped>
.server {
  display: grid;
  grid-template-columns: 320px minmax(0, 1fr);
  gap: 12px;
}
.known {
  display: grid;
  gap: 6px;
  padding: 0 14px 12px;
}
.known > * {
  justify-content: space-between;
}
.known :deep(input) {
  width: 130px;
}
.times {
  padding: 0 14px 6px;
}
.file {
  max-width: 260px;
}
</style>
