<script setup lang="ts">
import { ListOrdered, Pause, Play } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { ref } from 'vue';
import EmptyState from '../shared/EmptyState.vue';
import { call } from '../shared/host';
import { useShell } from '../shell/store';
import QueueItem from './QueueItem.vue';
import { outlookOf } from './status';
import { useQueue } from './store';

const queue = useQueue();
const shell = useShell();
const dragged = ref<number>();

/** The dragged experiment takes the place of the one that it is dropped on. */
async function dropOn(index: number): Promise<void> {
  const order = queue.state?.active.map(({ number }) => number) ?? [];
  const experiment = dragged.value;
  if (experiment === undefined || order[index] === experiment) return;
  await call('queue.move', {
    experiment,
    before: order[order.indexOf(experiment) < index ? index + 1 : index] ?? null,
  });
}
</script>

<template>
  <div class="screen">
    <div v-if="queue.state" class="pane">
      <header class="toolbar">
        <h1>Queue</h1>
        <span class="grow clip muted small">{{ outlookOf(queue.state) }}</span>
        <NButton size="small" :type="queue.state.isPaused ? 'primary' : 'default'" @click="queue.togglePause">
          <template #icon><component :is="queue.state.isPaused ? Play : Pause" /></template>
          {{ queue.state.isPaused ? 'Resume the queue' : 'Pause the queue' }}
        </NButton>
      </header>
      <div class="scroll stack padded">
        <p v-if="queue.state.problem" class="card padded danger" role="alert">
          {{ queue.state.problem }} Then resume the queue.
        </p>
        <EmptyState
          v-if="queue.entries.length === 0"
          :icon="ListOrdered"
          title="Nothing is queued"
          text="Queued scenarios run here, on every core. If Rackbench closes, they go on when it opens again."
        >
          <NButton type="primary" size="small" @click="shell.screen = 'scenarios'">Choose a scenario</NButton>
        </EmptyState>
        <ul v-if="queue.state.active.length > 0" class="card" aria-label="Waiting and running">
          <QueueItem
            v-for="(entry, index) in queue.state.active"
            :key="entry.number"
            :entry="entry"
            :place="index"
            :is-last="index === queue.state.active.length - 1"
            draggable="true"
            @dragstart="dragged = entry.number"
            @dragend="dragged = undefined"
            @dragover.prevent
            @drop="dropOn(index)"
          />
        </ul>
        <template v-if="queue.state.ended.length > 0">
          <div class="row">
            <h2 class="grow eyebrow">Ended</h2>
            <NButton size="small" text type="primary" title="They stay under Runs" @click="call('queue.clear', {})"
              >Clear this list</NButton
            >
          </div>
          <ul class="card" aria-label="Ended">
            <QueueItem v-for="entry in queue.state.ended" :key="entry.number" :entry="entry" />
          </ul>
        </template>
      </div>
    </div>
  </div>
</template>
