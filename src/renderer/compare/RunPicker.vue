<script setup lang="ts">
import { Bookmark, PencilLine, Trash2 } from '@lucide/vue';
import { NButton, NInput } from 'naive-ui';
import { computed, ref } from 'vue';
import { unique } from '../../analysis/collections';
import { counted } from '../../analysis/format';
import type { Unsaved } from '../../analysis/open-comparison';
import { slotOf } from '../../analysis/palette';
import { EVERY } from '../../analysis/scopes';
import { useAnalysis } from '../charts/analysis';
import { formatWhen } from '../shared/dates';
import IconButton from '../shared/IconButton.vue';
import { useQuery } from '../shared/query';
import RunSwatch from '../shared/RunSwatch.vue';
import { useCompare } from './store';

const LISTED = 200;

const compare = useCompare();
const { report, tab, view } = useAnalysis();
const search = ref('');
const { data: found } = useQuery('experiments.list', () => ({ search: search.value, limit: LISTED }), 'runs');
const { data: saved } = useQuery('comparisons.list', () => ({}), 'comparisons');

const rows = computed(() => {
  const groups = report.data.value?.wholeGroups ?? [];
  const groupOf = (pick: string): (typeof groups)[number] | undefined =>
    groups.find(({ key }) => `${key}.`.startsWith(`${pick}.`) || pick.startsWith(`${key}.`));
  const listed = (found.value?.rows ?? [])
    .filter(({ done, queued, running }) => done + queued + running > 0)
    .map(({ number, name, runs, sweptPaths }) => ({
      pick: String(number),
      name,
      detail: runs > 1 ? `#${number} · ${counted(runs, 'run')}` : `#${number}`,
      slot: sweptPaths.length > 0 ? undefined : (groupOf(String(number))?.slot ?? slotOf(number)),
    }));
  // Sweep points and single replications are picked under Runs, and can be dropped here.
  const others = compare.view.picks
    .filter((pick) => !search.value && found.value && !listed.some((row) => row.pick === pick))
    .map((pick) => ({
      pick,
      name: groupOf(pick)?.name ?? 'No finished run',
      detail: `#${pick}`,
      slot: groupOf(pick)?.slot,
    }));
  return [...others, ...listed];
});
/** In a sweep chart, and among the clients or services of one run, colours do not stand for runs. */
const showsColors = computed(
  () => tab.value !== 'sweep' && !(view.value.part?.name === EVERY && report.data.value?.wholeGroups.length === 1),
);

const { data: recent } = useQuery(
  'experiments.list',
  () => (compare.unsaved.length > 0 ? { limit: LISTED } : null),
  'runs',
);
function titleOf({ name, view: { report: words, figures, picks } }: Unsaved): string {
  const numbers = unique(picks.map((pick) => parseInt(pick)));
  const runs = numbers.map((number) => recent.value?.rows.find((row) => row.number === number)?.name ?? `#${number}`);
  return name || words.title || figures.findLast(({ title }) => title)?.title || runs.join('; ');
}
</script>

<template>
  <aside class="sidebar" aria-label="Runs to compare">
    <header class="toolbar">
      <h2 class="grow">Runs</h2>
      <NButton v-if="compare.view.picks.length > 0" size="small" text type="primary" @click="compare.open([])"
        >Clear</NButton
      >
    </header>
    <div class="search">
      <NInput
        v-model:value="search"
        size="small"
        placeholder="Search"
        clearable
        :input-props="{ 'aria-label': 'Search runs' }"
      />
    </div>
    <ul class="scroll list">
      <li v-for="{ pick, name, detail, slot } in rows" :key="pick">
        <label class="list-item" :title="name">
          <input type="checkbox" :checked="compare.view.picks.includes(pick)" @change="compare.toggle(pick)" />
          <span class="grow clip"
            >{{ name }}<br /><span class="muted small">{{ detail }}</span></span
          >
          <RunSwatch v-if="slot !== undefined && showsColors" :place="slot" />
        </label>
      </li>
      <li v-if="(found?.total ?? 0) > LISTED" class="muted small padded">Search to find older runs.</li>
    </ul>
    <section v-if="compare.unsaved.length > 0" class="list saved" aria-label="Unsaved edits">
      <h3 class="eyebrow">Unsaved edits</h3>
      <div v-for="item in compare.unsaved" :key="item.leftAt" class="list-item">
        <button class="plain row grow" @click="compare.resume(item)">
          <PencilLine class="muted" />
          <span class="clip"
            >{{ titleOf(item) }}<br /><span class="muted small"
              >{{ item.view.picks.map((pick) => `#${pick}`).join(' ') }} · {{ formatWhen(item.leftAt) }}</span
            ></span
          >
        </button>
        <IconButton
          :icon="Trash2"
          :label="`Discard the edits of ${titleOf(item)}`"
          @click="compare.discard(item, titleOf(item))"
        />
      </div>
    </section>
    <section v-if="saved?.length" class="list saved">
      <h3 class="eyebrow">Saved comparisons</h3>
      <div
        v-for="item in saved"
        :key="item.name"
        class="list-item"
        :class="{ 'is-current': item.name === compare.name }"
      >
        <button class="plain row grow" @click="compare.reopen(item.name, item.view)">
          <Bookmark class="muted" /><span class="clip">{{ item.name }}</span>
        </button>
        <IconButton :icon="Trash2" :label="`Delete ${item.name}`" @click="compare.remove(item)" />
      </div>
    </section>
  </aside>
</template>

<style scoped>
.search {
  padding: 10px 10px 2px;
}
.list {
  padding: 6px;
}
.saved {
  max-height: 35%;
  overflow: auto;
  border-top: 1px solid var(--line);
}
.saved .plain {
  text-align: left;
}
h3 {
  padding: 4px 8px;
}
</style>
