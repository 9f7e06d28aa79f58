<script setup lang="ts">
import { ArrowDown, ArrowUp, ChartLine, ChevronDown, ChevronRight, Pause, Play, RotateCcw, X } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { counted } from '../../analysis/format';
import type { QueueEntry } from '../../workbench/api';
import { useRuns } from '../runs/store';
import { call } from '../shared/host';
import IconButton from '../shared/IconButton.vue';
import MessageText from '../shared/MessageText.vue';
import ProgressBar from '../shared/ProgressBar.vue';
import QueueRuns from './QueueRuns.vue';
import { mayGrow, statusOf } from './status';
import { useQueue } from './store';

const props = defineProps<{ entry: QueueEntry; place?: number; isLast?: boolean }>();
const queue = useQueue();
const isOpen = ref(false);
const experiment = computed(() => props.entry.number);
const isActive = computed(() => props.entry.queued + props.entry.running > 0);
const detail = computed(() => {
  const { number, runs, sweptPaths, reused } = props.entry;
  const parts = [
    `#${number}`,
    counted(runs, 'run') + (mayGrow(props.entry) ? ' so far' : ''),
    sweptPaths.join(' × '),
    reused > 0 && `${reused.toLocaleString('en')} reused`,
  ];
  return parts.filter(Boolean).join(' · ');
});

const item = useTemplateRef<HTMLElement>('item');
let pressed: HTMLButtonElement | undefined;
function shift({ currentTarget }: MouseEvent, by: -1 | 1): Promise<unknown> {
  pressed = currentTarget as HTMLButtonElement;
  return queue.shift(experiment.value, by);
}
// A row that moves loses the focus, and so does a button that has moved it to the end.
watch(
  () => props.place,
  () => {
    const hasLostFocus = document.activeElement === document.body || document.activeElement === pressed;
    const other = item.value?.querySelector<HTMLButtonElement>('[aria-label^="Move"]:enabled');
    if (pressed && hasLostFocus) (pressed.disabled ? other : pressed)?.focus();
    pressed = undefined;
  },
  { flush: 'post' },
);
</script>

<template>
  <li ref="item" class="item" :aria-label="entry.name">
    <div class="line">
      <IconButton
        v-if="entry.runs > 1"
        :icon="isOpen ? ChevronDown : ChevronRight"
        label="Show its runs"
        :aria-expanded="isOpen"
        @click="isOpen = !isOpen"
      />
      <span v-else />
      <div class="clip">
        <strong>{{ entry.name }}</strong>
        <div class="clip muted small">{{ detail }}</div>
      </div>
      <div>
        <ProgressBar
          v-if="isActive"
          class="bar"
          label="Progress"
          :share="entry.progress"
          :color="entry.running > 0 ? undefined : 'var(--axis)'"
        />
        <div class="clip" :class="[entry.failed > 0 ? 'danger' : 'muted', { small: isActive }]">
          {{ statusOf(entry, queue.state?.isPaused) }}
        </div>
      </div>
      <div class="row actions">
        <IconButton
          v-if="entry.failed + entry.cancelled > 0"
          :icon="RotateCcw"
          label="Retry"
          @click="call('queue.retry', { experiment })"
        />
        <IconButton
          v-if="entry.done > 0"
          :icon="ChartLine"
          label="Show results"
          @click="useRuns().openExperiment(entry)"
        />
        <template v-if="isActive">
          <IconButton :icon="ArrowUp" label="Move up" :disabled="place === 0" @click="shift($event, -1)" />
          <IconButton :icon="ArrowDown" label="Move down" :disabled="isLast" @click="shift($event, 1)" />
          <IconButton
            :icon="entry.isPaused ? Play : Pause"
            :label="entry.isPaused ? 'Resume' : 'Pause'"
            :disabled="entry.queued === 0"
            @click="call('queue.pause', { experiment, isPaused: !entry.isPaused })"
          />
          <IconButton :icon="X" label="Cancel" @click="call('queue.cancel', { experiment })" />
        </template>
      </div>
    </div>
    <p v-if="entry.error" class="danger small reason"><MessageText :text="entry.error" /></p>
    <QueueRuns v-if="isOpen" :entry="entry" />
  </li>
</template>

<style scoped>
.item + .item {
  border-top: 1px solid var(--line);
}
.line {
  display: grid;
  grid-template-columns: 28px minmax(0, 3fr) minmax(0, 2fr) 178px;
  align-items: center;
  gap: 12px;
  padding: 8px 10px;
}
.bar {
  margin: 6px 0 4px;
}
.actions {
  justify-content: flex-end;
  gap: 2px;
}
.reason {
  padding: 0 14px 10px 50px;
}
</style>
