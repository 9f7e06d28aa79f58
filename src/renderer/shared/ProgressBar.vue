<script setup lang="ts">
/** Without a share, it only shows that work is going on. */
defineProps<{ share?: number; label: string; color?: string }>();
</script>

<template>
  <div class="track" role="progressbar" :aria-label="label" :aria-valuenow="share && Math.round(share * 100)">
    <div v-if="share === undefined" class="fill unmeasured" />
    <div v-else class="fill" :style="{ width: `${Math.min(1, share) * 100}%`, background: color }" />
  </div>
</template>

<style scoped>
.track {
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--line);
}
.fill {
  height: 100%;
  border-radius: 3px;
  background: var(--accent);
  transition: width 0.15s linear;
}
.unmeasured {
  opacity: 0.35;
  animation: pulse 1.2s steps(6) infinite alternate;
}
@keyframes pulse {
  to {
    opacity: 0.1;
  }
}
@media (prefers-reduced-motion: reduce) {
  .unmeasured {
    animation: none;
  }
}
</style>
