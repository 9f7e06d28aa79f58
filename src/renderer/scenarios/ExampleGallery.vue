<script setup lang="ts">
import { FilePlus, Gauge, Import, LayoutGrid } from '@lucide/vue';
import { group as groupBy } from 'd3-array';
import { NButton, NInput } from 'naive-ui';
import { computed, ref, useTemplateRef } from 'vue';
import { hasWords } from '../../analysis/example-search';
import { useQuery } from '../shared/query';
import { openFile } from '../shell/opening';
import ExampleCard from './ExampleCard.vue';
import { useScenarios } from './store';

const scenarios = useScenarios();
const { data: listed, error } = useQuery('examples.list', () => ({}));
const examples = computed(() => listed.value?.toSorted((a, b) => a.questionRank - b.questionRank) ?? []);
const search = ref('');
const searchField = useTemplateRef('searchField');
const questions = computed(() => {
  const found = examples.value.filter((example) => hasWords(example, search.value));
  return groupBy(found, ({ question }) => question);
});

const WAYS = [
  {
    icon: LayoutGrid,
    title: 'An example',
    text: 'Find your question below.',
    go: () => searchField.value?.focus(),
  },
  {
    icon: Import,
    title: 'Your own logs',
    text: 'Choose or drop a log or traces.',
    go: () => openFile('trace'),
  },
  {
    icon: Gauge,
    title: 'A dashboard’s figures',
    text: 'Type a rate, latencies and CPU use.',
    go: () => scenarios.openFit('figures'),
  },
  {
    icon: FilePlus,
    title: 'An empty scenario',
    text: 'A few lines, with help as you type.',
    go: scenarios.createBlank,
  },
];
</script>

<template>
  <div class="pane">
    <div class="scroll">
      <div class="stack gallery">
        <header class="row">
          <div class="grow">
            <h1>Where would you like to start?</h1>
            <p class="muted">
              Describe a system, see a rough answer as you type, and queue it for figures that you can trust.
            </p>
          </div>
          <!-- The list of scenarios, once there is one, has this button. -->
          <NButton
            v-if="scenarios.all.length + scenarios.removed.length === 0"
            size="small"
            @click="openFile('scenario')"
            >Open a file</NButton
          >
        </header>
        <div class="ways">
          <button v-for="{ icon, title, text, go } in WAYS" :key="title" class="plain card row way" @click="go()">
            <component :is="icon" />
            <span
              ><strong>{{ title }}</strong
              ><br /><span class="muted small">{{ text }}</span></span
            >
          </button>
        </div>
        <NInput
          ref="searchField"
          v-model:value="search"
          clearable
          :placeholder="`Search ${examples.length} examples, by a word or a key: retry, tail, shortest-queue…`"
          :input-props="{ 'aria-label': 'Search the examples' }"
        />
        <p v-if="error" class="danger">{{ error }}</p>
        <p v-else-if="listed && questions.size === 0" class="muted" role="status">No example has all of those words.</p>
        <section v-for="[question, members] in questions" :key="question">
          <h2>{{ question }}</h2>
          <div class="cards">
            <ExampleCard
              v-for="example in members"
              :key="example.name"
              :example="example"
              @click="scenarios.create(example.name, example.text)"
            />
          </div>
        </section>
      </div>
    </div>
  </div>
</template>

<style scoped>
.gallery {
  gap: 18px;
  max-width: 1180px;
  margin: 0 auto;
  padding: 26px 28px 36px;
}
h1 {
  font-size: 20px;
}
h2 {
  font-size: 14px;
}
.ways {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 10px;
}
.way {
  gap: 14px;
  padding: 12px 16px;
  border: 1px solid var(--line);
  background: var(--selected);
}
.way:hover {
  border-color: var(--accent);
}
.way .lucide {
  width: 22px;
  height: 22px;
  color: var(--accent);
}
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(340px, 1fr));
  gap: 10px;
  margin-top: 8px;
}
</style>
