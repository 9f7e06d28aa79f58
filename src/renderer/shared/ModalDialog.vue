<script setup lang="ts">
import { NModal } from 'naive-ui';

withDefaults(defineProps<{ title: string; width?: string }>(), { width: '440px' });
const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <NModal
    show
    preset="card"
    size="small"
    transform-origin="center"
    :title="title"
    :aria-label="title"
    :style="{ width, maxWidth: '96vw' }"
    @update:show="emit('close')"
  >
    <slot />
    <template v-if="$slots.actions" #footer>
      <div class="row actions"><slot name="actions" /></div>
    </template>
  </NModal>
</template>

<style scoped>
.actions {
  justify-content: flex-end;
}
</style>
