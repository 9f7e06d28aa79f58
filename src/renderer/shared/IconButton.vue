<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; label: string }>();
</script>

<template>
  <button type="button" class="plain icon-button" :aria-label="label" :title="label"><component :is="icon" /></button>
</template>

<style scoped>
/* A plain element, since a table has a hundred of these and a naive-ui button takes milliseconds to render. */
.icon-button {
  display: inline-grid;
  flex: none;
  place-items: center;
  width: 28px;
  height: 28px;
  border-radius: 6px;
  vertical-align: middle;
  color: var(--muted);
}
.icon-button:hover:enabled {
  color: var(--text);
  background: var(--line);
}
.icon-button:disabled {
  opacity: 0.35;
  cursor: default;
}
</style>
