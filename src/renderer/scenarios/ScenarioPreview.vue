<script setup lang="ts">
import { computed } from 'vue';
import { counted, formatWait } from '../../analysis/format';
import DiagramCard from '../diagram/DiagramCard.vue';
import { useQueue } from '../queue/store';
import MessageText from '../shared/MessageText.vue';
import ProgressBar from '../shared/ProgressBar.vue';
import LatestRun from './LatestRun.vue';
import { useScenarios } from './store';
import SystemDrawing from './SystemDrawing.vue';

defineProps<{ isOutdated: boolean }>();
const scenarios = useScenarios();
const queue = useQueue();

const experiments = computed(() => scenarios.queuedAs[scenarios.current?.id ?? 0] ?? []);
const facts = computed(() => {
  const { preview } = scenarios;
  if (!preview) return undefined;
  const { loads, points, replications, runs, isSearch, tasks, events } = preview;
  const percents = loads.map((load) =>
    Number.isFinite(load) ? `${Math.round(load * 100).toLocaleString('en')}%` : 'unbounded',
  );
  return {
    load: [...new Set(percents)].join(' to '),
    isOverloaded: preview.isOverloaded,
    runs: isSearch
      ? `about ${runs.toLocaleString('en')}, as the search needs`
      : points > 1 && replications > 1
        ? `${runs.toLocaleString('en')} (${counted(points, 'point')} × ${replications})`
        : runs.toLocaleString('en'),
    tasks: `about ${tasks.toLocaleString('en', { notation: tasks < 1e6 ? 'standard' : 'compact', compactDisplay: 'long', maximumSignificantDigits: 2 })}`,
    wait: formatWait(queue.secondsFor(events, runs)),
  };
});
</script>

<template>
  <aside
    class="stack padded preview"
    :class="{ 'is-wide': scenarios.preview?.calls }"
    aria-label="Preview"
    tabindex="0"
  >
    <LatestRun
      v-if="experiments.length > 0"
      :key="experiments[0]"
      :experiment="experiments[0]"
      :earlier="experiments[1]"
    />
    <div v-if="scenarios.preview && facts" class="stack" :class="{ 'is-outdated': isOutdated }">
      <p v-if="isOutdated" class="muted small">This is the last valid version.</p>
      <section class="card stack padded figures">
        <div class="row">
          <h2 class="grow">Offered load</h2>
          <strong :class="{ danger: facts.isOverloaded }">{{ facts.load }}</strong>
        </div>
        <ProgressBar
          label="Offered load"
          :share="Math.min(1, scenarios.preview.loads[1])"
          :color="facts.isOverloaded ? 'var(--danger)' : undefined"
        />
        <p v-if="facts.isOverloaded" class="danger small">More work arrives than can be served.</p>
        <dl class="facts">
          <dt>Runs</dt>
          <dd>{{ scenarios.preview.mayGrow ? 'at least ' : '' }}{{ facts.runs }}</dd>
          <dt>{{ scenarios.preview.calls ? 'Requests' : 'Tasks' }}</dt>
          <dd>{{ facts.tasks }}</dd>
          <dt>Estimated time</dt>
          <dd>{{ facts.wait }}</dd>
        </dl>
      </section>
      <DiagramCard
        v-if="scenarios.preview.calls"
        title="Calls"
        :diagram="scenarios.preview.calls.diagram"
        :layout="scenarios.preview.calls.layout"
      >
        <p v-for="limit in scenarios.preview.calls.limits" :key="limit" class="small">
          <MessageText :text="limit" />
        </p>
      </DiagramCard>
      <SystemDrawing v-else :tiers="scenarios.preview.outline.tiers" />
      <p v-if="scenarios.preview.points > 1" class="muted small">
        The drawing shows one point: {{ scenarios.preview.drawnAt }}.
      </p>
    </div>
    <p v-else-if="isOutdated" class="muted">The preview appears once the errors are fixed.</p>
  </aside>
</template>

<style scoped>
.preview {
  flex: none;
  width: clamp(260px, 25vw, 380px);
  overflow: auto;
  anchor-name: --preview;
  border-left: 1px solid var(--line);
}
.preview.is-wide {
  width: clamp(280px, 28vw, 600px);
}
.figures {
  gap: 8px;
}
.is-outdated section {
  filter: grayscale(1);
}
</style>
