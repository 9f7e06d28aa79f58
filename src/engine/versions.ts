// Each model has its own version. A revision affects only some scenarios, and stored runs of the others stay valid.
import type { Revision } from './model';
import { modelOf, type Scenario } from './models';

/** The version that a run is made with today. */
export function currentVersion(settings: { model?: unknown }): number {
  return 1 + (modelOf(settings).revisions?.length ?? 0);
}

/** The revisions after `version` that touch a scenario. */
export function revisionsSince(scenario: Scenario, version: number): Revision<Scenario>[] {
  return (modelOf(scenario).revisions ?? []).slice(version - 1).filter((revision) => revision.touches(scenario));
}

/**
 * The first version that gave the current result for a scenario. With `ignoresRecords`, revisions that changed only
 * what is recorded are ignored.
 */
export function firstEqualVersion(scenario: Scenario, ignoresRecords = false): number {
  const { revisions = [] } = modelOf(scenario);
  return 2 + revisions.findLastIndex((each) => !(ignoresRecords && each.isOfRecords) && each.touches(scenario));
}

/** Why a run made with `version` would now give a different result, or undefined if it would not. */
export function whyOutdated(scenario: Scenario, version: number): string | undefined {
  if (version > currentVersion(scenario)) return 'This run was made by a newer Rackbench.';
  const corrections = revisionsSince(scenario, version).filter(({ isOfRecords }) => !isOfRecords);
  if (corrections.length === 0) return undefined;
  return `This run was made before a correction: ${corrections.map(({ what }) => what).join('; and ')}. Run it again.`;
}
