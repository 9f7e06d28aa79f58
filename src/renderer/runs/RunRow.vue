<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import { formatValue } from '../../analysis/format';
import { OVERLOADED } from '../../analysis/statistics/diagnosis';
import type { Headline } from '../../workbench/api';
import MessageText from '../shared/MessageText.vue';
import RunSwatch from '../shared/RunSwatch.vue';
import { useRuns } from './store';

const props = withDefaults(
  defineProps<{
    pick: string;
    name: string;
    place?: number;
    runs: number;
    headline: Headline;
    canOpen: boolean;
    when?: string;
    /** Why it, or the first of its runs, failed. */
    reason?: string | null;
    depth?: number;
  }>(),
  { depth: 0 },
);
const emit = defineEmits<{ open: [] }>();
const store = useRuns();
const isExpanded = computed(() => store.expanded.has(props.pick));
</script>

<template>
  <tr :class="{ 'is-selected': store.selected.includes(pick) }">
    <td>
      <input
        type="checkbox"
        :aria-label="`Select ${name}`"
        :checked="store.selected.includes(pick)"
        @change="store.toggle(pick)"
      />
    </td>
    <td class="name">
      <div class="row" :style="{ paddingLeft: `${depth * 20}px` }">
        <button
          v-if="runs > 1"
          class="plain row muted gutter"
          :aria-label="`Runs of ${name}`"
          :aria-expanded="isExpanded"
          @click="isExpanded ? store.expanded.delete(pick) : store.expanded.add(pick)"
        >
          <component :is="isExpanded ? ChevronDown : ChevronRight" />
        </button>
        <span v-else class="gutter" />
        <RunSwatch v-if="place !== undefined" :place="place" />
        <button
          v-if="canOpen"
          class="plain link clip label"
          :class="{ top: depth === 0 }"
          :title="name"
          @click="emit('open')"
        >
          {{ name }}
        </button>
        <span v-else class="clip label" :title="name">{{ name }}</span>
        <span class="muted small">#{{ pick }}</span>
        <slot />
      </div>
      <p v-if="reason" class="danger small reason" :style="{ paddingLeft: `${depth * 20 + 24}px` }" :title="reason">
        <MessageText :text="reason" />
      </p>
    </td>
    <td class="number">{{ runs.toLocaleString('en') }}</td>
    <td v-for="key in ['mean', 'p99'] as const" :key="key" class="number">
      {{ formatValue(headline[key], 's')
      }}<span v-if="headline.isOverloaded && headline[key] !== null" class="dagger" :title="OVERLOADED">†</span>
    </td>
    <td class="number">{{ formatValue(headline.lost, 'share') }}</td>
    <td class="number">{{ formatValue(headline.utilization, 'share') }}</td>
    <td class="number muted">{{ when }}</td>
    <td class="actions">
      <div class="row"><slot name="actions" /></div>
    </td>
  </tr>
</template>

<style scoped>
tr {
  height: 36px;
}
tr.is-selected {
  background: var(--selected);
}
.name {
  max-width: 0;
  overflow: hidden;
}
.gutter {
  flex: none;
  width: 16px;
}
/* What follows the name gives up its room first. */
.label {
  flex: none;
  max-width: 60%;
}
.reason {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
.dagger {
  position: absolute;
  margin-left: 2px;
  color: var(--warning);
}
.top {
  font-weight: 600;
}
td.number {
  padding-left: 20px;
}
td.actions {
  padding-block: 0;
}
.actions .row {
  justify-content: flex-end;
  gap: 0;
}
</style>
