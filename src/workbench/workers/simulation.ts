import { diagnose } from '../../analysis/statistics/diagnosis';
import { ENGINE_VERSION, MODELS } from '../../engine/models';
import { prepareEngine } from '../../engine/prepare';
import { type RunHooks, simulate } from '../../engine/run';
import type { Mapping } from '../../scenario/data';
import { scenarioOf } from '../../scenario/point';
import { encodeDetails } from '../store/details';
import type { Outcome } from '../store/runs';

/** One run, in the form in which it is stored. */
export async function outcomeOf(
  settings: Mapping,
  replication: number,
  hooks: RunHooks,
): Promise<Outcome & { expectedEvents: number }> {
  const scenario = scenarioOf(settings);
  const outline = MODELS[scenario.model].outline(scenario);
  await prepareEngine(scenario);
  const startedAt = performance.now();
  const { summary, ...details } = simulate(scenario, replication, hooks);
  const wallSeconds = (performance.now() - startedAt) / 1000;
  const diagnosis = diagnose(scenario, outline, details.series);
  return {
    summary: { ...summary, wallSeconds, engineVersion: ENGINE_VERSION, diagnosis },
    details: encodeDetails(details),
    expectedEvents: outline.expectedEvents,
  };
}
