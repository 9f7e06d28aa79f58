import { RUN_LIMITS } from '../engine/limits';
import type { Finding, Outline } from '../engine/model';
import { MODELS, type Scenario } from '../engine/models';
import { quoted, suggestion } from '../engine/options';
import type { Mapping } from './data';
import { isError } from './diagnostics';
import { findingsOf, type PlacedFinding } from './issues';

export interface CheckedPoint {
  findings: PlacedFinding[];
  /** Present when no finding is an error. */
  valid?: { scenario: Scenario; outline: Outline };
}

/** Validates a scenario that has no sweep: the one gate through which anything reaches the engine. */
export function checkPoint(settings: Mapping): CheckedPoint {
  const name = settings.model ?? 'cluster';
  if (typeof name !== 'string' || !Object.hasOwn(MODELS, name)) {
    const message = `\`model\` cannot be ${quoted(name)}; ${suggestion(String(name), Object.keys(MODELS))}`;
    return { findings: [{ severity: 'error', path: ['model'], message }] };
  }
  const model = MODELS[name as Scenario['model']];
  const parsed = model.schema.safeParse(settings);
  if (!parsed.success) return { findings: findingsOf(parsed.error.issues, settings) };

  const scenario = parsed.data as Scenario;
  const findings: Finding[] = model.check(scenario);
  if (scenario.warmup >= scenario.duration) {
    const message = '`warmup` leaves nothing to measure; make it shorter than `duration`';
    findings.push({ severity: 'error', path: ['warmup'], message });
  }
  if (findings.some(isError)) return { findings };

  const outline = model.outline(scenario);
  if (outline.expectedEvents <= RUN_LIMITS.events) return { findings, valid: { scenario, outline } };
  const [expected, limit] = [outline.expectedEvents, RUN_LIMITS.events].map((count) =>
    count.toExponential(1).replace('+', ''),
  );
  const message = `the run would take about ${expected} events, over the limit of ${limit}; shorten \`duration\``;
  return { findings: [...findings, { severity: 'error', path: ['duration'], message }] };
}

/** The engine's form of settings that were validated before they were stored. */
export function scenarioOf(settings: Mapping): Scenario {
  const { valid, findings } = checkPoint(settings);
  if (!valid) throw new Error(`The stored scenario is not valid: ${findings.find(isError)?.message}`);
  return valid.scenario;
}
