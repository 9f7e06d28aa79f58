<script setup lang="ts">
import { Maximize2, Minimize2, Pause, Play, SlidersHorizontal, X } from '@lucide/vue';
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import type { Comparison } from '../../analysis/comparison';
import { present } from '../../analysis/figures/presentation';
import { formatValue } from '../../analysis/format';
import { clockOf, sceneAt, stillOf } from '../../analysis/playback/frames';
import { PLAYBACK } from '../../analysis/playback/playback';
import type { ExportRequest } from '../../workbench/api';
import { only, SELECTING, useAnalysis } from '../charts/analysis';
import FigureDialog from '../charts/FigureDialog.vue';
import FigureExportMenu from '../charts/FigureExportMenu.vue';
import CheckField from '../shared/CheckField.vue';
import { isDialogOpen } from '../shared/dialogs';
import { copyExport, exportFile, type FigureFormat } from '../shared/exporting';
import IconButton from '../shared/IconButton.vue';
import { useQuery } from '../shared/query';
import QueryProgress from '../shared/QueryProgress.vue';
import SelectField from '../shared/SelectField.vue';
import { PLAY_SECONDS, usePlayer } from './player';
import SceneCanvas from './SceneCanvas.vue';

const CHART = PLAYBACK.name;
const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8];
/** Of the scrubber. */
const STEPS = 600;

const emit = defineEmits<{ close: [] }>();
const { chosen, view, report, cursor, noun } = useAnalysis();
const offered = computed(() =>
  (report.data.value?.wholeGroups ?? []).flatMap(({ key, name, isMeasured }) =>
    isMeasured ? [] : [[key, name] as const],
  ),
);
/** A second of null asks for one run alone. */
const picked = ref<{ first?: string; second?: string | null }>({});
const groups = computed(() => {
  const keys = offered.value.map(([key]) => key);
  const first = keys.find((key) => key === picked.value.first) ?? keys[0];
  const others = picked.value.second === null ? [] : keys.filter((key) => key !== first);
  return [first, others.find((key) => key === picked.value.second) ?? others[0]].filter(Boolean);
});
const tasksFrom = ref<number | null>(null);
const playing = computed((): Comparison['playing'] => ({ groups: groups.value, tasksFrom: tasksFrom.value, at: null }));

const query = useQuery('analysis.playback', () => ({
  view: {
    ...only(chosen.value, SELECTING),
    window: tasksFrom.value === null ? view.value.window : null,
    playing: playing.value,
  },
}));
const { data, error, isStale } = query;
const { at, isPlaying, speed, played } = usePlayer(() => (isStale.value ? undefined : data.value));
const scene = computed(() => data.value && sceneAt(data.value, at.value));
const step = computed({
  get: () => (data.value ? Math.round((STEPS * (at.value - data.value.from)) / (data.value.to - data.value.from)) : 0),
  set: (value) => data.value && (at.value = data.value.from + (value / STEPS) * (data.value.to - data.value.from)),
});
const speeds = computed(() => {
  const { from = 0, to = 0 } = data.value ?? {};
  return SPEEDS.map((each) => [each, `${formatValue((each * (to - from)) / PLAY_SECONDS, 's')} a second`] as const);
});
const isAtEnd = (seconds: number): boolean =>
  (data.value?.films ?? []).every(({ endSeconds }) => seconds >= endSeconds);

function showTasks(shows: boolean): void {
  const now = at.value;
  at.value = shows && isAtEnd(now) ? 0 : now;
  tasksFrom.value = shows ? (isAtEnd(now) ? 0 : now) : null;
}

/** At the end of a stretch of single tasks comes the next stretch, and at the end of anything else its start. */
function toggle(): void {
  if (!isPlaying.value && data.value && at.value >= data.value.to) {
    if (tasksFrom.value === null) at.value = data.value.from;
    else showTasks(true);
  }
  isPlaying.value = !isPlaying.value;
}

// Other runs may have ended before this stretch, and a zoom asks for another time.
watch(
  () => JSON.stringify([chosen.value.picks, view.value.window]),
  () => (tasksFrom.value = null),
);
// The pointer has the charts' cursor while it is over one of them.
watch(at, () => (cursor.value = at.value), { immediate: true });
watch(cursor, () => (cursor.value ??= at.value));
onBeforeUnmount(() => (cursor.value = null));

