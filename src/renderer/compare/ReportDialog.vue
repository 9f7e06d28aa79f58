<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { onMounted, ref, useTemplateRef } from 'vue';
import type { Comparison } from '../../analysis/comparison';
import { useAnalysis } from '../charts/analysis';
import { exportFile } from '../shared/exporting';
import ModalDialog from '../shared/ModalDialog.vue';
import { useCompare } from './store';

const emit = defineEmits<{ close: [] }>();
const compare = useCompare();
const { view, change } = useAnalysis();
const underWay = ref<'html' | 'md'>();
const input = useTemplateRef<{ focus(): void }>('input');
onMounted(() => setTimeout(() => input.value?.focus()));

/** What is typed goes into the comparison at once, so that closing loses nothing. */
function edit(changes: Partial<Comparison['report']>): void {
  change({ report: { ...view.value.report, ...changes } });
}

async function write(format: 'html' | 'md'): Promise<void> {
  if (underWay.value) return;
  underWay.value = format;
  const report = { ...view.value.report, title: view.value.report.title.trim() || compare.name };
  try {
    await exportFile({ view: { ...view.value, report }, kind: 'report', format }, report.title || 'report');
    emit('close');
  } finally {
    underWay.value = undefined;
  }
}
</script>

<template>
  <ModalDialog title="Write a report" @close="emit('close')">
    <div class="stack">
      <NInput
        ref="input"
        :value="view.report.title"
        :placeholder="compare.name || 'Title'"
        :maxlength="500"
        :input-props="{ 'aria-label': 'Title' }"
        @update:value="(title) => edit({ title })"
      />
      <NInput
        :value="view.report.note"
        type="textarea"
        placeholder="What should the reader take from it?"
        :maxlength="20000"
        :autosize="{ minRows: 4, maxRows: 12 }"
        :input-props="{ 'aria-label': 'Notes' }"
        @update:value="(note) => edit({ note })"
      />
      <p class="muted small">
        For someone who has no Rackbench: this tab's figures and all that you edited, the tables with their cautions,
        the runs' notes, the scenarios, and how to run them again.
      </p>
    </div>
    <template #actions>
      <NButton size="small" @click="emit('close')">Close</NButton>
      <NButton size="small" :loading="underWay === 'md'" @click="write('md')">Save as Markdown</NButton>
      <NButton size="small" type="primary" :loading="underWay === 'html'" @click="write('html')">Save as HTML</NButton>
    </template>
  </ModalDialog>
</template>
