<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import type { Comparison } from '../../analysis/comparison';
import { SEQUENCE } from '../../analysis/figures/sequence';
import { capitalized } from '../../analysis/labels';
import { formatQuantity, parseQuantity } from '../../engine/quantities/units';
import { useAnalysis } from '../charts/analysis';
import ChartCard from '../charts/ChartCard.vue';
import MessageText from '../shared/MessageText.vue';
import SelectField from '../shared/SelectField.vue';

const { view, change, report, noun } = useAnalysis();
const subjects = computed(
  () =>
    [
      ['slowest', `The slowest ${noun.value}`],
      ['task', `A ${noun.value} by number`],
      ['window', 'A stretch of time'],
    ] as const,
);
const subject = ref<(typeof subjects.value)[number][0]>('slowest');
/** The waterfall's replication, so that a task's number means the same task in both charts. */
const replication = computed(() => view.value.replication ?? report.data.value?.slowestReplication ?? undefined);
const task = ref('1');
const bounds = ref(['0', '1s']);
const isShown = ref(false);

// The zoom of the time charts is the likeliest stretch to want.
watch(
  () => view.value.window,
  (window) => window && (bounds.value = window.map((seconds) => formatQuantity('time', seconds * 1e9, 5))),
  { immediate: true },
);

/** What to follow, or why the fields do not say. */
const chosen = computed((): { follow: Comparison['follow'] } | { problem: string } => {
  if (subject.value === 'slowest') return { follow: 'slowest' };
  if (subject.value === 'task')
    return /^[1-9]\d{0,14}$/.test(task.value.trim())
      ? { follow: { task: Number(task.value), replication: replication.value } }
      : { problem: `${capitalized(noun.value)}s are numbered from 1.` };
  const [from, to] = bounds.value.map((text) => parseQuantity('time', text));
  if ('problem' in from) return { problem: `The start ${from.problem}.` };
  if ('problem' in to) return { problem: `The end ${to.problem}.` };
  return to.value < from.value
    ? { problem: 'The end is before the start.' }
    : { follow: { from: from.value / 1e9, to: to.value / 1e9 } };
});

function replay(): void {
  if ('problem' in chosen.value) return;
  change(chosen.value);
  isShown.value = true;
}
</script>

<template>
  <form class="card row wrap follow" :aria-label="`Follow a ${noun}`" @submit.prevent="replay">
    <h2>Sequence diagram</h2>
    <SelectField v-model="subject" label="Follow" :options="subjects" />
    <div v-if="subject !== 'slowest'" class="row fields">
      <NInput
        v-if="subject === 'task'"
        v-model:value="task"
        size="small"
        placeholder="Number"
        :input-props="{ 'aria-label': `${capitalized(noun)} number` }"
      />
      <template v-else>
        <NInput v-model:value="bounds[0]" size="small" placeholder="Start" :input-props="{ 'aria-label': 'Start' }" />
        to
        <NInput v-model:value="bounds[1]" size="small" placeholder="End" :input-props="{ 'aria-label': 'End' }" />
      </template>
    </div>
    <NButton size="small" attr-type="submit" :disabled="'problem' in chosen">Replay</NButton>
    <MessageText v-if="'problem' in chosen" class="danger small" :text="chosen.problem" />
    <span v-else class="muted small">The run is repeated with tracing on.</span>
  </form>
  <ChartCard v-if="isShown" :chart="SEQUENCE.name" />
</template>

<style scoped>
.follow {
  padding: 8px 14px;
}
.fields {
  width: 220px;
}
</style>
