import { LRUCache } from 'lru-cache';
import { diagnose } from '../../analysis/statistics/diagnosis';
import type { OnLog } from '../../engine/balancing/script/log';
import type { Outline } from '../../engine/model';
import { MODELS, type Scenario } from '../../engine/models';
import { prepareEngine } from '../../engine/prepare';
import { type RunHooks, simulate } from '../../engine/run';
import { currentVersion } from '../../engine/versions';
import type { Mapping } from '../../scenario/data';
import { scenarioOf } from '../../scenario/point';
import { encodeDetails } from '../store/details';
import type { RunOutcome } from '../store/runs';

/** By their settings as JSON. Validating a point again for each replication would be a twentieth of a short run. */
const points = new LRUCache<string, { scenario: Scenario; outline: Outline }>({
  maxSize: 1e6,
  sizeCalculation: (_, json) => json.length,
  memoMethod(json) {
    const scenario = scenarioOf(JSON.parse(json) as Mapping);
    return { scenario, outline: MODELS[scenario.model].outline(scenario) };
  },
});

/** One run, in the form in which it is stored. */
export async function outcomeOf(
  settings: Mapping,
  replication: number,
  { onLog, ...hooks }: RunHooks & { onLog?: OnLog },
): Promise<RunOutcome & { expectedEvents: number }> {
  const { scenario, outline } = points.memo(JSON.stringify(settings));
  const model = MODELS[scenario.model];
  await prepareEngine(scenario, onLog);
  const startedAt = performance.now();
  const { summary, ...details } = simulate(scenario, replication, hooks);
  const wallSeconds = (performance.now() - startedAt) / 1000;
  const diagnosis = diagnose(scenario, outline, details);
  return {
    summary: { ...summary, wallSeconds, engineVersion: currentVersion(scenario), diagnosis },
    details: encodeDetails(details, model),
    expectedEvents: outline.expectedEvents,
  };
}
