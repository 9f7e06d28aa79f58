<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, onBeforeUnmount, reactive, ref, shallowRef, watch } from 'vue';
import { type Diagnostic, isError } from '../../scenario/diagnostics';
import { replacedByTrace, withTrace } from '../../scenario/trace-edits';
import { inFields } from '../../traces/advice';
import type { FoundTrace } from '../../workbench/api';
import { Checker } from '../scenarios/checker';
import type { Checked } from '../scenarios/preview';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import JobProgress from '../shared/JobProgress.vue';
import MessageText from '../shared/MessageText.vue';
import { useAfterPause } from '../shared/pause';
import { coalesced } from '../shared/query';
import SelectField from '../shared/SelectField.vue';
import {
  type ImportChoices,
  hasCpu,
  newScenario,
  nodesFor,
  type PreviewedTrace,
  sectionOf,
  withoutGuessedUnit,
} from './mapping';
import TraceSummary from './TraceSummary.vue';

/** `isWorkload` is for a trace of tokens, where the scenario in view has a model server. */
const props = defineProps<{ trace: PreviewedTrace; choices: ImportChoices; isWorkload: boolean }>();
const emit = defineEmits<{ close: [] }>();
const scenarios = useScenarios();
const checker = new Checker();
const isNew = ref(!props.isWorkload);
const state = reactive({ isStale: true, isImporting: false });
const result = shallowRef<{ checked: Checked; found?: FoundTrace }>();
const section = computed(() => sectionOf(props.trace, props.choices));
const problems = computed((): Pick<Diagnostic, 'severity' | 'message'>[] => {
  const { diagnostics = [] } = result.value?.checked ?? {};
  // The summary lists the skipped rows.
  return diagnostics.filter((each) => isError(each) || !/ skipped\b/.test(each.message));
});
const replaced = computed(
  () => !isNew.value && replacedByTrace(scenarios.current?.text ?? '', section.value, props.isWorkload),
);
const hasErrors = computed(() => problems.value.some(isError));

/** A guessed unit counts as given once it is in the scenario. It is left out until the import, so that it is checked. */
function textWithTrace(base: string): string {
  const trace = state.isImporting
    ? section.value
    : withoutGuessedUnit(section.value, props.trace.preview, props.choices);
  return withTrace(base, trace, props.isWorkload) ?? base;
}

async function checkWith(base: string, keeps: boolean): Promise<{ checked: Checked; found?: FoundTrace }> {
  const handle = (!isNew.value && scenarios.current?.file?.handle) || null;
  const { checked, traces } = await checker.check(textWithTrace(base), (request) =>
    checker.job.run((job) => call('traces.find', { request, handle, keeps }, job)),
  );
  return { checked, found: [...traces].find(([request]) => request.includes(String(section.value.sha256)))?.[1] };
}

/** The scenario that the trace goes into. */
function baseText(found?: FoundTrace): string {
  if (!isNew.value) return scenarios.current?.text ?? '';
  return newScenario(props.trace.name, section.value, hasCpu(props.trace, section.value), found?.facts);
}

const recheck = coalesced(async () => {
  const [asked, wasNew] = [section.value, isNew.value];
  let outcome = await checkWith(baseText(), state.isImporting);
  // Only now is it known how many nodes the trace needs.
  if (wasNew && outcome.found?.facts) outcome = await checkWith(baseText(outcome.found), false);
  if (asked !== section.value || wasNew !== isNew.value) return;
  result.value = outcome;
  state.isStale = false;
});

// Reading a large file takes a while.
const recheckSoon = useAfterPause(recheck);
watch([section, isNew], () => {
  state.isStale = true;
  checker.expect(textWithTrace(baseText()));
  recheckSoon();
});
void recheck();
onBeforeUnmount(() => checker.stop());

async function finish(): Promise<void> {
  state.isImporting = true;
  await recheck().finally(() => (state.isImporting = false));
  if (!result.value || hasErrors.value) return;
  const { text, preview } = result.value.checked;
  if (isNew.value) await scenarios.create(preview?.name ?? 'Trace', text);
  else scenarios.edit(text);
  emit('close');
}
</script>

<template>
  <div class="stack">
    <div class="stack body">
      <slot
        :problem="
          problems
            .filter(isError)
            .map(({ message }) => message)
            .join()
        "
      />
      <div class="stack outcome" :aria-busy="state.isStale">
        <TraceSummary
          v-if="result?.found?.facts && result.found.profile"
          :facts="result.found.facts"
          :profile="result.found.profile"
          :load="result.checked.preview?.loads[1]"
          :nodes="isNew ? nodesFor(section, result.found.facts) : undefined"
        />
        <p v-if="replaced" class="small"><MessageText :text="`${replaced} Undo in the editor takes that back.`" /></p>
        <JobProgress v-if="!result || checker.job.isSlow" text="Reading the file" :share="checker.job.share" />
        <p
          v-for="problem in problems.slice(0, 3)"
          :key="problem.message"
          class="small"
          :class="isError(problem) ? 'danger' : 'muted'"
          role="alert"
        >
          <MessageText :text="inFields(problem.message.replace(`${trace.name}: `, ''))" />
        </p>
      </div>
    </div>
    <div class="row actions">
      <SelectField
        v-if="scenarios.current"
        v-model="isNew"
        class="grow"
        label="Write the lines into"
        :options="[
          [true, 'A new scenario'],
          [false, scenarios.current.name],
        ]"
      />
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton
        size="small"
        type="primary"
        :loading="state.isImporting"
        :disabled="state.isStale || hasErrors"
        @click="finish"
        >Import</NButton
      >
    </div>
  </div>
</template>

<style scoped>
.body {
  max-height: calc(100vh - 190px);
  overflow: auto;
}
.actions {
  justify-content: flex-end;
}
.outcome {
  min-height: 134px;
  padding-top: 12px;
  border-top: 1px solid var(--line);
  gap: 6px;
}
.outcome[aria-busy='true'] {
  opacity: 0.6;
}
</style>
