<script setup lang="ts">
import { CircleCheck, Info, TriangleAlert } from '@lucide/vue';
import { formatValue } from '../../analysis/format';
import QuestionButtons from '../decisions/QuestionButtons.vue';
import MessageText from '../shared/MessageText.vue';
import { useQuery } from '../shared/query';

/** Shows nothing unless the picks are a measured run and a simulated one. */
const props = defineProps<{ picks: string[] }>();
const { data: fit, isStale } = useQuery('analysis.fit', () => ({ picks: props.picks }), 'runs');
const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', minimumFractionDigits: 1 });
</script>

<template>
  <section v-if="fit && !isStale" class="card fit" aria-label="Against the measured run">
    <div>
      <header class="card-head"><h2>Against the measured run</h2></header>
      <table
        v-for="{ label: timing, figures } in [...fit.timings, { label: 'Latency', figures: fit.figures }]"
        :key="timing"
        class="data"
      >
        <thead>
          <tr>
            <th>{{ timing }}</th>
            <th v-for="{ label } in figures" :key="label" class="number">{{ label }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(title, key) in { measured: 'Measured', simulated: 'Simulated' }" :key="key">
            <td>{{ title }}</td>
            <td v-for="figure in figures" :key="figure.label" class="number">
              {{ formatValue(figure[key], 's') }}
            </td>
          </tr>
          <tr>
            <td>{{ fit.isWhatIf ? 'Change' : 'Error' }}</td>
            <td v-for="{ label, error } in figures" :key="label" class="number">
              <strong>{{ error === null ? '–' : percent.format(error).replace('-', '−') }}</strong>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <div class="stack words">
      <p class="row verdict">
        <CircleCheck v-if="fit.mark === 'good'" class="close" />
        <TriangleAlert v-else-if="fit.mark === 'warning'" class="far" />
        <Info v-else class="muted" />
        <span><MessageText :text="fit.verdict" /></span>
      </p>
      <template v-if="fit.experiment !== undefined">
        <p class="muted">
          <MessageText :text="fit.bottleneck ?? ''" />
        </p>
        <QuestionButtons :pick="String(fit.experiment)" :p99="fit.figures.at(-1)?.simulated" />
      </template>
    </div>
  </section>
</template>

<style scoped>
.fit {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr));
  gap: 0 16px;
  padding-bottom: 4px;
}
table + table,
table:has(+ table) {
  table-layout: fixed;
}
table:has(+ table) th:first-child,
table + table th:first-child {
  width: 130px;
}
.words {
  justify-content: center;
  gap: 8px;
  padding: 10px 14px;
}
.verdict {
  align-items: flex-start;
}
.verdict .lucide {
  margin-top: 1px;
}
.close {
  color: var(--accent);
}
.far {
  color: var(--warning);
}
</style>
