<script setup lang="ts">
import { Clapperboard } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { nextTick, ref, useTemplateRef } from 'vue';
import { useAnalysis } from '../charts/analysis';
import { lazily } from '../shared/lazily';

const { noun } = useAnalysis();
const PlaybackPlayer = lazily(() => import('./PlaybackPlayer.vue'));

/** Nothing moves, and nothing is computed, until the user asks. */
const isOpen = ref(false);
const opener = useTemplateRef<InstanceType<typeof NButton>>('opener');

async function close(): Promise<void> {
  isOpen.value = false;
  await nextTick();
  (opener.value?.$el as HTMLElement | undefined)?.focus();
}
</script>

<template>
  <PlaybackPlayer v-if="isOpen" @close="close" />
  <section v-else class="card row closed" aria-label="Playback">
    <NButton ref="opener" size="small" @click="isOpen = true">
      <template #icon><Clapperboard /></template>Play it back
    </NButton>
    <span class="muted small">Watch the queues, cores and faults over time, down to single {{ noun }}s.</span>
  </section>
</template>

<style scoped>
.closed {
  gap: 12px;
  padding: 8px 14px;
}
</style>
