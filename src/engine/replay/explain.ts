// Where the time goes, found by running a run again, so that ordinary runs pay nothing for it. Call `prepareEngine` first.
import type { Scenario } from '../models';
import { Run, type RunHooks, simulate } from '../run';
import { type Breakdown, BreakdownSums } from './breakdown';
import { type Journey, journeyListener } from './journey';

export type ExplainHooks = Omit<RunHooks, 'listener'>;

export interface Explanation extends Breakdown {
  /** For a model whose journeys name a client. Those without a successful request are left out. */
  clients: (Breakdown & { name: string })[];
}

/** `onCounted` receives each journey that is part of it. */
export function breakdownOf(
  scenario: Scenario,
  replication: number,
  { onCounted, ...hooks }: ExplainHooks & { onCounted?(journey: Journey): void } = {},
): Explanation {
  const whole = new BreakdownSums();
  const byClient = new Map<string, BreakdownSums>();
  const listener = journeyListener((journey) => {
    const { client, outcome, fromNs } = journey;
    if (outcome !== 'success' || fromNs < scenario.warmup) return;
    whole.add(journey);
    onCounted?.(journey);
    if (client === undefined) return;
    if (!byClient.has(client)) byClient.set(client, new BreakdownSums());
    byClient.get(client)?.add(journey);
  });
  simulate(scenario, replication, { ...hooks, listener });
  return { ...whole.result(), clients: [...byClient].map(([name, sums]) => ({ name, ...sums.result() })) };
}

/** Undefined for a run without that task. The replay stops once the task is over. */
export function journeyOf(
  scenario: Scenario,
  replication: number,
  task: number,
  hooks: ExplainHooks = {},
): Journey | undefined {
  let found: Journey | undefined;
  const listener = { ...journeyListener((journey) => (found = journey)), wants: (each: number) => each === task };
  new Run(scenario, replication, { ...hooks, listener }).advanceWhile(() => found === undefined);
  return found;
}
