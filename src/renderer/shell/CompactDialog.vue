<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { countsInWords, formatNumber } from '../../analysis/format';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import ModalDialog from '../shared/ModalDialog.vue';
import { notify, whileBusy } from '../shared/notices';
import { useQuery } from '../shared/query';

const emit = defineEmits<{ close: [] }>();
const { data: deleted } = useQuery('experiments.list', () => ({ state: 'deleted' as const, limit: 1 }), 'runs');
const scenarios = useScenarios();
const lost = computed(() =>
  countsInWords({ 'deleted experiments': deleted.value?.total ?? 0, 'removed scenarios': scenarios.removed.length }),
);

async function compact(): Promise<void> {
  emit('close');
  const { bytesBefore, bytesAfter } = await whileBusy('Compacting the workspace', (job) =>
    call('workspace.compact', {}, job),
  ).finally(scenarios.refresh);
  const [before, after] = [bytesBefore, bytesAfter].map((bytes) => `${formatNumber(bytes / 1e6, 1)} MB`);
  notify({ kind: 'info', text: `Compacted the workspace from ${before} to ${after}.` });
}
</script>

<template>
  <ModalDialog title="Compact the workspace?" @close="emit('close')">
    <p>
      This removes {{ lost ? `${lost} for good, with` : '' }} the earlier versions of your scenarios and any traces that
      nothing uses, and gives their space back. {{ lost ? '' : 'No run is lost.' }}
    </p>
    <template #actions>
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton size="small" :type="lost ? 'error' : 'primary'" :disabled="!deleted" @click="compact">Compact</NButton>
    </template>
  </ModalDialog>
</template>
