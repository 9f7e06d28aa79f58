<script setup lang="ts">
import { FilePlus, FolderOpen, Import } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { groupBy } from '../../analysis/groups';
import { useQuery } from '../shared/query';
import { openFile } from '../shell/opening';
import { useScenarios } from './store';

const scenarios = useScenarios();
const { data: examples } = useQuery('examples.list', () => ({}));
const topics = computed(() => groupBy(examples.value ?? [], ({ topic }) => topic));
</script>

<template>
  <div class="scroll">
    <div class="stack gallery">
      <header class="row wrap">
        <div class="grow">
          <h1>Start from an example</h1>
          <p class="muted">Edit it, queue it, and overlay the runs. Every edit is kept as you type.</p>
        </div>
        <div class="row">
          <NButton size="small" @click="scenarios.createBlank"
            ><template #icon><FilePlus /></template>Blank scenario</NButton
          >
          <NButton size="small" @click="openFile('scenario')"
            ><template #icon><FolderOpen /></template>Open a file</NButton
          >
          <NButton size="small" @click="openFile('trace')"
            ><template #icon><Import /></template>Import a trace</NButton
          >
        </div>
      </header>
      <section v-for="[topic, members] in topics" :key="topic">
        <h2 class="eyebrow">{{ topic }}</h2>
        <div class="cards">
          <button
            v-for="{ name, description, text } in members"
            :key="name"
            class="plain example"
            @click="scenarios.create(name, text)"
          >
            <strong>{{ name }}</strong>
            <span class="muted small">{{ description }}</span>
          </button>
        </div>
      </section>
    </div>
  </div>
</template>

<style scoped>
.gallery {
  gap: 24px;
  max-width: 1080px;
  margin: 0 auto;
  padding: 36px 28px;
}
h1 {
  font-size: 20px;
}
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(270px, 1fr));
  gap: 10px;
  margin-top: 8px;
}
.example {
  display: flex;
  flex-direction: column;
  gap: 4px;
  padding: 12px 14px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--surface);
}
.example:hover {
  border-color: var(--accent);
}
</style>
