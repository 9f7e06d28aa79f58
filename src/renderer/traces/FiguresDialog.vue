<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { capitalized } from '../../analysis/labels';
import { inFields } from '../../traces/advice';
import { BY_SERVICE, type Known, OTHERS } from '../../traces/fit/known';
import type { Input, JobOptions, Result } from '../../workbench/api';
import type { DashboardFigures } from '../../scenario/fit-sources';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { useJob } from '../shared/job';
import JobProgress from '../shared/JobProgress.vue';
import MessageText from '../shared/MessageText.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { useAfterPause } from '../shared/pause';
import { coalesced } from '../shared/query';
import TextField from '../shared/TextField.vue';
import { answersOf, FACTS, knownOf, mistakeIn } from './answers';
import CapacityRange from './CapacityRange.vue';

const LATENCIES = { mean: 'Mean', p50: 'p50', p95: 'p95', p99: 'p99' } as const;

/** These three are for fitting again. */
const props = defineProps<{
  figures?: DashboardFigures;
  given?: Known;
  apply?: (text: string, options: JobOptions) => Promise<void>;
}>();
const emit = defineEmits<{ close: [] }>();
const typed = reactive({
  rate: String(props.figures?.rate ?? ''),
  replicas: String(props.figures?.replicas ?? ''),
  latency: Object.fromEntries(Object.entries(props.figures?.latency ?? {}).map(([key, each]) => [key, String(each)])),
});
const answers = reactive(answersOf(props.given));
// There is one service, however the earlier fit named it.
for (const fact of BY_SERVICE) answers[fact] = new Map([...answers[fact].values()].map((text) => [OTHERS, text]));

const withUnit = (text: string, unit: string): string => text.trim().replace(/^[\d.]+$/, `$&${unit}`);
const mistake = computed(() =>
  /^\s*(?:[1-9]\d{0,3})?\s*$/.test(typed.replicas)
    ? mistakeIn(answers)
    : 'For “Replicas”, write a whole number from 1 to 9,999.',
);
/** Undefined until there is enough to fit. */
const request = computed((): Input<'recordings.fitFigures'> | undefined => {
  const latencies = Object.entries(typed.latency).filter(([, text]) => text.trim());
  const known = knownOf(answers);
  if (mistake.value || !typed.rate.trim() || latencies.length < 2 || !(known.cores ?? known.limit)) return undefined;
  const latency = Object.fromEntries(latencies.map(([key, text]) => [key, withUnit(text, 'ms')]));
  return { figures: { rate: withUnit(typed.rate, '/s'), latency, replicas: Number(typed.replicas) || 1 }, known };
});

const fitted = shallowRef<Result<'recordings.fitFigures'>>();
const error = ref<string>();
const isStale = ref(true);
const isFinishing = ref(false);
const job = useJob();
const problem = computed(() => mistake.value ?? (request.value && error.value && inFields(error.value)));
const isShown = computed(() => Boolean(request.value && !problem.value));
const sentence = (text: string): string => `${capitalized(inFields(text))}.`;

const refit = coalesced(async () => {
  const asked = request.value;
  if (!asked) return;
  const [outcome] = await Promise.allSettled([job.run((options) => call('recordings.fitFigures', asked, options))]);
  if (asked !== request.value) return;
  if (outcome.status === 'fulfilled') fitted.value = outcome.value;
  error.value = outcome.status === 'rejected' ? (outcome.reason as Error).message : undefined;
  isStale.value = false;
});
const refitSoon = useAfterPause(refit);
watch(request, () => {
  isStale.value = true;
  refitSoon();
});
void refit();

async function finish(): Promise<void> {
  const { apply } = props;
  if (!fitted.value || isFinishing.value) return;
  const { name, text } = fitted.value;
  isFinishing.value = true;
  const done = apply ? job.run((options) => apply(text, options)) : useScenarios().create(name, text);
  await done.finally(() => (isFinishing.value = false));
  emit('close');
}
</script>

<template>
  <ModalDialog :title="apply ? 'Fit again' : 'Fit a dashboard’s figures'" width="760px" @close="emit('close')">
    <div class="stack" :aria-busy="isShown && isStale">
      <p class="muted">
        Makes a scenario of one service, with no recording. Give its rate, at least two latencies, and its cores or CPU
        limit. Its CPU use narrows the capacity most.
      </p>
      <div class="fields">
        <strong>Traffic</strong>
        <div class="row wrap">
          <TextField v-model="typed.rate" label="Requests a second" placeholder="?" />
          <TextField v-model="typed.replicas" label="Replicas" placeholder="1" />
        </div>
        <strong>Latency</strong>
        <div class="row wrap">
          <TextField
            v-for="(label, key) in LATENCIES"
            :key="key"
            v-model="typed.latency[key]"
            :label="label"
            placeholder="ms"
          />
        </div>
        <template
          v-for="(facts, title) in { 'Each replica': BY_SERVICE.slice(0, 3), 'All replicas': BY_SERVICE.slice(3) }"
          :key="title"
        >
          <strong>{{ title }}</strong>
          <div class="row wrap">
            <TextField
              v-for="fact in facts"
              :key="fact"
              :model-value="answers[fact].get(OTHERS)"
              :label="FACTS[fact].label"
              :title="FACTS[fact].help"
              :placeholder="fact === 'limit' || fact === 'cpu' ? 'cores' : '?'"
              @update:model-value="(text) => answers[fact].set(OTHERS, text ?? '')"
            />
          </div>
        </template>
      </div>
      <template v-if="fitted && isShown">
        <ul class="small muted notes" aria-label="What was assumed">
          <li v-for="note in fitted.notes" :key="note"><MessageText :text="sentence(note)" /></li>
        </ul>
        <p v-if="fitted.services[0].contradiction" class="danger" role="alert">
          <MessageText :text="sentence(fitted.services[0].contradiction)" />
        </p>
      </template>
      <CapacityRange v-if="fitted?.capacity" v-show="isShown" :capacity="fitted.capacity" />
      <p v-if="problem" class="danger" role="alert"><MessageText :text="problem" /></p>
      <div class="row">
        <span class="grow" />
        <JobProgress v-if="job.isSlow" text="Fitting" :share="job.share" />
        <NButton size="small" @click="emit('close')">Cancel</NButton>
        <NButton size="small" type="primary" :loading="isFinishing" :disabled="!isShown || isStale" @click="finish">{{
          apply ? 'Apply the new fit' : 'Make the scenario'
        }}</NButton>
      </div>
    </div>
  </ModalDialog>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: auto 1fr;
  align-items: center;
  gap: 8px 20px;
}
.notes {
  padding-left: 16px;
  list-style: disc;
}
</style>
