<script setup lang="ts">
import RunPage from './RunPage.vue';
import RunTable from './RunTable.vue';
import { useRuns } from './store';

const runs = useRuns();
</script>

<template>
  <div class="screen">
    <RunPage v-if="runs.pageView.picks.length > 0" :key="runs.pageView.picks[0]" :pick="runs.pageView.picks[0]" />
    <RunTable v-else />
  </div>
</template>
