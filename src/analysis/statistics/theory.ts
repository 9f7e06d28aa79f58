// Exact results for the scenarios that are textbook queues.
import { modelOf } from '../../engine/models';
import type { ScopeName } from '../../engine/result';
import type { Theory } from '../../engine/theory/formula';
import type { Mapping } from '../../scenario/data';
import { checkStored } from '../../scenario/point';

/** The formula for a scenario that one describes exactly. With `part`, its values are those of one client or service. */
export function theoryOf(settings: Mapping, part?: ScopeName): Theory | undefined {
  const scenario = checkStored(settings).valid?.scenario;
  return scenario && modelOf(scenario).theory?.(scenario, part);
}
