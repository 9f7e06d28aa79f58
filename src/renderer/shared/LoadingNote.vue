<script setup lang="ts">
defineProps<{ text: string }>();
</script>

<template>
  <p class="card muted loading" role="status">{{ text }}</p>
</template>

<style scoped>
.loading {
  display: grid;
  flex: none;
  place-items: center;
  height: 254px;
}
</style>
