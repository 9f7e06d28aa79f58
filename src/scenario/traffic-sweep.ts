// "How much traffic can this take?" as an experiment.
import { parseDocument } from 'yaml';
import { formatQuantity } from '../engine/quantities/units';
import type { Mapping } from './data';
import { checkStored } from './point';
import { traceOwners } from './trace-sections';
import { withKnownBreaks } from './source';

/** Nearer to capacity, a run does not settle. */
const FULLEST = 0.95;
const STEPS = 12;

/** Round values up to nearly `capacity`. */
export function trafficValues(capacity: number): number[] {
  const last = Number((FULLEST * capacity).toPrecision(3));
  const power = 10 ** Math.floor(Math.log10(last / STEPS));
  const step = power * ([1, 2, 2.5, 5].find((each) => each * power * 1.5 * STEPS >= last) ?? 10);
  const count = Math.ceil(last / step - 0.4) - 1;
  return [...Array.from({ length: count }, (_, at) => Number(((at + 1) * step).toPrecision(3))), last];
}

/** Sweeps `traffic` in the text of a scenario that ran with `settings`. Undefined where nothing limits its traffic. */
export function withTrafficSweep(
  text: string,
  name: string,
  settings: Mapping,
): { name: string; text: string } | undefined {
  const { scenario, outline } = checkStored(settings).valid ?? {};
  const capacity = outline?.graph?.bottleneck?.traffic;
  if (!scenario || !capacity || !Number.isFinite(capacity)) return undefined;
  const document = parseDocument(withKnownBreaks(text), { merge: true, uniqueKeys: false });
  const title = `${name.slice(0, 150)} against traffic`;
  document.set('name', title);
  document.set('sweep', { traffic: document.createNode(trafficValues(capacity), { flow: true }) });
  if (traceOwners(settings).length === 0) {
    if (!document.has('replications')) document.set('replications', 3);
    // The busiest point then has at most three times the requests of the scenario itself.
    const share = Math.min(1, (3 * Number(settings.traffic ?? 1)) / capacity);
    const isSteady = !outline?.isUnsteady && !document.has('window');
    for (const key of share < 1 && isSteady ? (['duration', 'warmup'] as const) : []) {
      document.delete(key);
      document.set(key, formatQuantity('time', scenario[key] * share, 2));
    }
  }
  return { name: title, text: document.toString({ lineWidth: 0 }) };
}
