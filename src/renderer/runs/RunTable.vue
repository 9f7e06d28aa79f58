<script setup lang="ts">
import { ChartLine, Pencil, RotateCcw, Table2, Trash2, Undo2 } from '@lucide/vue';
import { NButton, NInput, NPagination } from 'naive-ui';
import { computed, watch } from 'vue';
import { counted } from '../../analysis/format';
import { slotOf } from '../../analysis/palette';
import type { Experiment } from '../../workbench/api';
import ExportDataMenu from '../charts/ExportDataMenu.vue';
import { useCompare } from '../compare/store';
import { statusOf } from '../queue/status';
import { useQueue } from '../queue/store';
import { formatWhen } from '../shared/dates';
import EmptyState from '../shared/EmptyState.vue';
import { call } from '../shared/host';
import IconButton from '../shared/IconButton.vue';
import MessageText from '../shared/MessageText.vue';
import { useQuery } from '../shared/query';
import SelectField from '../shared/SelectField.vue';
import { useShell } from '../shell/store';
import { splitTicks } from './listing';
import RunRow from './RunRow.vue';
import RunRowChildren from './RunRowChildren.vue';
import { PAGE_SIZE, useRuns } from './store';
import TagList from './TagList.vue';

const STATES = [
  ['any', 'Any state'],
  ['finished', 'Finished'],
  ['active', 'In the queue'],
  ['stopped', 'Failed or cancelled'],
  ['deleted', 'Deleted'],
] as const;
const COLUMNS = [
  ['name', 'Name'],
  ['runs', 'Runs'],
  ['mean', 'Mean latency'],
  ['p99', 'p99 latency'],
  ['lost', 'Not done'],
  ['utilization', 'CPU use'],
  ['number', 'Queued'],
] as const;

const runs = useRuns();
const shell = useShell();
const queue = useQueue();
const {
  data: found,
  error,
  isStale,
} = useQuery(
  'experiments.list',
  () => ({ ...runs.filters, offset: (runs.page - 1) * PAGE_SIZE, limit: PAGE_SIZE }),
  'runs',
);
const isFiltered = computed(
  () => runs.filters.search !== '' || runs.filters.tag !== null || runs.filters.state !== 'any',
);
const showsDeleted = computed(() => runs.filters.state === 'deleted');
const listed = computed(() => found.value?.rows.map(({ number }) => String(number)) ?? []);
const areAllSelected = computed(
  () => listed.value.length > 0 && listed.value.every((pick) => runs.selected.includes(pick)),
);
const ticks = computed(() => splitTicks(runs.selected, listed.value));
const canDelete = computed(() => ticks.value.experiments.length > 0 && !isStale.value);

watch(found, (result) => {
  if (!result) return;
  runs.filters.tag = result.tag;
  if (result.rows.length === 0) runs.page = Math.max(1, Math.ceil(result.total / PAGE_SIZE));
});

function tick(picks: string[], isTicked: boolean): void {
  runs.selected = [...runs.selected.filter((pick) => !picks.includes(pick)), ...(isTicked ? picks : [])];
}

/** A sweep with no result has nothing to show, but one run's page says why it failed and offers its scenario. */
function canOpen({ done, points, isSearch }: Experiment): boolean {
  return !showsDeleted.value && (done > 0 || (points === 1 && !isSearch));
}
</script>

