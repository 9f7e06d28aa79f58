// What tells one figure of a comparison from another: its chart, and the choices that decide what it shows.
// The screen, the figure's edits, a report and the flags of `rackbench export` all go by this.
import type { Choices } from '../comparison';

export type Choice = keyof Choices;

/** What no view narrows: a search names its own scope, a diagram follows a task through all, and tables list all. */
const OF_WHOLE = ['search', 'answers', 'steps', 'sequence', 'playback', 'clients', 'services', 'parameters'];
const OF_SIGNAL: Choice[] = ['scope', 'node'];
/** Any other chart is of a signal. */
const CHOICES: Record<string, Choice[]> = {
  sweep: ['metric', 'x'],
  'sweep-map': ['metric', 'x', 'y'],
  sequence: ['focus', 'follow'],
  waterfall: ['focus', 'task', 'replication'],
  ...Object.fromEntries(
    ['utilization-map', 'queue-map', 'modes', 'forwarded', 'stolen'].map((chart) => [chart, ['focus']]),
  ),
  ...Object.fromEntries(
    ['search', 'cdf', 'tail', 'nodes', 'breakdown', 'breakdown-slowest', 'playback'].map((chart) => [chart, []]),
  ),
};

export function isOfWhole(chartOrTable: string): boolean {
  return OF_WHOLE.includes(chartOrTable);
}

export function isOfSignal(chart: string): boolean {
  return !Object.hasOwn(CHOICES, chart);
}

export function choicesOf(chart: string): Choice[] {
  return ['where', ...(isOfWhole(chart) ? [] : ['part' as const]), ...(isOfSignal(chart) ? OF_SIGNAL : CHOICES[chart])];
}

export function identityOf(chart: string, view: Choices): Partial<Choices> {
  const own = { ...view, node: view.scope === 'node' ? view.node : '' };
  return Object.fromEntries(choicesOf(chart).map((choice) => [choice, own[choice]]));
}

/** Whether two figures agree in these choices. One that either leaves open agrees with any. */
export function agree(one: Partial<Choices>, other: Partial<Choices>, choices: readonly Choice[]): boolean {
  return choices.every(
    (choice) =>
      one[choice] === undefined ||
      other[choice] === undefined ||
      JSON.stringify(one[choice]) === JSON.stringify(other[choice]),
  );
}
