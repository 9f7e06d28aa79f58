<script setup lang="ts">
import { computed } from 'vue';
import { SCOPE_TABLES } from '../../analysis/comparison';
import { useAnalysis } from './analysis';
import TableCard from './TableCard.vue';

const { report } = useAnalysis();
const names = computed(() =>
  [...SCOPE_TABLES, 'nodes'].filter((name) => report.data.value?.tables[name].columns.length),
);
</script>

<template>
  <TableCard v-for="name in names" :key="name" :name="name" />
</template>
