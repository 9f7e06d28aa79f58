import { max } from 'd3-array';
import { timingMetrics } from '../../engine/metrics';
import { allTimings } from '../../engine/models';
import { binStart, mergeHistograms, quantileOf, totalOf } from '../../engine/recording/histogram';
import type { SparseHistogram } from '../../engine/result';
import { FIRST_TOKEN, idWithin, LATENCY, phraseOf, summaryOf, type Timing, TOKEN_GAP } from '../../engine/timings';
import { unique } from '../collections';
import { AnalysisError, type Comparison } from '../comparison';
import { median, scaleFor } from '../format';
import type { Group } from '../groups';
import { metricNamed, remedyForLacking } from '../metrics';
import { nounOf, worded } from '../nouns';
import type { Chart } from './chart';
import type { Line, LineFigure } from './figure';
import { formulaLine, formulasOf, spaced } from './formulas';
import { limitsOn } from './limits';
import { joinNotes, listed, lostNote, MAX_DRAWN_GROUPS, nameWithLosses } from './notes';

/** The left end is cut here, or one very quick task would stretch the log axis over empty decades. */
const FORMULA_STEPS = 200;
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

function pooled({ runs }: Group, { id }: Timing): SparseHistogram {
  return runs.reduce((total, run) => {
    const { histogram, series } = run.details();
    return mergeHistograms([total, series.timings?.[id]?.histogram ?? histogram]);
  }, mergeHistograms([]));
}

/** The quantile of all tasks at which those that took any time reach their own `quantile`. A log axis has no 0. */
function aboveZero(histogram: SparseHistogram, quantile: number): number {
  const zeros = histogram.bins[0] === 0 ? histogram.counts[0] / totalOf(histogram) : 0;
  return zeros + quantile * (1 - zeros);
}

function hasRecorded({ runs }: Group, timing: Timing): boolean {
  return runs.every(({ summary }) => summaryOf(timing, summary));
}

function isAlwaysZero({ runs }: Group, timing: Timing): boolean {
  return max(runs, ({ summary }) => summaryOf(timing, summary)?.max) === 0;
}

/** A timing as a cumulative distribution, or as its tail on log axes. Replications are pooled. */
function distribution(chosen: readonly Group[], view: Comparison, timing: Timing, shape: 'cdf' | 'tail'): LineFigure {
  const groups = chosen.filter((group) => hasRecorded(group, timing));
  const lacking = chosen.filter((group) => !groups.includes(group));
  const remedy = remedyForLacking(lacking, metricNamed(idWithin(timing, 'mean')));
  const zeros = timing.verb ? groups.filter((group) => isAlwaysZero(group, timing)) : [];
  const omissions = [
    lacking.length > 0 && joinNotes(`The ${phraseOf(timing)} was not recorded in ${listed(lacking)}.`, remedy),
    zeros.length > 0 && `No ${nounOf(groups)} ${timing.verb} in ${listed(zeros)}, so there is no curve to draw.`,
  ].filter((omission) => omission !== false);
  if (zeros.length === groups.length) throw new AnalysisError(joinNotes(...omissions));
  const histograms = groups.map((group) => pooled(group, timing));
  const formulas = formulasOf(view.theory ? groups : []);
  const scale = scaleFor(
    's',
    median(histograms.map((histogram) => (quantileOf(histogram, aboveZero(histogram, 0.9)) ?? 0) / 1e9)),
  );
  const noun = timing.needs === 'queues' ? 'message' : nounOf(groups);
  const height = (above: number): number => (shape === 'cdf' ? 100 * (1 - above) : above);

  const lines = groups.flatMap((group, index): Line[] => {
    const steps = exceedance(histograms[index]);
    const firstQuantile = aboveZero(histograms[index], FIRST_QUANTILE[shape]);
    // Both ends of each riser, so that a time which many tasks share shows as a jump.
    const points = steps
      .flatMap((step, at) => {
        const before = steps[at - 1]?.above ?? 1;
        return before - step.above > 0.02 ? [{ ...step, above: before }, step] : [step];
      })
      .filter(
        ({ seconds, above }, at, all) =>
          seconds > 0 && (shape === 'cdf' || above > 0) && 1 - (all[at + 1]?.above ?? 0) >= firstQuantile,
      );
    const line: Line = {
      key: group.key,
      ...nameWithLosses(group.name, [group], timing),
      group: group.key,
      look: 'curve',
      ...group.coding,
      x: points.map(({ seconds }) => seconds * scale.factor),
      y: points.map(({ above }) => height(above)),
    };
    const theory = formulas.get(group);
    const tail = theory?.tails[timing.id];
    if (!tail || line.x.length === 0) return [line];
    const x = spaced(line.x[0], line.x[line.x.length - 1], FORMULA_STEPS, true);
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
  const guides = timingMetrics(timing).flatMap(({ id, quantile, label }) =>
    (quantile ? limitsOn(groups, id) : []).map((limit) => ({
      at: limit.at * scale.factor,
      label: limit.label.replace(/, (?!.*, )/, `, ${label.split(' ')[0]} `),
    })),
  );
  // Where all tasks took the same time, the axis would otherwise reach above a share of 1.
  const isFlat = lines.every(({ y }) => y.every((share) => share === 1));
  return {
    kind: 'lines',
    title: `${timing.label} ${shape === 'cdf' ? 'distribution (CDF)' : 'tail (CCDF)'}`,
    x: { label: timing.label, unit: scale.unit, log: true },
    y:
      shape === 'cdf'
        ? { label: worded('Tasks at or below', noun), unit: '%', min: 0, max: 100 }
        : { label: `Share of ${noun}s above`, unit: '', log: true, max: 1, ...(isFlat && { min: 0.1 }) },
    lines,
    marks: [],
    ...(guides.length > 0 && { guides }),
    note: joinNotes(
      ...omissions,
      histograms.some(({ bins }) => bins[0] === 0) &&
        `The shares include ${noun}s whose ${phraseOf(timing)} is 0, which a log axis cannot show.`,
      groups.some(({ runs }) => runs.length > 1) && 'Replications are pooled.',
      lostNote(groups, timing),
    ),
    warnings: omissions,
  };
}

function distributionChart(timing: Timing, shape: 'cdf' | 'tail'): Chart {
  return {
    name: idWithin(timing, shape),
    reads: ['part'],
    build: (groups, view) => distribution(groups, view, timing, shape),
    maxGroups: MAX_DRAWN_GROUPS,
    tab: 'distribution',
    height: 360,
    drawsTheory: true,
    ...(timing === LATENCY
      ? { onRunPage: 'main' }
      : {
          isOffered: (groups) => groups.some(({ runs }) => runs.some(({ summary }) => summaryOf(timing, summary)?.max)),
        }),
  };
}

/** Each timing has a CDF and a tail. Where runs have those of tokens, they come first. */
export const DISTRIBUTIONS = unique([FIRST_TOKEN, TOKEN_GAP, ...allTimings()]).flatMap((timing) => [
  distributionChart(timing, 'cdf'),
  distributionChart(timing, 'tail'),
]);
