<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import type { Mapping } from '../../scenario/data';
import { inFields } from '../../traces/advice';
import type { Known } from '../../traces/fit/known';
import type { JobOptions, OfferedFile } from '../../workbench/api';
import DiagramCard from '../diagram/DiagramCard.vue';
import CheckField from '../shared/CheckField.vue';
import JobProgress from '../shared/JobProgress.vue';
import MessageText from '../shared/MessageText.vue';
import TextField from '../shared/TextField.vue';
import { pickTrace } from '../shell/opening';
import { FACTS, mistakeIn } from './answers';
import CapacityRange from './CapacityRange.vue';
import CpuSeries from './CpuSeries.vue';
import FactsTable from './FactsTable.vue';
import { useFitting } from './fitting';
import ServerFacts from './ServerFacts.vue';
import TraceShapes from './TraceShapes.vue';

/** For fitting again, `given` has the earlier answers, and `apply` takes the new scenario. */
const props = defineProps<{
  files: OfferedFile[];
  keys: Mapping;
  given?: Known;
  apply?: (text: string, options: JobOptions) => Promise<void>;
}>();
const keepNames = defineModel<boolean>('keepNames', { required: true });
const emit = defineEmits<{ close: [] }>();
const { answers, cpuFile, matches, fitted, error, isStale, job, finish } = useFitting(
  () => props.files,
  () => props.keys,
  props.given,
);
const finishing = ref<'fit' | 'keep'>();
const sentence = (text: string): string => `${text[0].toUpperCase()}${inFields(text).slice(1)}.`;
const problem = computed(() => mistakeIn(answers.value) ?? (error.value && inFields(error.value)));
const caveats = computed(() => [fitted.value?.caveat ?? [], fitted.value?.serving?.doubts ?? []].flat());
const isReady = computed(() => !isStale.value && !problem.value);

async function chooseCpuFile(): Promise<void> {
  cpuFile.value = (await pickTrace()) ?? cpuFile.value;
}

async function end(way: 'fit' | 'keep'): Promise<void> {
  if (finishing.value) return;
  finishing.value = way;
  const { apply } = props;
  const done = apply ? job.run((options) => apply(fitted.value?.text ?? '', options)) : finish(way === 'fit');
  await done.finally(() => (finishing.value = undefined));
  emit('close');
}
</script>

<template>
  <div class="stack">
    <div class="stack body" :class="{ 'has-doubts': caveats.length > 1 }" :aria-busy="isStale">
      <slot :problem="error ?? ''" />
      <template v-if="fitted">
        <p>Read {{ fitted.read }}.</p>
        <div class="row shapes">
          <TraceShapes :shapes="fitted.shapes" :span-ns="fitted.spanNs" :mean-ns="fitted.meanNs" noun="Durations" />
        </div>
        <ServerFacts v-if="fitted.serving" v-model="answers.server" :serving="fitted.serving" />
        <div v-else class="system" :class="{ 'is-large': fitted.services.length > 4 }">
          <DiagramCard title="Calls" :diagram="fitted.calls.diagram" :layout="fitted.calls.layout" scrolls>
            <p v-if="fitted.calls.bottleneck" class="small">
              In the scenario, <MessageText :text="fitted.calls.bottleneck" />
            </p>
          </DiagramCard>
          <FactsTable v-model="answers" :services="fitted.services">
            <div class="row">
              <span class="muted label">CPU use over time</span>
              <span v-if="cpuFile" class="grow clip" :title="cpuFile.name">{{ cpuFile.name }}</span>
              <span v-else class="grow muted small">Drop Prometheus' JSON or Grafana's CSV.</span>
              <NButton v-if="cpuFile" size="small" @click="cpuFile = undefined">Remove</NButton>
              <NButton v-else size="small" @click="chooseCpuFile">Choose a file…</NButton>
            </div>
            <CpuSeries
              v-if="matches.length > 0"
              :matches="matches"
              :services="fitted.services.map(({ name }) => name)"
              :corrected="answers.match"
              @correct="(series, service) => answers.match.set(series, service)"
            />
            <div class="row wrap">
              <TextField
                v-model="answers.hostCores"
                :label="FACTS.hostCores.label"
                :title="FACTS.hostCores.help"
                placeholder="none"
              />
              <TextField
                v-model="answers.sampled"
                :label="FACTS.sampled.label"
                :title="FACTS.sampled.help"
                placeholder="100%"
              />
            </div>
          </FactsTable>
        </div>
        <div v-if="fitted.realNames.length > 0 || keepNames" class="row wrap small">
          <span class="grow muted">{{ fitted.realNames.map(([name, real]) => `${name} is ${real}`).join(', ') }}</span>
          <CheckField v-model="keepNames" label="Keep the names of hosts" />
        </div>
        <ul v-if="fitted.notes.length > 0" class="small muted notes" aria-label="What was skipped or assumed">
          <li v-for="note in fitted.notes" :key="note"><MessageText :text="sentence(note)" /></li>
        </ul>
      </template>
      <JobProgress v-else-if="!error" class="reading" text="Reading the recording" :share="job.share" />
    </div>
    <!-- Outside what scrolls, so that it is read before the buttons are pressed. -->
    <CapacityRange v-if="fitted?.capacity" v-show="!problem" :capacity="fitted.capacity" />
    <p v-if="problem" class="danger" role="alert"><MessageText :text="problem" /></p>
    <div v-else-if="caveats.length > 0" class="stack small caveat" role="status">
      <p v-for="caveat in caveats" :key="caveat"><MessageText :text="sentence(caveat)" /></p>
    </div>
    <div class="row">
      <NButton
        v-if="!apply"
        size="small"
        quaternary
        :loading="finishing === 'keep'"
        :disabled="!isReady"
        @click="end('keep')"
        >Only keep the measured run</NButton
      >
      <span class="grow" />
      <JobProgress
        v-if="job.isSlow && (fitted || error)"
        :text="finishing && !apply ? 'Queueing' : 'Fitting'"
        :share="job.share"
      />
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton size="small" type="primary" :loading="finishing === 'fit'" :disabled="!isReady" @click="end('fit')">{{
        apply ? 'Apply the new fit' : 'Fit and compare'
      }}</NButton>
    </div>
  </div>
</template>

<style scoped>
.body {
  max-height: calc(100vh - 280px);
  overflow: auto;
}
.body.has-doubts {
  max-height: calc(100vh - 360px);
}
.reading {
  justify-content: center;
  padding: 48px 0;
}
.shapes {
  align-items: flex-start;
  gap: 24px;
}
.system {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 530px;
  gap: 12px;
}
/* A large graph needs the whole width for its names, and the question comes first. */
.system.is-large {
  display: flex;
  flex-direction: column-reverse;
}
.label {
  white-space: nowrap;
}
.caveat {
  gap: 4px;
  padding-left: 8px;
  border-left: 3px solid var(--warning);
}
.notes {
  padding-left: 16px;
  list-style: disc;
}
</style>
