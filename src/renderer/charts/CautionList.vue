<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useAnalysis } from './analysis';

const SHOWN_AT_FIRST = 3;

const { report } = useAnalysis();
const isOpen = ref(false);
const cautions = computed(() =>
  (report.data.value?.cautions ?? []).toSorted((a, b) => Number(a.kind === 'warm-up') - Number(b.kind === 'warm-up')),
);
</script>

<template>
  <ul v-if="cautions.length > 0" class="card cautions" aria-label="Cautions">
    <li
      v-for="({ kind, group, text }, index) in isOpen ? cautions : cautions.slice(0, SHOWN_AT_FIRST)"
      :key="index"
      class="row"
    >
      <Info v-if="kind === 'warm-up'" class="muted" />
      <TriangleAlert v-else class="warning" />
      <span
        ><strong v-if="report.data.value?.groupCount !== 1">{{ group }}: </strong>{{ text }}</span
      >
    </li>
    <li v-if="cautions.length > SHOWN_AT_FIRST">
      <button class="plain link muted" @click="isOpen = !isOpen">
        {{ isOpen ? 'Show fewer' : `Show all ${cautions.length}` }}
      </button>
    </li>
  </ul>
</template>

<style scoped>
.cautions {
  display: grid;
  gap: 4px;
  max-height: 300px;
  padding: 8px 14px;
  overflow: auto;
}
.warning {
  color: var(--warning);
}
</style>
