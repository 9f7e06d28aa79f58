<script setup lang="ts">
import { NButton } from 'naive-ui';
import { counted, formatNumber } from '../../analysis/format';
import { call } from '../shared/host';
import ModalDialog from '../shared/ModalDialog.vue';
import { notify, whileBusy } from '../shared/notices';
import { useQuery } from '../shared/query';

const emit = defineEmits<{ close: [] }>();
const { data: deleted } = useQuery('experiments.list', () => ({ state: 'deleted' as const, limit: 1 }), 'runs');

async function compact(): Promise<void> {
  emit('close');
  const { bytesBefore, bytesAfter } = await whileBusy('Compacting the workspace…', call('workspace.compact', {}));
  const [before, after] = [bytesBefore, bytesAfter].map((bytes) => `${formatNumber(bytes / 1e6, 1)} MB`);
  notify({ kind: 'info', text: `Compacted the workspace from ${before} to ${after}.` });
}
</script>

<template>
  <ModalDialog title="Compact the workspace?" @close="emit('close')">
    <p v-if="deleted?.total">
      This removes {{ counted(deleted.total, 'deleted experiment') }} for good, with any traces that nothing uses, and
      gives their space back.
    </p>
    <p v-else>This removes any traces that nothing uses, and gives free space back. No run is lost.</p>
    <template #actions>
      <NButton size="small" @click="emit('close')">Cancel</NButton>
      <NButton size="small" :type="deleted?.total ? 'error' : 'primary'" :disabled="!deleted" @click="compact"
        >Compact</NButton
      >
    </template>
  </ModalDialog>
</template>
