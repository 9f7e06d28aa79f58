<script setup lang="ts">
import { NButton } from 'naive-ui';
import type { Component } from 'vue';

defineProps<{ icon: Component; label: string }>();
</script>

<template>
  <NButton quaternary size="small" class="icon-button" :aria-label="label" :title="label">
    <component :is="icon" />
  </NButton>
</template>

<style scoped>
.icon-button {
  flex: none;
  width: 28px;
  padding: 0;
  color: var(--muted);
}
</style>
