<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Input, JobOptions, OfferedFile } from '../../workbench/api';
import type { PinnedFiles } from '../../scenario/fit-sources';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { useJob } from '../shared/job';
import JobProgress from '../shared/JobProgress.vue';
import MessageText from '../shared/MessageText.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { coalesced } from '../shared/query';
import { openFile } from '../shell/opening';
import FiguresDialog from './FiguresDialog.vue';
import FitPanel from './FitPanel.vue';
import { applyFit, rememberedIn } from './refitting';

const emit = defineEmits<{ close: [] }>();
const scenarios = useScenarios();
const { text = '', file: linked } = scenarios.current ?? {};
const { from, given = {} } = rememberedIn(text) ?? {};
const [source, figures] = from && 'file' in from ? [from, undefined] : [undefined, from];
const oldKeys = Object.fromEntries(
  Object.entries(source ?? {}).filter(([key]) => key !== 'file' && key !== 'sha256'),
) as NonNullable<Input<'recordings.fit'>['keys']>;
const keepNames = ref(oldKeys.keepNames === true);
const keys = computed(() => ({ ...oldKeys, keepNames: keepNames.value || undefined }));

/** The files of the earlier fit, once they are all found. */
const files = shallowRef<OfferedFile[]>();
const missing = shallowRef<string[]>([]);
const error = ref(
  from ? '' : 'What this scenario was fitted to cannot be read. Mend its errors, or undo the edits of `fitted`.',
);
const job = useJob();
const namesIn = ({ file }: PinnedFiles): string[] => [file].flat().map((path) => path.split(/[\\/]/).at(-1) ?? '');
const listed = (names: string[]): string => new Intl.ListFormat('en').format(names);

async function recall(recording: PinnedFiles, options: JobOptions): Promise<void> {
  // The workspace knows several files by the sum of them together, in their order.
  const named = namesIn(recording).flatMap((name) => scenarios.offered?.findLast((each) => each.name === name) ?? []);
  if (named.length > 1) await call('recordings.sum', { files: named }, options);
  const wanted = [recording, ...(given.cpuFile ? [given.cpuFile] : [])];
  const found: (OfferedFile[] | null)[] = [];
  for (const { file, sha256 } of wanted)
    found.push(await call('recordings.recall', { file, sha256, handle: linked?.handle }, options));
  missing.value = wanted.flatMap((each, at) => (found[at] ? [] : namesIn(each)));
  error.value = '';
  if (missing.value.length > 0 || options.signal?.aborted) return;
  scenarios.offeredCpu = found.at(1)?.[0];
  scenarios.offered = files.value = found[0] ?? [];
}

const search = coalesced(async () => {
  if (!source || files.value) return;
  await job.run((options) => recall(source, options)).catch(({ message }: Error) => (error.value = message));
});
watch(() => [scenarios.offered, scenarios.offeredCpu], search, { immediate: true });

async function apply(fresh: string, options: JobOptions = {}): Promise<void> {
  const base = figures
    ? await call('recordings.fitFigures', { figures, known: given }, options)
    : await call('recordings.fit', { files: files.value ?? [], keys: oldKeys, known: given }, options);
  applyFit(base.text, fresh);
}
</script>

<template>
  <FiguresDialog v-if="figures" :figures="figures" :given="given" :apply="apply" @close="emit('close')" />
  <ModalDialog v-else title="Fit again" :width="files ? '960px' : '520px'" @close="emit('close')">
    <FitPanel
      v-if="files && scenarios.offered"
      v-model:keep-names="keepNames"
      :files="scenarios.offered"
      :keys="keys"
      :given="given"
      :apply="apply"
      @close="emit('close')"
    >
      <div class="row">
        <span class="grow clip muted">From {{ listed(scenarios.offered.map(({ name }) => name)) }}.</span>
        <NButton v-if="scenarios.offered.length > files.length" size="small" @click="scenarios.offered = files"
          >Remove the added files</NButton
        >
        <NButton size="small" @click="openFile('trace')">Add a recording…</NButton>
      </div>
    </FitPanel>
    <div v-else class="stack">
      <p v-if="error" class="danger" role="alert"><MessageText :text="error" /></p>
      <p v-else-if="missing.length > 0" role="status">
        This scenario was fitted to {{ listed(missing) }}, which {{ missing.length > 1 ? 'have' : 'has' }} moved or
        changed. Drop {{ missing.length > 1 ? 'them' : 'it' }} here again.
        <template v-if="scenarios.offered">A file counts only if its contents are the same.</template>
      </p>
      <JobProgress v-else text="Looking for the recording" :share="job.share" />
      <div class="row">
        <span class="grow" />
        <NButton size="small" @click="emit('close')">Cancel</NButton>
        <NButton v-if="source" size="small" type="primary" @click="openFile('trace')">Choose files…</NButton>
      </div>
    </div>
  </ModalDialog>
</template>
