<script setup lang="ts">
import type { Chart } from '../../analysis/figures/chart';
import ChartCard from './ChartCard.vue';

defineProps<{ charts: Chart[] }>();
const emit = defineEmits<{ cancel: [] }>();
</script>

<template>
  <ChartCard v-for="{ name, height } in charts" :key="name" :chart="name" :height="height" @cancel="emit('cancel')" />
</template>
