<script setup lang="ts">
import { X } from '@lucide/vue';
import { NModal } from 'naive-ui';
import IconButton from './IconButton.vue';

withDefaults(defineProps<{ title: string; width?: string }>(), { width: '440px' });
const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <NModal
    show
    preset="card"
    size="small"
    transform-origin="center"
    :closable="false"
    :aria-label="title"
    :style="{ width, maxWidth: '96vw' }"
    @update:show="emit('close')"
  >
    <!-- The card's own header is a heading without a level, which screen readers cannot place. -->
    <h2 class="title clip">{{ title }}</h2>
    <slot />
    <span class="close"><IconButton :icon="X" label="Close" @click="emit('close')" /></span>
    <template v-if="$slots.actions" #footer>
      <div class="row actions"><slot name="actions" /></div>
    </template>
  </NModal>
</template>

<style scoped>
.title {
  margin: 2px 32px 12px 0;
  font-size: 16px;
}
.close {
  position: absolute;
  top: 11px;
  right: 10px;
}
.actions {
  justify-content: flex-end;
}
</style>
