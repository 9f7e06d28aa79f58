<script setup lang="ts">
import ModalDialog from '../shared/ModalDialog.vue';

defineProps<{ fileName: string; configs: string[] }>();
const emit = defineEmits<{ choose: [config: string] }>();
</script>

<template>
  <ModalDialog title="Choose a configuration">
    <div class="stack">
      <p class="muted">
        {{ fileName }} has several. The one that you choose becomes a scenario, and the file stays as it is.
      </p>
      <ul class="configs">
        <li v-for="config in configs" :key="config">
          <button class="plain list-item" @click="emit('choose', config)">
            <span class="clip">{{ config }}</span>
          </button>
        </li>
      </ul>
    </div>
  </ModalDialog>
</template>

<style scoped>
.configs {
  max-height: 50vh;
  overflow: auto;
}
</style>
