<script setup lang="ts">
import { NButton, NInputNumber } from 'naive-ui';
import { computed, ref } from 'vue';
import { chartsOnTab } from '../../analysis/figures/charts';
import { formatValue, formatWait } from '../../analysis/format';
import { capitalized } from '../../analysis/labels';
import { MAX_EXPLAINED_GROUPS } from '../../analysis/replayed';
import type { Report } from '../../analysis/report';
import type { SlowTask } from '../../analysis/slowest';
import { useQuery } from '../shared/query';
import SelectField from '../shared/SelectField.vue';
import { only, SELECTING, useAnalysis } from './analysis';
import ChartCards from './ChartCards.vue';

/** A replay that takes longer than `unaskedSeconds` waits to be asked for, and so does one that was cancelled. */
const props = defineProps<{ report: Report; unaskedSeconds: number }>();
const { chosen, view, change, noun } = useAnalysis();
/** A number that is typed belongs to the replication on screen. */
const shownReplication = computed(() =>
  view.value.task === null ? props.report.slowestReplication : view.value.replication,
);

const charts = computed(() => chartsOnTab('breakdown', props.report.charts));
const selection = computed(() =>
  props.report.groups
    .slice(0, MAX_EXPLAINED_GROUPS)
    .map(({ key }) => key)
    .join(),
);
const askedFor = ref<string>();
const cancelledFor = ref<string>();
const seconds = computed(() => props.report.replaySeconds ?? 0);
const isShown = computed(
  () =>
    askedFor.value === selection.value ||
    (seconds.value < props.unaskedSeconds && cancelledFor.value !== selection.value),
);

/** The two breakdowns and the slow tasks share one replay, so they are cancelled together. */
function cancel(): void {
  [askedFor.value, cancelledFor.value] = [undefined, selection.value];
}

const { data: slow } = useQuery('analysis.slowTasks', () =>
  isShown.value ? { view: only(chosen.value, SELECTING) } : null,
);
const isOpen = ({ task, replication }: SlowTask, index: number): boolean =>
  view.value.task === null ? index === 0 : task === view.value.task && replication === view.value.replication;
</script>

<template>
  <section v-if="!isShown" class="card row wrap ask" aria-label="Where the time goes">
    <h2>Where the time goes</h2>
    <NButton size="small" @click="askedFor = selection">Explain</NButton>
    <span class="muted small">
      {{ report.groupCount > 1 ? 'One run of each group' : 'The run' }} is repeated to follow every {{ noun }}, which
      takes {{ seconds < 1 ? '' : 'about ' }}{{ formatWait(seconds) }}.
    </span>
  </section>
  <div v-else :key="selection" class="stack">
    <div class="pairs">
      <ChartCards :charts="charts.filter(({ reads }) => !reads.includes('task'))" @cancel="cancel" />
    </div>
    <div class="row wrap">
      <label class="row"
        ><span class="muted">Open the {{ noun }}</span>
        <NInputNumber
          :value="view.task"
          class="task"
          size="small"
          placeholder="The slowest"
          clearable
          :min="1"
          :max="Number.MAX_SAFE_INTEGER"
          :precision="0"
          :show-button="false"
          :update-value-on-input="false"
          :input-props="{ 'aria-label': `${capitalized(noun)} to open, by number` }"
          @update:value="(task) => change({ task, replication: task && shownReplication })"
      /></label>
      <SelectField
        v-if="report.groupCount > 1"
        label="of"
        :options="report.groups.map(({ key, name }) => [key, name] as const)"
        :model-value="view.focus"
        @update:model-value="(focus) => change({ focus, task: null, replication: null })"
      />
      <div v-if="slow && slow.length > 1" class="row wrap slow" role="group" aria-label="Among the slowest">
        <span class="muted">Among the slowest</span>
        <NButton
          v-for="(each, index) in slow"
          :key="index"
          size="tiny"
          :type="isOpen(each, index) ? 'primary' : 'default'"
          :aria-pressed="isOpen(each, index)"
          :title="`${capitalized(noun)} ${each.task} of replication ${each.replication}`"
          @click="change({ task: each.task, replication: each.replication })"
          >{{ formatValue(each.seconds, 's') }}</NButton
        >
      </div>
    </div>
    <ChartCards :charts="charts.filter(({ reads }) => reads.includes('task'))" />
  </div>
</template>

<style scoped>
.ask {
  padding: 8px 14px;
}
.slow {
  gap: 6px;
}
.task {
  width: 130px;
}
</style>
