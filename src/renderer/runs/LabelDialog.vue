<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { computed, reactive, ref } from 'vue';
import { labelProblems, oneLine } from '../../analysis/experiment-labels';
import type { Experiment } from '../../workbench/api';
import { declareUnsaved } from '../shared/connection';
import { call } from '../shared/host';
import ModalDialog from '../shared/ModalDialog.vue';
import { notify } from '../shared/notices';

const props = defineProps<{ experiment: Experiment }>();
const emit = defineEmits<{ close: [] }>();
const { number, name, tags, note } = props.experiment;
const opened = { name, tags: tags.join(', '), note };
const typed = reactive({ ...opened });
const isEdited = computed(() => JSON.stringify(typed) !== JSON.stringify(opened));
const wasDismissed = ref(false);
const labels = computed(() => ({
  name: oneLine(typed.name),
  tags: [...new Set(typed.tags.split(',').map(oneLine).filter(Boolean))],
  note: typed.note,
}));
const problems = computed(() => labelProblems(labels.value));
const isValid = computed(() => !Object.values(problems.value).some(Boolean));
declareUnsaved(() => (isEdited.value ? [`the labels of #${number}`] : []));

async function save(): Promise<void> {
  if (!isValid.value) return;
  const stored = await call('experiments.label', { experiment: number, ...labels.value, was: { name, tags, note } });
  if (JSON.stringify(stored) !== JSON.stringify(labels.value))
    notify({
      kind: 'warning',
      text: `The labels of #${number} were changed elsewhere meanwhile. Both edits are kept.`,
    });
  emit('close');
}

/** Only the two buttons end a dialog that has been typed in. */
function dismiss(): void {
  if (isEdited.value) wasDismissed.value = true;
  else emit('close');
}
</script>

<template>
  <ModalDialog :title="`Labels of #${number}`" guards-itself @close="dismiss">
    <div class="stack">
      <label>Name<NInput v-model:value="typed.name" placeholder="" @keydown.enter="save" /></label>
      <p v-if="problems.name" class="danger small" role="alert">{{ problems.name }}</p>
      <label>Tags<NInput v-model:value="typed.tags" placeholder="Separated by commas" @keydown.enter="save" /></label>
      <p v-if="problems.tags" class="danger small" role="alert">{{ problems.tags }}</p>
      <label
        >Note<NInput
          v-model:value="typed.note"
          type="textarea"
          placeholder=""
          :rows="4"
          @keydown.ctrl.enter="save"
          @keydown.meta.enter="save"
      /></label>
      <p v-if="problems.note" class="danger small" role="alert">{{ problems.note }}</p>
    </div>
    <template #actions>
      <span v-if="wasDismissed && isEdited" class="grow small unsaved" role="alert">Save or discard your changes.</span>
      <NButton size="small" @click="emit('close')">{{ isEdited ? 'Discard' : 'Cancel' }}</NButton>
      <NButton size="small" type="primary" :disabled="!isValid" @click="save">Save</NButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
label {
  display: grid;
  gap: 4px;
}
p {
  margin-top: -8px;
}
.unsaved {
  color: var(--warning);
}
</style>
