import { binStart, mergeHistograms, quantileOf, totalOf } from '../../engine/recording/histogram';
import type { SparseHistogram } from '../../engine/result';
import { unique } from '../collections';
import type { Comparison } from '../comparison';
import { median, scaleFor } from '../format';
import type { Group } from '../groups';
import { nounOf, worded } from '../nouns';
import type { Chart } from './chart';
import type { Line, LineFigure } from './figure';
import { formulaLine, formulasOf } from './formulas';
import { joinNotes, lostNote, MAX_DRAWN_GROUPS, nameWithLosses } from './notes';

/** The left end is cut here, or one very quick task would stretch the log axis over empty decades. */
const FIRST_QUANTILE = { cdf: 0.002, tail: 0.05 };

/** For the upper edge of each bin, in seconds, the share of tasks that took longer. */
function exceedance(histogram: SparseHistogram): { seconds: number; above: number }[] {
  const total = totalOf(histogram);
  let left = total;
  return Array.from(histogram.bins, (bin, index) => {
    left -= histogram.counts[index];
    return { seconds: Math.max(binStart(bin), binStart(bin + 1) - 1) / 1e9, above: left / total };
  });
}

function pooled({ runs }: Group): SparseHistogram {
  return runs.reduce((total, run) => mergeHistograms([total, run.details().histogram]), mergeHistograms([]));
}

/** Latency as a cumulative distribution, or as its tail on log axes. Replications are pooled. */
function latencyDistribution(groups: readonly Group[], view: Comparison, shape: 'cdf' | 'tail'): LineFigure {
  const histograms = groups.map(pooled);
  const formulas = formulasOf(view.theory ? groups : []);
  const scale = scaleFor('s', median(histograms.map((histogram) => (quantileOf(histogram, 0.9) ?? 0) / 1e9)));
  const height = (above: number): number => (shape === 'cdf' ? 100 * (1 - above) : above);

  const lines = groups.flatMap((group, index): Line[] => {
    const steps = exceedance(histograms[index]);
    // Both ends of each riser, so that a latency which many tasks share shows as a jump.
    const points = steps
      .flatMap((step, at) => {
        const before = steps[at - 1]?.above ?? 1;
        return before - step.above > 0.02 ? [{ ...step, above: before }, step] : [step];
      })
      .filter(
        ({ seconds, above }, at, all) =>
          seconds > 0 && (shape === 'cdf' || above > 0) && 1 - (all[at + 1]?.above ?? 0) >= FIRST_QUANTILE[shape],
      );
    const line: Line = {
      key: group.key,
      ...nameWithLosses(group.name, [group]),
      group: group.key,
      look: 'curve',
      ...group.coding,
      x: points.map(({ seconds }) => seconds * scale.factor),
      y: points.map(({ above }) => height(above)),
    };
    const theory = formulas.get(group);
    const tail = theory?.tail;
    if (!tail) return [line];
    const x = unique(line.x);
    return [
      line,
      formulaLine(
        group,
        theory,
        groups,
        x,
        x.map((at) => height(tail(at / scale.factor))),
      ),
    ];
  });
  // Where all tasks took the same time, the axis would otherwise reach above a share of 1.
  const isFlat = lines.every(({ y }) => y.every((share) => share === 1));
  return {
    kind: 'lines',
    title: shape === 'cdf' ? 'Latency distribution (CDF)' : 'Latency tail (CCDF)',
    x: { label: 'Latency', unit: scale.unit, log: true },
    y:
      shape === 'cdf'
        ? { label: worded('Tasks at or below', nounOf(groups)), unit: '%', min: 0, max: 100 }
        : { label: `Share of ${nounOf(groups)}s above`, unit: '', log: true, max: 1, ...(isFlat && { min: 0.1 }) },
    lines,
    marks: [],
    note: joinNotes(groups.some(({ runs }) => runs.length > 1) && 'Replications are pooled.', lostNote(groups)),
  };
}

function distributionChart(shape: 'cdf' | 'tail'): Chart {
  return {
    name: shape,
    reads: ['part'],
    build: (groups, view) => latencyDistribution(groups, view, shape),
    maxGroups: MAX_DRAWN_GROUPS,
    drawsTheory: true,
    tab: 'distribution',
    height: 360,
    onRunPage: 'main',
  };
}

export const CDF = distributionChart('cdf');
export const TAIL = distributionChart('tail');
