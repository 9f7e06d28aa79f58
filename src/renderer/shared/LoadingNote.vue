<script setup lang="ts">
import type { Query } from './query';
import QueryProgress from './QueryProgress.vue';

defineProps<{ text: string; query: Query<unknown> }>();
</script>

<template>
  <div class="card muted loading" role="status">
    <QueryProgress :text="text" :query="query">{{ text }}…</QueryProgress>
  </div>
</template>

<style scoped>
.loading {
  display: grid;
  flex: none;
  place-items: center;
  height: 254px;
}
</style>
