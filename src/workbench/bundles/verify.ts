// Checks an imported experiment by running its scenario again.
import type { FinishedRun, RunDetails } from '../../analysis/runs';
import { designOf, valuesOf } from '../../analysis/search/cheapest/space';
import type { Series } from '../../engine/result';
import type { TraceFacts } from '../../engine/traces';
import { currentVersion, revisionsSince } from '../../engine/versions';
import { isError } from '../../scenario/diagnostics';
import { type Plan, planOfCheck, type Point } from '../../scenario/plan';
import { scenarioOf } from '../../scenario/point';
import type { Override } from '../../scenario/overrides';
import { readScenario } from '../../scenario/read';
import { type Cheapest, pointsPerSearch } from '../../scenario/search';
import { withWiderBuckets } from '../store/budget';
import type { Database } from '../store/database';
import { pointLike, storedPoint, type StoredPoint, tracesOf } from '../store/points';
import { addRuns } from '../store/runs';
import { steeringOf } from '../store/steering';
import { insertExperiment } from '../store/submission';

/** Another version may add up the same terms in another order, which changes the last digits of their sum. */
const ROUNDING = 1e-11;

function isSameValue(fresh: unknown, claimed: unknown): boolean {
  if (Object.is(fresh, claimed)) return true;
  const areNumbers = typeof fresh === 'number' && typeof claimed === 'number';
  return areNumbers && Math.abs(fresh - claimed) <= ROUNDING * Math.min(Math.abs(fresh), Math.abs(claimed));
}

/**
 * The path of the first value in `claimed` that is not the same in `fresh`, if any. Extra keys are allowed, since a later
 * version may record more.
 */
function firstDifference(fresh: unknown, claimed: unknown): string[] | undefined {
  if (typeof claimed !== 'object' || claimed === null) return isSameValue(fresh, claimed) ? undefined : [];
  if (typeof fresh !== 'object' || fresh === null) return [];
  const [made, listed] = [fresh, claimed] as Record<string, unknown>[];
  if ('length' in listed && made.length !== listed.length) return [];
  for (const key of 'length' in listed ? (claimed as unknown[]).keys() : Object.keys(listed)) {
    const below = firstDifference(made[key], listed[key]);
    if (below) return [String(key), ...below];
  }
  return undefined;
}

/** The point of a stored design, made from the first of its branch. */
function designFor(
  { points }: Plan,
  search: Cheapest,
  { index, params }: StoredPoint,
  traces: Record<string, TraceFacts>,
): Point | undefined {
  const [first, design] = [points.at(Math.floor(index / search.maxRuns)), designOf(search, params)];
  const made = first && !design.includes(-1) && pointLike(first, valuesOf(search, design), search.goals, traces);
  return made ? { ...made, index } : undefined;
}

/**
 * Queues the finished runs of an experiment anew, from its text and not from its stored points, so that a result
 * cannot pass under a scenario that did not make it. Gives the new number, or why it cannot. Call inside a write.
 */
export function queueAgain(database: Database, experiment: number): number | string {
  const [{ text, name, overrides, points: size }] = database.all<
    Record<'text' | 'name' | 'overrides', string> & { points: number }
  >('SELECT text, name, overrides, points FROM experiments WHERE number = ?', experiment);
  const traces = tracesOf(database, experiment);
  const answers = Object.fromEntries(
    Object.entries(traces).map(([request, facts]) => [request, { facts, findings: [] }]),
  );
  const submission = { text, name, overrides: JSON.parse(overrides) as Override[] };
  const { plan: written, diagnostics } = readScenario(text, submission.overrides, answers, true);
  if (!written) return `its scenario is not valid: ${diagnostics.find(isError)?.message ?? 'a trace is missing'}`;
  const steering = steeringOf(database, experiment);
  const plan = steering.objectives?.maxReplications ? planOfCheck(written) : written;
  const byIndex = new Map(plan.points.map((point) => [point.index, point]));
  const points = database
    .all<{ point: number }>('SELECT point FROM points WHERE experiment = ? ORDER BY point', experiment)
    .map(({ point: index }) => {
      const stored = storedPoint(database, experiment, index) as StoredPoint;
      const planned =
        plan.search?.kind === 'cheapest' ? designFor(plan, plan.search, stored, traces) : byIndex.get(index);
      const isSame = (key: 'params' | 'settings'): boolean =>
        JSON.stringify(planned?.[key]) === JSON.stringify(stored[key]);
      return isSame('params') && isSame('settings') ? planned : undefined;
    });
  const follows =
    size === plan.branches * (plan.search ? pointsPerSearch(plan.search) : 1) &&
    (['search', 'objectives'] as const).every((key) => Boolean(plan[key]) === key in steering) &&
    !firstDifference(plan, steering);
  if (!follows || !points.every((point) => point !== undefined))
    return 'its runs were not made from the scenario that it shows';

  // Without its search, check or precision, it runs only what it is given.
  const bare = { sweptPaths: plan.sweptPaths, branches: size, points, replications: 0 };
  const number = insertExperiment(database, bare, submission);
  const done = database.all<{ point: number; replication: number }>(
    `SELECT point, replication FROM runs WHERE experiment = ? AND state = 'done' ORDER BY id`,
    experiment,
  );
  addRuns(
    database,
    number,
    done.map(({ point, replication }) => [point, replication]),
  );
  return number;
}

/** Signals are matched by id. A run that records more may also have needed wider buckets to fit its budget. */
function reproducesDetails(fresh: RunDetails, claimed: RunDetails): boolean {
  const [made, listed] = [fresh.series, claimed.series];
  if (made.bucketSeconds > listed.bucketSeconds && made.signals.length > listed.signals.length && listed.buckets > 1)
    return reproducesDetails(fresh, withWiderBuckets(claimed));
  const matched = <Holder extends Pick<Series, 'signals'>>(own: Holder, other?: Pick<Series, 'signals'>): Holder => ({
    ...own,
    signals: other?.signals.map(({ id }) => own.signals.find((signal) => signal.id === id)),
  });
  const scopes = fresh.scopes?.map((scope, index) => matched(scope, claimed.scopes?.[index]));
  return !firstDifference({ ...fresh, series: matched(made, listed), scopes }, claimed);
}

/** What may account for a difference. */
function changesSince({ point, summary: { engineVersion } }: FinishedRun): string {
  if (engineVersion > currentVersion(point.settings)) return '; it was made by a newer Rackbench';
  const revisions = revisionsSince(scenarioOf(point.settings), engineVersion);
  const corrections = revisions.filter(({ isOfRecords }) => !isOfRecords);
  const named = (corrections.length > 0 ? corrections : revisions).map(({ what }) => what);
  return named.length > 0 ? `; it was made before a correction: ${named.join('; and ')}` : '';
}

/** How a run differs from what it gave when it was run again, if it does. */
export function differenceOf(claimed: FinishedRun, fresh: FinishedRun | undefined): string | undefined {
  const { wallSeconds, engineVersion, diagnosis, events, outdated, ...figures } = claimed.summary;
  const differs = (how: string): string => how + changesSince(claimed);
  if (!fresh) return differs('it gave no result here');
  if (fresh.summary.fingerprint !== figures.fingerprint)
    return differs(`its fingerprint is ${figures.fingerprint}, and ${fresh.summary.fingerprint} here`);
  const path = firstDifference(fresh.summary, figures);
  if (path) return differs(`its fingerprint is the same, but its \`${path.join('.')}\` is not`);
  if (reproducesDetails(fresh.details(), claimed.details())) return undefined;
  return differs('its fingerprint is the same, but its series are not');
}
