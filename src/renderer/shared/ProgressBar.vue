<script setup lang="ts">
defineProps<{ share: number; label: string; color?: string }>();
</script>

<template>
  <div class="track" role="progressbar" :aria-label="label" :aria-valuenow="Math.round(share * 100)">
    <div class="fill" :style="{ width: `${Math.min(1, share) * 100}%`, background: color }" />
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
</style>
