// Each group against its baseline, replication by replication.
import type { Metric } from '../../engine/metrics';
import { unique } from '../collections';
import type { Comparison } from '../comparison';
import { baselinesOf } from '../factors';
import { joinNotes } from '../figures/notes';
import { formatNumber, formatValue } from '../format';
import type { Group } from '../groups';
import { estimateOf, hasTokens, metricFor } from '../metrics';
import type { FinishedRun } from '../runs';
import { type Difference, pairedDifference } from '../statistics/intervals';
import { daggerNote, doubtsAbout, inWordsOf, nameColumn, withCaution } from './columns';
import { type Cell, type Column, exactly, numberColumn, type Table, textColumn } from './table';

/** A percentile is the middle of a histogram bin, so two that differ by less than a bin may be equal. */
const PERCENTILE_RESOLUTION = 1 / 128;

/** The runs of a group and of its baseline, limited to the replications that both have. */
interface Pairing {
  own: FinishedRun[];
  base: FinishedRun[];
  /** How many replications either has. */
  available: number;
}

function pairingOf(group: Group, base: Group): Pairing {
  const sharedWith = (one: Group, other: Group): FinishedRun[] => {
    const replications = new Set(other.runs.map(({ replication }) => replication));
    return one.runs.filter(({ replication }) => replications.has(replication));
  };
  const own = sharedWith(group, base);
  return { own, base: sharedWith(base, group), available: group.runs.length + base.runs.length - own.length };
}

/**
 * The verdict in words. A real difference is also given relative to the baseline, unless the metric is already a share.
 */
function verdictOf({ mean, baseline, verdict }: Difference, { unit }: Metric): string {
  if ((verdict !== 'lower' && verdict !== 'higher') || baseline === 0 || unit === 'share') return verdict;
  const times = 1 + mean / baseline;
  if (times >= 10) return `${verdict}, ${formatNumber(times, 0)} times the baseline`;
  return `${formatNumber(Math.abs((100 * mean) / baseline), 1)}% ${verdict}`;
}

function differenceColumn(pairings: readonly Pairing[], metric: Metric): Column {
  const valuesOf = (runs: FinishedRun[]): Map<number, number | null> =>
    new Map(runs.map((run) => [run.replication, metric.of(run.summary)]));
  const resolution = metric.quantile === undefined ? 0 : PERCENTILE_RESOLUTION;
  const found = pairings.map(({ own, base }) => pairedDifference(valuesOf(own), valuesOf(base), resolution));
  const baselines = found.map((each) => exactly(each?.baseline));
  const column = numberColumn(metric.label, metric.unit, found, baselines);
  const cells = column.cells.map((cell, row): Cell => {
    const { own, base } = pairings[row];
    const [isOwnNever, isBaseNever] = [own, base].map((runs) => runs.some(({ summary }) => metric.isNever?.(summary)));
    if (isOwnNever) return { text: 'never', remark: isBaseNever ? 'as in the baseline' : 'unlike the baseline' };
    if (isBaseNever) {
      const took = estimateOf({ runs: own }, metric)?.mean ?? null;
      return took === null
        ? cell
        : { text: 'sooner', remark: `after ${formatValue(took, 's')}; the baseline never does` };
    }
    const difference = found[row];
    if (!difference) return cell;
    const { mean, count } = difference;
    // A run that measured nothing has no value to pair.
    const fewer = count < own.length ? `, in ${count} of ${own.length} pairs` : '';
    const ofBaseline = doubtsAbout(base, metric);
    return withCaution(
      { ...cell, text: `${mean > 0 ? '+' : ''}${cell.text}`, remark: verdictOf(difference, metric) + fewer },
      joinNotes(doubtsAbout(own, metric), ofBaseline && `Baseline: ${ofBaseline}`),
    );
  });
  return { ...column, cells };
}

function pairsColumn(pairings: readonly Pairing[]): Column {
  const cells = pairings.map(({ own, available }) => ({
    text: `${own.length} of ${available}`,
    exact: { value: own.length, margin: null },
  }));
  return { title: 'Replications used', isNumeric: true, cells };
}

export function differences(groups: readonly Group[], view: Comparison): Table {
  const pairs = [...baselinesOf(groups, view.baseline)];
  const pairings = pairs.map(([group, base]) => pairingOf(group, base));
  const metrics = unique([
    ...(hasTokens(groups) ? ['firstToken.p99', 'tokenGap.p99'] : []),
    'mean',
    'p99',
    'lost',
    'cpuQueue',
    view.metric,
  ])
    .map((id) => metricFor(id, groups))
    .filter((metric) => metric.id !== 'cpuQueue' || groups.some((group) => estimateOf(group, metric)));
  const columns = inWordsOf(
    groups,
    metrics.map((metric) => differenceColumn(pairings, metric)),
  );
  const hasUnpaired = pairings.some(({ own, available }) => own.length < available);
  return {
    title: 'Difference from the baseline',
    columns: [
      nameColumn(pairs.map(([group]) => group)),
      textColumn(
        'Baseline',
        pairs.map(([, base]) => base.name),
      ),
      ...columns,
      ...(hasUnpaired ? [pairsColumn(pairings)] : []),
    ],
    note: joinNotes(
      pairings.some(({ own }) => own.length > 1) &&
        'Paired by replication, ± the 95% interval. A difference is within noise when its interval includes 0.',
      hasUnpaired && 'Only the replications that a run and its baseline both have are used.',
      pairings.some(({ own }) => own.length === 1) &&
        'One pair of runs cannot tell a difference from noise. Add replications to the scenarios.',
      daggerNote(columns, groups),
    ),
  };
}