<template>
  <div class="pane">
    <header class="toolbar">
      <h1>Runs</h1>
      <div class="search">
        <NInput
          v-model:value="runs.filters.search"
          size="small"
          clearable
          placeholder="Search names, tags and notes"
          :input-props="{ 'aria-label': 'Search' }"
        />
      </div>
      <SelectField v-model="runs.filters.state" label="State" hides-label :options="STATES" />
      <SelectField
        v-if="found?.tags.length"
        v-model="runs.filters.tag"
        label="Tag"
        hides-label
        :options="[[null, 'Any tag'], ...found.tags.map((tag) => [tag, tag] as const)]"
      />
      <span class="grow" />
      <IconButton
        v-if="showsDeleted"
        :icon="Undo2"
        label="Restore the selected experiments"
        :disabled="!canDelete"
        @click="runs.restore(ticks.experiments)"
      />
      <IconButton
        v-else
        :icon="Trash2"
        label="Delete the selected experiments"
        :disabled="!canDelete"
        @click="runs.remove(ticks.experiments)"
      />
      <ExportDataMenu :view="runs.shownView" />
      <NButton
        size="small"
        type="primary"
        :disabled="runs.selected.length === 0"
        @click="useCompare().open([...runs.selected])"
      >
        <template #icon><ChartLine /></template>
        Compare{{ runs.selected.length > 0 ? ` ${runs.selected.length}` : ' selected' }}
      </NButton>
    </header>

    <p v-if="error" class="danger padded"><MessageText :text="error" /></p>
    <div v-else-if="found" class="scroll sheet">
      <EmptyState
        v-if="found.total === 0 && isFiltered"
        :icon="Table2"
        title="No run matches"
        text="Try other words, or fewer filters."
      >
        <NButton size="small" @click="Object.assign(runs.filters, { search: '', tag: null, state: 'any' })"
          >Clear the filters</NButton
        >
      </EmptyState>
      <EmptyState
        v-else-if="found.total === 0"
        :icon="Table2"
        title="No runs yet"
        text="Every run that you queue is kept here with its scenario, statistics and series."
      >
        <NButton type="primary" size="small" @click="shell.screen = 'scenarios'">Choose a scenario</NButton>
      </EmptyState>
      <table v-else class="data">
        <thead>
          <tr>
            <th class="tick">
              <input
                type="checkbox"
                aria-label="Select all"
                :checked="areAllSelected"
                @change="tick(listed, !areAllSelected)"
              />
            </th>
            <th
              v-for="[key, title] in COLUMNS"
              :key="key"
              :class="key === 'name' ? 'name' : 'number'"
              :title="key === 'lost' ? 'The share that failed or did not finish' : undefined"
              :aria-sort="
                runs.filters.sort === key ? (runs.filters.isDescending ? 'descending' : 'ascending') : undefined
              "
            >
              <button class="plain link" @click="runs.sortBy(key)">
                {{ title }}{{ runs.filters.sort === key ? (runs.filters.isDescending ? ' ↓' : ' ↑') : '' }}
              </button>
            </th>
            <td />
          </tr>
        </thead>
        <tbody>
          <template v-for="row in found.rows" :key="row.number">
            <RunRow
              :pick="String(row.number)"
              :name="row.name"
              :place="row.sweptPaths.length > 0 ? undefined : slotOf(row.number)"
              :runs="row.runs"
              :headline="row"
              :can-open="canOpen(row)"
              :reason="row.error"
              :when="formatWhen(row.createdAt)"
              @open="runs.openExperiment(row)"
            >
              <span v-if="row.model === 'measured' && !row.name.includes('measured')" class="tag">measured</span>
              <TagList :tags="row.tags" />
              <span v-if="row.done < row.runs" class="clip small" :class="row.failed > 0 ? 'danger' : 'muted'">{{
                statusOf(row, queue.state?.isPaused)
              }}</span>
              <span class="grow clip muted small" :title="row.note">{{ row.note || row.sweptPaths.join(' × ') }}</span>
              <template #actions>
                <IconButton
                  v-if="row.failed + row.cancelled > 0 && !showsDeleted"
                  :icon="RotateCcw"
                  label="Retry"
                  @click="call('queue.retry', { experiment: row.number })"
                />
                <IconButton :icon="Pencil" label="Rename, tag or annotate" @click="runs.labelled = row" />
                <IconButton v-if="showsDeleted" :icon="Undo2" label="Restore" @click="runs.restore([row.number])" />
                <IconButton v-else :icon="Trash2" label="Delete" @click="runs.remove([row.number], row.name)" />
              </template>
            </RunRow>
            <RunRowChildren
              v-if="runs.expanded.has(String(row.number))"
              :experiment="row"
              :point="row.points === 1 ? 0 : undefined"
              :depth="1"
              :is-deleted="showsDeleted"
            />
          </template>
        </tbody>
      </table>
    </div>
    <footer v-if="found && found.total + ticks.hidden.length > 0" class="row footer">
      <span class="grow muted small"
        >{{ counted(found.total, 'experiment')
        }}{{ showsDeleted ? ', kept until you compact the workspace' : '' }}</span
      >
      <template v-if="ticks.hidden.length > 0">
        <span class="muted small"
          >{{ counted(ticks.hidden.length, 'ticked row') }} not in view: compared and exported, but never deleted.</span
        >
        <NButton size="small" text type="primary" @click="tick(ticks.hidden, false)">Untick</NButton>
      </template>
      <NPagination
        v-if="found.total > PAGE_SIZE"
        v-model:page="runs.page"
        size="small"
        :page-size="PAGE_SIZE"
        :item-count="found.total"
      />
    </footer>
  </div>
</template>

<style scoped>
.search {
  flex: 0 1 260px;
  margin-left: 12px;
}
.sheet,
.footer {
  background: var(--surface);
}
.data th {
  padding-block: 8px;
}
.tick {
  width: 30px;
}
.data .name {
  width: 100%;
  padding-left: 32px;
}
.footer {
  height: 36px;
  padding: 0 14px;
  border-top: 1px solid var(--line);
}
</style>
