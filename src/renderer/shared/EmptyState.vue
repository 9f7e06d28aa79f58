<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; text: string }>();
</script>

<template>
  <div class="stack empty">
    <component :is="icon" class="picture" :stroke-width="1.4" />
    <h2>{{ title }}</h2>
    <p class="muted">{{ text }}</p>
    <div class="row"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  align-items: center;
  max-width: 400px;
  margin: 16vh auto 0;
  text-align: center;
}
.picture {
  width: 44px;
  height: 44px;
  color: var(--axis);
}
h2 {
  font-size: 15px;
}
</style>
