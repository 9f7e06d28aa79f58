<script setup lang="ts">
import { percentOf } from '../../analysis/diagram/calls';
import { capitalized } from '../../analysis/labels';
import type { FittedRecording } from '../../workbench/api';
import MessageText from '../shared/MessageText.vue';
import { isCoreCount } from './fitting';

defineProps<{ fitted: FittedRecording; cores: ReadonlyMap<string, string> }>();
const emit = defineEmits<{ type: [service: string, text: string] }>();
</script>

<template>
  <section class="card cores" aria-label="Cores">
    <header class="card-head"><h2>How many cores has each replica?</h2></header>
    <p v-if="[...cores.values()].every(isCoreCount)" class="card-note">
      That is, how many requests it works on at once.
    </p>
    <p v-else class="card-note danger" role="alert">Write a whole number from 1, or nothing.</p>
    <div class="scroll">
      <table class="data">
        <thead>
          <tr>
            <th>Service</th>
            <th class="number">Replicas</th>
            <th class="number">Cores</th>
            <th class="number">Busy</th>
          </tr>
        </thead>
        <tbody>
          <template v-for="{ name, utilization, replicas, contradiction } in fitted.services" :key="name">
            <tr>
              <td class="clip name" :title="name">{{ name }}</td>
              <td class="number">{{ replicas }}</td>
              <td class="number">
                <input
                  :value="cores.get(name)"
                  inputmode="numeric"
                  placeholder="?"
                  :aria-label="`Cores of ${name}`"
                  :aria-invalid="!isCoreCount(cores.get(name))"
                  @input="emit('type', name, ($event.target as HTMLInputElement).value)"
                />
              </td>
              <td class="number">{{ utilization === undefined ? '–' : percentOf(utilization) }}</td>
            </tr>
            <tr v-if="contradiction">
              <td colspan="4" class="small doubt" role="alert">
                <MessageText :text="`${capitalized(contradiction)}.`" />
              </td>
            </tr>
          </template>
        </tbody>
      </table>
    </div>
  </section>
</template>

<style scoped>
.cores {
  display: flex;
  flex-direction: column;
}
.card-note {
  padding-bottom: 2px;
}
.scroll {
  flex: 1 1 auto;
  max-height: 240px;
}
.name {
  width: 100%;
  max-width: 0;
}
.data td {
  padding-block: 3px;
}
.data td.doubt {
  white-space: normal;
  box-shadow: inset 3px 0 var(--warning);
}
input {
  width: 56px;
  height: 26px;
  padding: 0 6px;
  border: 1px solid var(--border);
  border-radius: 6px;
  font: inherit;
  color: inherit;
  text-align: right;
  background: var(--surface);
}
input[aria-invalid='true'] {
  border-color: var(--danger);
}
.card-note.danger {
  color: var(--danger);
}
</style>
