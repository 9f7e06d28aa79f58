<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { ref } from 'vue';
import type { Experiment } from '../../workbench/api';
import { call } from '../shared/host';
import ModalDialog from '../shared/ModalDialog.vue';

const props = defineProps<{ experiment: Experiment }>();
const emit = defineEmits<{ close: [] }>();
const name = ref(props.experiment.name);
const tags = ref(props.experiment.tags.join(', '));
const note = ref(props.experiment.note);

async function save(): Promise<void> {
  const list = tags.value.split(',').map((tag) => tag.trim());
  await call('experiments.label', {
    experiment: props.experiment.number,
    name: name.value,
    tags: list.filter(Boolean),
    note: note.value,
  });
  emit('close');
}
</script>

<template>
  <ModalDialog :title="`Labels of #${experiment.number}`" @close="emit('close')">
    <div class="stack">
      <label>Name<NInput v-model:value="name" placeholder="" :maxlength="200" @keydown.enter="save" /></label>
      <label>Tags<NInput v-model:value="tags" placeholder="Separated by commas" @keydown.enter="save" /></label>
      <label>Note<NInput v-model:value="note" type="textarea" placeholder="" :rows="4" /></label>
    </div>
    <template #actions>
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton size="small" type="primary" :disabled="!name.trim()" @click="save">Save</NButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
label {
  display: grid;
  gap: 4px;
}
</style>
