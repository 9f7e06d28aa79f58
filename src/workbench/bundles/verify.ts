// Checks an imported experiment by running its scenario again.
import type { FinishedRun, RunDetails } from '../../analysis/runs';
import type { Series } from '../../engine/result';
import { currentVersion, revisionsSince } from '../../engine/versions';
import { isError } from '../../scenario/diagnostics';
import { scenarioOf } from '../../scenario/point';
import { type Override, readScenario } from '../../scenario/read';
import { parsedTracesOf, type TraceAnswers } from '../../scenario/trace-sections';
import { withWiderBuckets } from '../store/budget';
import type { Database } from '../store/database';
import { steeringOf } from '../store/searches';
import { insertExperiment } from '../store/submission';

/**
 * Whether every value in `claimed` is the same in `fresh`. Extra keys are allowed, since a later version may record
 * more.
 */
function reproduces(fresh: unknown, claimed: unknown): boolean {
  if (typeof claimed !== 'object' || claimed === null) return fresh === claimed || Object.is(fresh, claimed);
  if (typeof fresh !== 'object' || fresh === null) return false;
  if (!('length' in claimed))
    return Object.entries(claimed).every(([key, value]) => reproduces((fresh as Record<string, unknown>)[key], value));
  const [made, listed] = [fresh, claimed] as unknown[][];
  return made.length === listed.length && listed.every((value, index) => reproduces(made[index], value));
}

/**
 * Queues the finished runs of an experiment anew, from its text and not from its stored points, so that a result
 * cannot pass under a scenario that did not make it. Gives the new number, or why it cannot. Call inside a write.
 */
export function queueAgain(database: Database, experiment: number): number | string {
  const [{ text, name, overrides }] = database.all<Record<'text' | 'name' | 'overrides', string>>(
    'SELECT text, name, overrides FROM experiments WHERE number = ?',
    experiment,
  );
  const points = database.all<Record<'params' | 'settings', string>>(
    'SELECT params, settings FROM points WHERE experiment = ? ORDER BY point',
    experiment,
  );
  const answers: TraceAnswers = {};
  for (const { settings } of points)
    for (const [request, facts] of Object.entries(parsedTracesOf(JSON.parse(settings) as Record<string, unknown>)))
      answers[request] = { facts, findings: [] };
  const submission = { text, name, overrides: JSON.parse(overrides) as Override[] };
  const { plan, diagnostics } = readScenario(text, submission.overrides, answers, true);
  if (!plan) return `its scenario is not valid: ${diagnostics.find(isError)?.message ?? 'a trace is missing'}`;
  const steering = steeringOf(database, experiment);
  const follows =
    plan.points.length === points.length &&
    Boolean(plan.search) === 'search' in steering &&
    reproduces(plan, steering) &&
    plan.points.every(
      (point, index) =>
        JSON.stringify(point.settings) === points[index].settings &&
        JSON.stringify(point.params) === points[index].params,
    );
  if (!follows) return 'its runs were not made from the scenario that it shows';

  const number = insertExperiment(database, plan, submission);
  database.run(
    `UPDATE runs SET state = 'cancelled' WHERE experiment = :number AND state = 'queued' AND (point, replication) NOT IN (
       SELECT point, replication FROM runs WHERE experiment = :experiment AND state = 'done'
     )`,
    { number, experiment },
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
  return reproduces({ ...fresh, series: matched(made, listed), scopes }, claimed);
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
  if (!reproduces(fresh.summary, figures)) return differs('its fingerprint is the same, but its statistics are not');
  if (reproducesDetails(fresh.details(), claimed.details())) return undefined;
  return differs('its fingerprint is the same, but its series are not');
}