const fills = ref(false);
// On the window, since a click on the picture leaves the focus nowhere.
const leaveOnEscape = ({ key }: KeyboardEvent): void =>
  void (key === 'Escape' && !isDialogOpen() && (fills.value = false));
window.addEventListener('keydown', leaveOnEscape, { capture: true });
onBeforeUnmount(() => window.removeEventListener('keydown', leaveOnEscape, { capture: true }));
const controls = useTemplateRef<HTMLElement>('controls');
onMounted(() => controls.value?.querySelector('button')?.focus());

const isEditing = ref(false);
const still = computed(() => (isEditing.value && data.value ? stillOf(data.value, at.value) : undefined));

function requestFor(format: FigureFormat): ExportRequest {
  isPlaying.value = false;
  return { view: { ...view.value, playing: { ...playing.value, at: at.value } }, kind: 'figure', chart: CHART, format };
}
const save = (format: FigureFormat): Promise<void> =>
  exportFile(requestFor(format), `system at ${data.value ? clockOf(data.value, at.value) : ''}`);
const copy = (): Promise<void> => copyExport(requestFor('png'));
</script>

<template>
  <section class="card player" :class="{ fills }" aria-label="Playback" :aria-busy="isStale">
    <div class="card-head">
      <h2>Playback</h2>
      <div class="row grow choices">
        <template v-if="offered.length > 1">
          <SelectField
            label="Run"
            hides-label
            :options="offered"
            :model-value="groups[0]"
            @update:model-value="(first) => (picked = { ...picked, first })"
          />
          <SelectField
            label="beside"
            :options="[[null, 'Nothing'], ...offered.filter(([key]) => key !== groups[0])]"
            :model-value="groups.at(1) ?? null"
            @update:model-value="(second) => (picked = { ...picked, second })"
          />
        </template>
      </div>
      <QueryProgress :text="tasksFrom === null ? 'Loading' : 'Replaying the run'" :query="query" />
      <template v-if="scene && !isStale">
        <IconButton
          :icon="SlidersHorizontal"
          label="Edit the figure"
          @click="((isPlaying = false), (isEditing = true))"
        />
        <FigureExportMenu label="Export this moment" @save="save" @copy="copy" @click="isPlaying = false" />
      </template>
      <IconButton
        :icon="fills ? Minimize2 : Maximize2"
        :label="fills ? 'Back to the page' : 'Fill the window'"
        @click="fills = !fills"
      />
      <IconButton :icon="X" label="Close the playback" @click="emit('close')" />
    </div>
    <div ref="controls" class="row controls">
      <IconButton
        :icon="isPlaying ? Pause : Play"
        :label="isPlaying ? 'Pause' : 'Play'"
        class="toggle"
        @click="toggle"
      />
      <input
        v-model.number="step"
        class="grow"
        type="range"
        :max="STEPS"
        aria-label="Time"
        :aria-valuetext="data && clockOf(data, at)"
        @input="isPlaying = false"
        @keydown.space.prevent="toggle"
      />
      <strong class="clock">{{ data && clockOf(data, at) }}</strong>
      <SelectField v-if="data" v-model="speed" label="Speed" hides-label :options="speeds" />
      <CheckField :label="`Single ${noun}s`" :model-value="tasksFrom !== null" @update:model-value="showTasks" />
    </div>
    <SceneCanvas v-if="scene" :scene="scene" :played="played" :fills="fills" />
    <p v-else class="muted placeholder">{{ error }}</p>
    <p class="card-note">{{ data?.note }}</p>
    <FigureDialog
      v-if="still"
      :chart="CHART"
      :view="view"
      :original="still"
      :figure="present(still, view, CHART)"
      @save="save"
      @copy="copy"
      @close="isEditing = false"
    />
  </section>
</template>

<style scoped>
.player {
  display: flex;
  flex-direction: column;
  gap: 4px;
}
.fills {
  position: fixed;
  inset: 0;
  z-index: 1000;
  padding: 0 1.5vw;
  border: 0;
  border-radius: 0;
}
.choices {
  margin-left: 12px;
}
.controls {
  gap: 12px;
  padding: 0 14px 6px 10px;
}
.controls .toggle {
  color: var(--accent);
}
input[type='range'] {
  accent-color: var(--accent);
}
.clock {
  min-width: 5.5em;
  text-align: right;
  font-variant-numeric: tabular-nums;
  white-space: nowrap;
}
.fills .clock {
  font-size: max(13px, 1.6vw);
}
.placeholder {
  display: grid;
  place-items: center;
  height: 120px;
}
</style>
