// How many replications a point needs, as a function of the runs so far, so that the queue keeps no state of its own.
import type { PrecisionSpec } from '../../scenario/precision';
import { unique } from '../collections';
import { metricFor, metricNamed } from '../metrics';
import type { FinishedRun, StoredSummary } from '../runs';
import { estimate } from '../statistics/intervals';

/** A first estimate of the spread is rough, so one step multiplies the runs by at most this. */
const MOST_GROWTH = 4;
/** Each look at an interval is another chance to stop by luck, so a step adds at least this share. */
const LEAST_GROWTH = 1.2;

/** Half the width of a metric's interval, as a share of its value. Null where it has no interval. */
export function widthOf(runs: readonly StoredSummary[], metric: string): number | null {
  const found = estimate(runs.map(metricNamed(metric).of));
  if (!found || found.margin === null) return null;
  return found.margin === 0 ? 0 : found.margin / Math.abs(found.mean);
}

/** How many replications paired points should have, given that each has as many as the first of them. */
export function replicationsNeeded(spec: PrecisionSpec, points: readonly (readonly StoredSummary[])[]): number {
  const { length } = points[0];
  // More runs would not give an interval to a metric that has none.
  const excess = points.reduce(
    (most, runs) => Math.max(most, ...spec.targets.map(({ metric, share }) => (widthOf(runs, metric) ?? 0) / share)),
    0,
  );
  if (excess <= 1) return length;
  const growth = Math.min(MOST_GROWTH, Math.max(LEAST_GROWTH, excess * excess));
  return Math.min(spec.maxReplications, Math.ceil(length * growth));
}

/** The targets that the runs of one point miss. */
export function missedTargets(
  { targets }: PrecisionSpec,
  runs: readonly StoredSummary[],
): (PrecisionSpec['targets'][number] & { width: number | null })[] {
  return targets
    .map((target) => ({ ...target, width: widthOf(runs, target.metric) }))
    .filter(({ width, share }) => width === null || width > share);
}

/** The ids of the metrics that the groups' `precision` names. */
export function targetedMetrics(groups: readonly Pick<FinishedRun, 'point'>[]): string[] {
  return unique(groups.flatMap(({ point }) => point.precision?.targets.map(({ metric }) => metric) ?? []));
}

/** Says so where the replications of every point that has a `precision` reached it. */
export function precisionNote(points: readonly (readonly FinishedRun[])[]): string | false {
  const asked = points.flatMap((runs) => {
    const { precision } = runs[0].point;
    return precision && runs.length > 1 ? [{ precision, summaries: runs.map(({ summary }) => summary) }] : [];
  });
  const met = asked.filter(({ precision, summaries }) => missedTargets(precision, summaries).length === 0);
  const targets = unique(
    met.flatMap(({ precision }) =>
      precision.targets.map(
        ({ metric, share }) =>
          `the ${metricFor(
            metric,
            points.map(([run]) => run),
          ).label.toLowerCase()} to ±${Number((100 * share).toPrecision(3))}%`,
      ),
    ),
  );
  const where = met.length < points.length ? ` in ${met.length} of ${points.length} rows` : '';
  return met.length > 0 && `The precision is met${where}: ${new Intl.ListFormat('en').format(targets)}.`;
}
