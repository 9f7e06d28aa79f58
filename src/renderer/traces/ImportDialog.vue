<script setup lang="ts">
import { NRadioButton, NRadioGroup } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import { servesTokens } from '../../scenario/trace-edits';
import type { OfferedFile } from '../../workbench/api';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { useJob } from '../shared/job';
import ModalDialog from '../shared/ModalDialog.vue';
import FitPanel from './FitPanel.vue';
import { firstChoices, fitKeysOf } from './mapping';
import MappingSection from './MappingSection.vue';
import ReplayPanel from './ReplayPanel.vue';

const props = defineProps<{ files: OfferedFile[] }>();
const emit = defineEmits<{ close: [] }>();
const [first, ...others] = props.files;
const title = `Import ${first.name}${others.length > 0 ? ` and ${others.length} more` : ''}`;
const preview = shallowRef(first.preview);
const isWorkload = first.preview?.hasTokens === true && servesTokens(useScenarios().current?.text ?? '');
const choices = ref({ ...firstChoices(first.preview), ...(isWorkload && { cpuColumn: '' }) });
const hasDurations = first.preview?.known?.hasDurations ?? first.preview?.format === 'log';
const way = ref(first.preview && others.length === 0 && !hasDurations ? 'replay' : 'fit');
const replayable = computed(() => preview.value && others.length === 0 && { ...first, preview: preview.value });
const isReplay = computed(() => way.value === 'replay' && Boolean(replayable.value));
const hint = computed(() =>
  isReplay.value
    ? 'Sends its requests to a system that you describe.'
    : 'Makes a scenario of the system that recorded it, and checks that against the recording.',
);

// A change of format changes the columns. If the file cannot be read that way, the panel shows the error.
const layout = computed(() => ({
  format: choices.value.format.trim() || undefined,
  header: choices.value.hasNoHeader ? false : undefined,
}));
/** A benchmark's columns are found by name, so they are shown only to mend an error. */
const hasMapped = computed(() => Object.keys(fitKeysOf(preview.value, choices.value)).length > 0);
const job = useJob();
watch(
  () => JSON.stringify(layout.value),
  async (asked) => {
    const read = await job
      .run((options) => call('recordings.preview', { files: [first], keys: JSON.parse(asked) }, options))
      .catch(() => undefined);
    if (!read || asked !== JSON.stringify(layout.value)) return;
    const { format, hasNoHeader, from, to, speedup, keepNames } = choices.value;
    preview.value = read;
    choices.value = { ...firstChoices(read), format, hasNoHeader, from, to, speedup, keepNames };
  },
);
</script>

<template>
  <ModalDialog :title="title" width="960px" @close="emit('close')">
    <div class="stack">
      <div v-if="replayable" class="row wrap">
        <NRadioGroup v-model:value="way" size="small" name="way" role="radiogroup" aria-label="What to make of it">
          <NRadioButton value="fit">Model the system</NRadioButton>
          <NRadioButton value="replay">Replay as a trace</NRadioButton>
        </NRadioGroup>
        <span class="muted small">{{ hint }}</span>
      </div>
      <KeepAlive>
        <ReplayPanel
          v-if="replayable && isReplay"
          :trace="replayable"
          :choices="choices"
          :is-workload="isWorkload"
          @close="emit('close')"
        >
          <template #default="{ problem }">
            <MappingSection v-model="choices" :preview="preview" :problem="problem" is-replay />
          </template>
        </ReplayPanel>
        <FitPanel
          v-else
          v-model:keep-names="choices.keepNames"
          :files="files"
          :keys="fitKeysOf(preview, choices)"
          @close="emit('close')"
        >
          <template #default="{ problem }">
            <MappingSection
              v-if="
                first.preview?.known?.isBenchmark
                  ? problem || hasMapped
                  : !first.spans || (first.spans === 'table' && (problem || choices.cpuUnit))
              "
              v-model="choices"
              :preview="preview"
              :problem="problem"
              :is-of-spans="first.spans !== undefined"
            />
          </template>
        </FitPanel>
      </KeepAlive>
    </div>
  </ModalDialog>
</template>
