<script setup lang="ts">
import { NButton } from 'naive-ui';
import ProgressBar from './ProgressBar.vue';

/** A dialog whose own Cancel stops the work passes no `onCancel`. Work that cannot measure itself has a share of 0. */
defineProps<{ text: string; share?: number; onCancel?: () => void }>();
</script>

<template>
  <div class="row job">
    <span class="clip muted">{{ text }}…</span>
    <ProgressBar class="bar" :label="text" :share="share && share < 1 ? share : undefined" />
    <NButton v-if="onCancel" size="small" text type="primary" :aria-label="`Cancel: ${text}`" @click="onCancel()"
      >Cancel</NButton
    >
  </div>
</template>

<style scoped>
.job {
  gap: 12px;
  min-width: 0;
}
.bar {
  flex: none;
  width: 120px;
}
</style>
