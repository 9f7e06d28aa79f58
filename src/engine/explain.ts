// Where the time goes, found by running a run again, so that ordinary runs pay nothing for it. Call `prepareEngine` first.
import { MODELS, type Scenario } from './models';
import { type Breakdown, BreakdownSums } from './recording/breakdown';
import type { Journey } from './recording/journey';
import { type RunHooks, simulate } from './run';

export type ExplainHooks = Pick<RunHooks, 'traces' | 'onProgress'>;

export interface Explanation extends Breakdown {
  /** For a model whose journeys name a client. Those without a successful request are left out. */
  clients: (Breakdown & { name: string })[];
}

/** Undefined for a model that tells no journeys. `onCounted` hears each journey that is part of it. */
export function breakdownOf(
  scenario: Scenario,
  replication: number,
  { onCounted, ...hooks }: ExplainHooks & { onCounted?(journey: Journey): void } = {},
): Explanation | undefined {
  if (!MODELS[scenario.model].tellsJourneys) return undefined;
  const whole = new BreakdownSums();
  const byClient = new Map<string, BreakdownSums>();
  const onJourney = (journey: Journey): void => {
    const { client, outcome, fromNs } = journey;
    if (outcome !== 'success' || fromNs < scenario.warmup) return;
    whole.add(journey);
    onCounted?.(journey);
    if (client === undefined) return;
    if (!byClient.has(client)) byClient.set(client, new BreakdownSums());
    byClient.get(client)?.add(journey);
  };
  simulate(scenario, replication, { ...hooks, journeys: { wants: () => true, onJourney } });
  return { ...whole.result(), clients: [...byClient].map(([name, sums]) => ({ name, ...sums.result() })) };
}

class Found extends Error {}

/** Undefined for a model that tells no journeys, or a run without that task. The replay stops once the task is over. */
export function journeyOf(
  scenario: Scenario,
  replication: number,
  task: number,
  hooks: ExplainHooks = {},
): Journey | undefined {
  if (!MODELS[scenario.model].tellsJourneys) return undefined;
  let found: Journey | undefined;
  const onJourney = (journey: Journey): never => {
    found = journey;
    throw new Found();
  };
  try {
    simulate(scenario, replication, { ...hooks, journeys: { wants: (number) => number === task, onJourney } });
  } catch (error) {
    if (!(error instanceof Found)) throw error;
  }
  return found;
}
