<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, reactive, ref } from 'vue';
import { nameOf } from '../../analysis/labels';
import { objectivesText } from '../../analysis/objectives';
import { FILE_LIMITS } from '../../scenario/limits';
import type { QuestionChoices } from '../../scenario/question-choices';
import type { Question } from '../../scenario/questions';
import CheckField from '../shared/CheckField.vue';
import MessageText from '../shared/MessageText.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import SelectField from '../shared/SelectField.vue';
import TextField from '../shared/TextField.vue';
import { LASTING, limitIn, suggestedLimit, valuesIn, valuesText } from './form';

const METRICS = [
  ['p99', 'p99 latency'],
  ['p95', 'p95 latency'],
  ['p50', 'Median latency'],
  ['mean', 'Mean latency'],
] as const;
const OF_TOKENS = [
  ['firstToken.p99', 'p99 first-token time'],
  ['tokenGap.p99', 'p99 token gap'],
] as const;

/** `ask` rejects with what is wrong, which the form then shows. `p99` is in seconds. */
const props = defineProps<{
  kind: 'cheapest' | 'traffic';
  choices: QuestionChoices;
  p99?: number | null;
  ask(question: Question): Promise<void>;
}>();
const emit = defineEmits<{ close: [] }>();

const { hasModelServer } = props.choices;
const metrics = [...(hasModelServer ? OF_TOKENS : []), ...METRICS];
const metric = ref<string>(metrics[0][0]);
const limit = ref(hasModelServer ? '1s' : suggestedLimit(props.p99));
const rows = reactive(
  props.choices.designs.map(({ path, values, isSuggested }) => ({
    path,
    isOn: isSuggested,
    text: valuesText(values),
    areSizes: !Array.isArray(values) || typeof values[0] === 'number',
  })),
);
const objectives = computed(() => objectivesText(props.choices.goals, props.choices.noun));
const problem = ref('');
const isAsking = ref(false);

function cheapest(): Question | string {
  const chosen = rows.filter(({ isOn }) => isOn);
  const wrong = chosen.find(({ text, areSizes }) => !valuesIn(text, areSizes));
  if (wrong)
    return `For “${nameOf(wrong.path)}”, write ${wrong.areSizes ? 'a range such as 2 to 40, or a list such as 2, 4, 8' : 'a list of policies'}.`;
  if (chosen.length === 0) return 'Tick something to vary.';
  if (chosen.length > FILE_LIMITS.searchedPaths) return `Tick at most ${FILE_LIMITS.searchedPaths}.`;
  const over = Object.fromEntries(chosen.map(({ path, text, areSizes }) => [path, valuesIn(text, areSizes)]));
  const { heldTraffic, lastingLoad } = props.choices;
  return { key: 'search', value: { minimize: 'cost', over }, settings: [...heldTraffic, ...lastingLoad] };
}

async function submit(): Promise<void> {
  const question = props.kind === 'cheapest' ? cheapest() : (props.choices.traffic as Question);
  const typed = objectives.value ? undefined : limitIn(limit.value);
  if (typed && 'problem' in typed) return void (problem.value = typed.problem);
  if (typeof question === 'string') return void (problem.value = question);
  isAsking.value = true;
  try {
    await props.ask({ ...question, objective: typed && { [metric.value]: typed.limit } });
    emit('close');
  } catch (error) {
    // The lines and columns are of a text that the user has not seen.
    problem.value = (error as Error).message.replace(/^.*?:\d+:\d+: /gm, '');
  } finally {
    isAsking.value = false;
  }
}
</script>

<template>
  <ModalDialog
    :title="kind === 'cheapest' ? 'Find the cheapest' : 'How much traffic can this take?'"
    width="580px"
    @close="emit('close')"
  >
    <form id="question" class="stack" @submit.prevent="isAsking || submit()" @input="problem = ''">
      <p v-if="objectives">{{ objectives }}</p>
      <template v-else>
        <div class="row">
          <SelectField v-model="metric" label="Keep the" :options="metrics" />
          <TextField v-model="limit" label="at most" placeholder="150ms" />
        </div>
        <p class="muted small">At most 1% of the {{ choices.noun }}s may fail.</p>
      </template>
      <template v-if="kind === 'cheapest'">
        <div v-if="rows.length > 0" class="choices" role="group" aria-label="What to vary">
          <template v-for="row in rows" :key="row.path">
            <CheckField v-model="row.isOn" class="clip" :label="nameOf(row.path)" :title="row.path" />
            <input
              v-model="row.text"
              class="control"
              :aria-label="`Values: ${nameOf(row.path)}`"
              @input="row.isOn = true"
            />
          </template>
        </div>
        <p v-else>This scenario has no size that changes its cost. A service with unlimited cores costs nothing.</p>
        <p class="muted small">
          <MessageText
            :text="`The cost is the number of ${hasModelServer ? 'model replicas and other ' : ''}cores, unless the scenario gives a \`price\` or a CPU request or limit.`"
          />
          <template v-if="choices.heldTraffic.length > 0">
            The load becomes a rate, so that the traffic stays the same.</template
          >
        </p>
      </template>
      <p v-if="choices.lastingLoad.length > 0" class="muted small">{{ LASTING }}</p>
      <p v-if="choices.replaced" class="muted small">
        <MessageText :text="`This replaces the scenario's \`${choices.replaced}\`.`" />
      </p>
      <p v-if="problem" class="danger problem" role="alert"><MessageText :text="problem" /></p>
    </form>
    <template #actions>
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton size="small" type="primary" attr-type="submit" form="question" :loading="isAsking">Search</NButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 290px;
  align-items: center;
  gap: 6px 12px;
  max-height: 46vh;
  padding: 2px;
  overflow: auto;
}
.problem {
  white-space: pre-line;
}
</style>
