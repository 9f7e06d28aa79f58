<script setup lang="ts">
import { computed } from 'vue';
import { percentOf } from '../../analysis/diagram/calls';
import type { Fit } from '../../analysis/fitting/written';
import { capitalized } from '../../analysis/labels';
import { inFields } from '../../traces/advice';
import { BY_SERVICE, OTHERS, type ServiceFact } from '../../traces/fit/known';
import MessageText from '../shared/MessageText.vue';
import { type Answers, FACTS, numberIn, typedFor } from './answers';

const props = defineProps<{ services: Fit['services'] }>();
const answers = defineModel<Answers>({ required: true });
const isAlone = computed(() => props.services.length === 1);
const rows = computed((): (Partial<Fit['services'][number]> & { name: string })[] =>
  isAlone.value ? props.services : [{ name: OTHERS }, ...props.services],
);
const titleOf = (name: string): string => (name === OTHERS ? 'Every service' : name);
const typed = (fact: ServiceFact, name: string): string | undefined =>
  typedFor(answers.value, fact, name, isAlone.value);

function type(fact: ServiceFact, name: string, { target }: Event): void {
  if (isAlone.value) answers.value[fact].delete(OTHERS);
  answers.value[fact].set(name, (target as HTMLInputElement).value);
}
</script>

<template>
  <section class="card facts" aria-label="What you know">
    <header class="card-head"><h2>What do you know of it?</h2></header>
    <p class="card-note">
      The cores, workers or threads, and CPU limit of each replica. CPU use is the mean of all replicas together, in
      cores. Leave empty what you do not know.
    </p>
    <div class="scroll">
      <table class="data">
        <thead>
          <tr>
            <th>Service</th>
            <th class="number">Replicas</th>
            <th v-for="fact in BY_SERVICE" :key="fact" class="number" :title="FACTS[fact].help">
              {{ FACTS[fact].label }}
            </th>
            <th class="number">Busy</th>
          </tr>
        </thead>
        <tbody>
          <template v-for="{ name, utilization, replicas, contradiction } in rows" :key="name">
            <tr>
              <td class="clip name" :class="{ muted: name === OTHERS }" :title="titleOf(name)">{{ titleOf(name) }}</td>
              <td class="number">{{ replicas }}</td>
              <td v-for="fact in BY_SERVICE" :key="fact" class="number">
                <input
                  v-if="name !== OTHERS || fact !== 'cpu'"
                  :value="typed(fact, name)"
                  inputmode="decimal"
                  :placeholder="answers[fact].get(OTHERS) || '?'"
                  :aria-label="`${FACTS[fact].label} of ${name === OTHERS ? 'every service' : name}`"
                  :aria-invalid="Number.isNaN(numberIn(fact, typed(fact, name)))"
                  @input="type(fact, name, $event)"
                />
              </td>
              <td class="number">{{ utilization !== undefined ? percentOf(utilization) : replicas ? '–' : '' }}</td>
            </tr>
            <tr v-if="contradiction">
              <td colspan="7" class="small doubt" role="alert">
                <MessageText :text="`${capitalized(inFields(contradiction))}.`" />
              </td>
            </tr>
          </template>
        </tbody>
      </table>
    </div>
    <div v-if="$slots.default" class="stack more"><slot /></div>
  </section>
</template>

<style scoped>
.facts {
  display: flex;
  flex-direction: column;
}
.card-note {
  padding-bottom: 2px;
}
.scroll {
  flex: 1 1 auto;
  max-height: 240px;
}
.name {
  width: 100%;
  max-width: 0;
}
.data :is(td, th).number:not(:last-child) {
  padding-inline: 4px;
}
.data td {
  padding-block: 3px;
}
.data td.doubt {
  white-space: normal;
  box-shadow: inset 3px 0 var(--warning);
}
input {
  width: 56px;
  height: 26px;
  padding: 0 6px;
  border: 1px solid var(--border);
  border-radius: 6px;
  font: inherit;
  color: inherit;
  text-align: right;
  background: var(--surface);
}
input[aria-invalid='true'] {
  border-color: var(--danger);
}
.more {
  gap: 6px;
  padding: 8px 14px 10px;
  border-top: 1px solid var(--line);
}
</style>
