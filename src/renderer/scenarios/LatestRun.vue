<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatValue } from '../../analysis/format';
import { useCompare } from '../compare/store';
import { statusOf } from '../queue/status';
import { useQueue } from '../queue/store';
import { useRuns } from '../runs/store';
import MessageText from '../shared/MessageText.vue';
import ProgressBar from '../shared/ProgressBar.vue';

const props = defineProps<{ experiment: number; earlier?: number }>();
const queue = useQueue();
const entry = computed(() => queue.entries.find(({ number }) => number === props.experiment));
/** This scenario's previous run, or else the experiment that finished last. */
const previous = computed(
  () =>
    props.earlier ??
    queue.entries.find(({ number, done, points }) => number < props.experiment && done > 0 && points === 1)?.number,
);
</script>

<template>
  <section v-if="entry" class="card stack padded latest" aria-label="Latest run">
    <div class="row">
      <h2 class="grow">#{{ entry.number }}</h2>
      <span class="muted" :class="{ danger: entry.failed > 0 }">{{ statusOf(entry, queue.state?.isPaused) }}</span>
    </div>
    <ProgressBar v-if="entry.queued + entry.running > 0" label="Progress" :share="entry.progress" />
    <p v-if="entry.error" class="danger small"><MessageText :text="entry.error" /></p>
    <dl v-if="entry.mean !== null || entry.utilization !== null" class="facts">
      <dt>Mean latency</dt>
      <dd>{{ formatValue(entry.mean, 's') }}</dd>
      <dt>p99 latency</dt>
      <dd>{{ formatValue(entry.p99, 's') }}</dd>
      <dt>Failed or unfinished</dt>
      <dd>{{ formatValue(entry.lost, 'share') }}</dd>
    </dl>
    <div v-if="entry.done > 0" class="row">
      <NButton size="small" class="grow" @click="useRuns().openExperiment(entry)">Results</NButton>
      <NButton
        v-if="previous && entry.points === 1"
        size="small"
        class="grow"
        @click="useCompare().open([String(previous), String(experiment)])"
      >
        Overlay on #{{ previous }}
      </NButton>
    </div>
  </section>
</template>

<style scoped>
.latest {
  gap: 8px;
}
</style>
