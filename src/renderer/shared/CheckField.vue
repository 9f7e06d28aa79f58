<script setup lang="ts">
defineProps<{ label: string }>();
const model = defineModel<boolean>({ required: true });
</script>

<template>
  <label class="row field"><input v-model="model" type="checkbox" />{{ label }}</label>
</template>

<style scoped>
.field {
  gap: 6px;
  white-space: nowrap;
  cursor: pointer;
}
</style>
