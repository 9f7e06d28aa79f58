<script setup lang="ts">
import { NButton } from 'naive-ui';
import JobProgress from './JobProgress.vue';
import type { Query } from './query';

/** Shows its slot, if anything, until the query has taken long enough to notice. */
defineProps<{ text: string; query: Query<unknown> }>();
</script>

<template>
  <div v-if="query.isCancelled.value" class="row cancelled">
    <span class="muted">Cancelled.</span>
    <NButton size="small" text type="primary" @click="query.retry">Try again</NButton>
  </div>
  <JobProgress
    v-else-if="query.job.isSlow && query.isStale.value"
    :text="text"
    :share="query.job.share"
    @cancel="query.cancel"
  />
  <slot v-else />
</template>

<style scoped>
.cancelled {
  gap: 12px;
}
</style>
