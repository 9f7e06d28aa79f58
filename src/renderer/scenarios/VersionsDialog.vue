<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { counted } from '../../analysis/format';
import { formatWhen } from '../shared/dates';
import ModalDialog from '../shared/ModalDialog.vue';
import { useQuery } from '../shared/query';
import type { OpenScenario } from './sync';

const SHOWN_LINES = 2000;

const props = defineProps<{ scenario: OpenScenario }>();
const emit = defineEmits<{ restore: [text: string]; close: [] }>();
const { data: versions, error } = useQuery('scenarios.versions', () => ({ id: props.scenario.id }), 'scenarios');
const picked = ref<number>();
const shown = computed(() => versions.value?.find(({ version }) => version === picked.value) ?? versions.value?.at(0));
const { data: text, isStale } = useQuery('scenarios.version', () => shown.value ?? null);
const lines = computed(() => {
  const present = new Set(props.scenario.text.split(/\r?\n/));
  const all = text.value?.split(/\r?\n/, SHOWN_LINES) ?? [];
  return all.map((line) => ({ line, isGone: !present.has(line) }));
});

function restore(): void {
  if (text.value !== undefined) emit('restore', text.value);
  emit('close');
}
</script>

<template>
  <ModalDialog :title="`Earlier versions of ${scenario.name}`" width="900px" @close="emit('close')">
    <p v-if="!shown" class="muted">
      {{ error ?? (versions ? 'There are none yet. One is kept before each burst of typing.' : 'Loading…') }}
    </p>
    <div v-else class="layout">
      <ul class="scroll" aria-label="Versions">
        <li v-for="{ version, replacedAt, lines: count } in versions" :key="version">
          <button
            class="plain list-item"
            :class="{ 'is-current': version === shown.version }"
            @click="picked = version"
          >
            <span class="grow">Until {{ formatWhen(replacedAt) }}</span>
            <span class="muted small">{{ counted(count, 'line') }}</span>
          </button>
        </li>
      </ul>
      <pre
        tabindex="0"
        aria-label="Its text"
      ><component :is="isGone ? 'mark' : 'span'" v-for="({ line, isGone }, at) in lines" :key="at">{{ line }}{{ '\n' }}</component></pre>
    </div>
    <template #actions>
      <span v-if="shown" class="grow muted small">The marked lines are not in the present text.</span>
      <NButton size="small" @click="emit('close')">Close</NButton>
      <NButton v-if="shown" size="small" type="primary" :disabled="isStale || text === undefined" @click="restore"
        >Restore this version</NButton
      >
    </template>
  </ModalDialog>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: minmax(0, 1fr) / 230px minmax(0, 1fr);
  gap: 12px;
  height: min(480px, 100vh - 190px);
}
pre {
  margin: 0;
  padding: 8px 12px;
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: 6px;
  font-size: 12px;
}
mark {
  color: inherit;
  background: var(--selected);
}
</style>
