// Compares a simulated run with the measured run that its scenario was fitted to.
import type { CallGraph } from '../engine/call-graph';
import { FIRST_TOKEN, idWithin, LATENCY, summaryOf, type Timing, TOKEN_GAP } from '../engine/timings';
import { childOf } from '../scenario/data';
import { isAsFitted } from '../scenario/fit-mark';
import { checkStored } from '../scenario/point';
import { comparison } from './comparison';
import { bottleneckInWords } from './diagram/calls';
import { fittedLoadOf } from './fitted-load';
import { counted } from './format';
import { groupRuns, isMeasured } from './groups';
import { estimateOf, metricNamed } from './metrics';
import type { FinishedRun } from './runs';
import { beyondBenchmark } from './statistics/serving-cautions';

interface Compared {
  label: string;
  measured: number | null;
  simulated: number | null;
  error: number | null;
}

export interface FitCheck {
  /** In seconds. `error` is a share of the measured figure. */
  figures: Compared[];
  /** For a model server, the same for its first token and its token gap. */
  timings: { label: string; figures: Compared[] }[];
  /** Agreement alone is `neutral`. It is `good` only where the fit has also predicted a higher load. */
  mark: 'good' | 'neutral' | 'warning';
  /** The scenario has been changed since its fit, so that a difference is a prediction and no error. */
  isWhatIf: boolean;
  verdict: string;
  /** The simulated run's experiment, if it is a single point with a call graph. */
  experiment?: number;
  /** What limits the traffic, or why it cannot be raised. */
  bottleneck?: string;
}

const CLOSE = 0.1;
/** With fewer requests than these, sampling noise alone moves the p95 or the p99 by more than `CLOSE`. */
const FOR_P95 = 200;
const FOR_P99 = 2000;
/** A capacity whose range spans more than this factor earns no tick. */
const WIDEST = 2;
const WIDE = 'That is so in the scenario; the real system may differ widely.';
const LABELS = { mean: 'Mean', p50: 'p50', p95: 'p95', p99: 'p99' };

function graphOf({ point }: FinishedRun): CallGraph | undefined {
  return checkStored(point.settings).valid?.outline.graph;
}

function limitOf(graph: CallGraph): string | undefined {
  if (!graph.bottleneck)
    return 'Every service has unlimited cores, so nothing can be predicted about load. Give the cores with “Fit again”, above the scenario.';
  const isClosed = graph.bottleneck.traffic === undefined;
  return isClosed
    ? 'Its users await their answers, so `traffic` does nothing. Sweep `users` for more load.'
    : bottleneckInWords(graph);
}

/** Null unless the runs are those of one recording and of one scenario. */
export function checkFit(runs: readonly FinishedRun[], textOf: (experiment: number) => string): FitCheck | null {
  const groups = groupRuns(runs, comparison.parse({}));
  const measured = groups.find(isMeasured);
  const simulated = groups.find((group) => !isMeasured(group));
  if (groups.length !== 2 || !measured || !simulated) return null;

  const compared = (timing: Timing): Compared[] =>
    Object.entries(LABELS).map(([id, label]) => {
      const metric = metricNamed(idWithin(timing, id));
      const [real, modelled] = [measured, simulated].map((group) => estimateOf(group, metric)?.mean ?? null);
      return {
        label,
        measured: real,
        simulated: modelled,
        error: real && modelled !== null ? modelled / real - 1 : null,
      };
    });
  const figures = compared(LATENCY);
  const timings = [FIRST_TOKEN, TOKEN_GAP]
    .filter((timing) => [measured, simulated].every(({ runs }) => summaryOf(timing, runs[0].summary)))
    .map((timing) => ({ label: timing.label, figures: compared(timing) }));
  const { completed, failed } = measured.runs[0].summary.measuredTasks;
  const judged = [{ figures }, ...timings].flatMap((each) =>
    each.figures.slice(0, completed < FOR_P95 ? 1 : completed < FOR_P99 ? 3 : 4),
  );
  const unjudged = completed < FOR_P95 ? 'The percentiles are' : 'The p99 is';
  const worst = Math.max(...judged.map(({ error }) => Math.abs(error ?? Infinity)));
  const isClose = worst <= CLOSE;
  const { experiment, settings } = simulated.point;
  const asFitted = isAsFitted(textOf(experiment));
  const isWhatIf = asFitted === false || Number(settings.traffic ?? 1) !== 1;
  const written = childOf(settings.fitted, 'busyError');
  const busyError = typeof written === 'number' ? written : NaN;
  const { low = 1, high = 1 } = fittedLoadOf(settings)?.capacity ?? {};
  const isWide = (high ?? Infinity) > WIDEST * low;
  const [hasPredicted, hasMissed] = [asFitted === true && busyError <= CLOSE && !isWide, busyError > CLOSE];
  const busyPercent = Math.max(1, Math.round(100 * busyError));
  const prediction = hasPredicted
    ? `Fitted to the quieter part alone, it predicted the busier part within ${busyPercent}%.`
    : hasMissed
      ? `But fitted to the quieter part alone, it missed the busier part by ${busyPercent}%, so doubt what it says of more load.`
      : isWide
        ? 'That proves little about load, since too little is known to narrow its capacity.'
        : 'That proves little about load, since no prediction has been checked.';
  const lost = estimateOf(simulated, metricNamed('failed'))?.mean ?? 0;
  const doubts = beyondBenchmark(simulated.runs, isWhatIf);
  const sentences = [
    isWhatIf
      ? 'This scenario has been changed since it was fitted, so the differences are what the change is predicted to do.'
      : isClose
        ? `The scenario reproduces the recording${completed < FOR_P95 ? "'s mean" : ''} within ${Math.max(1, Math.ceil(100 * worst))}%.`
        : `The scenario does not reproduce the recording. ${asFitted ? 'Check' : 'If it is meant to, check'} ${timings.length > 0 ? "the replicas and the batch's limits" : "each service's cores and policy"} before you trust a prediction.`,
    !isWhatIf && isClose && prediction,
    ...doubts,
    !isWhatIf && completed < FOR_P99 && `${unjudged} not judged, on only ${counted(completed, 'request')}.`,
    failed > 0 &&
      `${lost > 0 ? 'Both leave out failed requests; the recording has' : 'Measured latency leaves out'} ${counted(failed, 'failed request')}.`,
  ];
  const graph = Object.keys(simulated.point.params).length === 0 ? graphOf(simulated.runs[0]) : undefined;
  const isExtrapolated = timings.length > 0 && (graph?.bottleneck?.traffic ?? 0) > 1;
  return {
    figures,
    timings,
    mark:
      doubts.length > 0
        ? 'warning'
        : isWhatIf
          ? 'neutral'
          : !isClose || hasMissed
            ? 'warning'
            : hasPredicted
              ? 'good'
              : 'neutral',
    isWhatIf,
    verdict: sentences.filter(Boolean).join(' '),
    experiment: graph && experiment,
    bottleneck: graph && [limitOf(graph), (isWide || isExtrapolated) && WIDE].filter(Boolean).join(' '),
  };
}
