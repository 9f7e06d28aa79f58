<script setup lang="ts">
defineProps<{ text: string }>();
</script>

<template>
  <span class="message">
    <component :is="index % 2 === 1 ? 'code' : 'span'" v-for="(part, index) in text.split('`')" :key="index">{{
      part
    }}</component>
  </span>
</template>

<style scoped>
.message {
  overflow-wrap: anywhere;
  white-space: pre-line;
}
code {
  padding: 0 3px;
  border-radius: 3px;
  background: var(--hover);
}
</style>
