// What tells one figure of a comparison from another: its chart, and the choices that decide what it shows.
// The screen, the figure's edits, a report and the flags of `rackbench export` all go by this.
import type { Choice, Choices } from '../choices';
import { chartNamed } from './charts';

/** Tables that no chosen part narrows: a search names its own scope, and the others list every part. */
const TABLES_OF_WHOLE = ['answers', 'steps', 'clients', 'services', 'parameters'];

export function isOfWhole(chartOrTable: string): boolean {
  return TABLES_OF_WHOLE.includes(chartOrTable) || !chartNamed(chartOrTable).reads.includes('part');
}

export function choicesOf(chart: string): Choice[] {
  return ['where', ...chartNamed(chart).reads];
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
