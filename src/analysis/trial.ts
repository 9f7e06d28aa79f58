// A trial is one short replication, made while a scenario is edited. This is what is kept of it, and how it is shown.
import { quantileOf, totalOf } from '../engine/recording/histogram';
import type { RunResult, SignalUnit, Usage } from '../engine/result';
import { FIRST_TOKEN, LATENCY } from '../engine/timings';
import type { Goal } from '../scenario/objective';
import type { ResolvedParameters } from '../scenario/parameters';
import type { Plan } from '../scenario/plan';
import type { Line, LineFigure } from './figures/figure';
import { counted, formatNumber, formatValue, scaleFor } from './format';
import { type Noun, worded } from './nouns';
import { colorOf, type Theme } from './palette';
import { describeParams } from './parameters';
import { type RoughVerdict, roughVerdictOf } from './rough-verdict';
import { unawaited, unawaitedOverload } from './statistics/cautions';
import { delaysWithoutEnd, type Diagnosis } from './statistics/diagnosis';

export interface Trial {
  /** The swept values that were tried. Empty without a sweep. */
  point: string;
  /** Of the scenario as it was tried. */
  parameters: ResolvedParameters;
  fingerprint: string;
  seconds: number;
  /** The scenario's own duration. */
  fullSeconds: number;
  completed: number;
  mean: number | null;
  p99: number | null;
  failed: number | null;
  /** Where requests wait for a model server: the p99 of these two timings. The tail is then of the first. */
  tokens?: Record<'firstToken' | 'tokenGap', number | null>;
  busiest: { name: string; utilization: number } | null;
  /** The latency that each share of the tasks exceeded. */
  tail: { above: number; seconds: number }[];
  /** Whether it has too few tasks, or too little of a steady state, to mean anything. */
  isTooShort: boolean;
  /** Where the scenario has objectives. */
  verdict?: RoughVerdict;
  cautions: string[];
}

/** With fewer, the p99 rests on under ten tasks. */
const FEWEST_TASKS = 1000;
const POINTS_PER_DECADE = 12;
/** A smaller change is called none. */
const LEAST_CHANGE = 0.005;

/** The index of the point that is tried and drawn: the one of this name, or else the usual one. */
export function pointToTry({ points, search }: Plan, name: string | null): number {
  const named = name === null ? -1 : points.findIndex(({ params }) => describeParams(params) === name);
  // Either end of a search's range is far from its answer.
  return named >= 0 ? named : search?.kind === 'bisection' ? (search.values.length - 1) >> 1 : 0;
}

/** Among a model's own parts, such as services, or else among its nodes. */
function busiestOf({ summary, members }: RunResult): Trial['busiest'] {
  const usesOf = (name: string, { cpuUtilization, ioUtilization }: Usage): NonNullable<Trial['busiest']>[] => [
    ...(cpuUtilization === null ? [] : [{ name, utilization: cpuUtilization }]),
    ...(ioUtilization === null ? [] : [{ name: `${name} (IO)`, utilization: ioUtilization }]),
  ];
  const scoped = summary.scopes?.flatMap(({ name, cluster }) => usesOf(name, cluster)) ?? [];
  const uses = scoped.length > 0 ? scoped : members.nodes.flatMap((node) => usesOf(node.name, node));
  return uses.reduce<Trial['busiest']>((most, use) => (use.utilization > (most?.utilization ?? 0) ? use : most), null);
}

/** From the median, down to where three tasks are left above. */
function tailOf(result: RunResult): Trial['tail'] {
  const { histogram } = result.series.timings?.firstToken ?? result;
  const points = Math.floor(POINTS_PER_DECADE * Math.log10(Math.max(1, totalOf(histogram) / 6)));
  return Array.from({ length: points }, (_, index) => {
    const above = 0.5 / 10 ** (index / POINTS_PER_DECADE);
    return { above, seconds: (quantileOf(histogram, 1 - above) ?? 0) / 1e9 };
  }).filter(({ seconds }) => seconds > 0);
}

export function trialOf(
  result: RunResult,
  diagnosis: Diagnosis,
  {
    isUnsteady,
    noun,
    goals = [],
    ...tried
  }: Pick<Trial, 'point' | 'parameters' | 'seconds' | 'fullSeconds'> & {
    isUnsteady: boolean;
    noun: Noun;
    goals?: Goal[];
  },
): Trial {
  const { isBacklogGrowing } = diagnosis;
  const { fingerprint, latency, measuredTasks, timings } = result.summary;
  const { arrived, completed, failed, inSystem } = measuredTasks;
  const isCut = tried.seconds < tried.fullSeconds;
  const isOverloaded = delaysWithoutEnd(diagnosis);
  const hasFewTasks = completed < FEWEST_TASKS && failed < FEWEST_TASKS;
  const isUnsettled = isCut && !isOverloaded && inSystem > arrived / 10;
  const unfinished = `${formatValue(inSystem / arrived, 'share')} of its tasks had not finished`;
  const cautions = [
    hasFewTasks && `Too short to mean much: ${counted(completed, 'task')} completed.`,
    isUnsettled && !hasFewTasks && `Too short to mean much: ${unfinished}.`,
    isOverloaded &&
      `${isBacklogGrowing ? 'The backlog keeps growing' : 'It is overloaded'}, so latency depends on the run's length.`,
    diagnosis.isOfUnawaited && unawaitedOverload([{ ...result.summary, diagnosis }]),
    ...unawaited([result.summary]).map(({ text }) => text),
    isCut && isUnsteady && `It misses any faults or changes of load after ${formatValue(tried.seconds, 's')}.`,
  ];
  return {
    ...tried,
    fingerprint,
    completed,
    mean: latency.mean,
    p99: latency.p99,
    failed: arrived > 0 ? failed / arrived : null,
    ...(timings?.firstToken && { tokens: { firstToken: timings.firstToken.p99, tokenGap: timings.tokenGap.p99 } }),
    busiest: busiestOf(result),
    tail: tailOf(result),
    isTooShort: hasFewTasks || isUnsettled,
    verdict: roughVerdictOf(
      { ...result.summary, diagnosis },
      goals,
      noun,
      hasFewTasks || isUnsettled || (isCut && isUnsteady),
    ),
    cautions: cautions.flatMap((caution) => (caution ? worded(caution, noun) : [])),
  };
}

export interface TrialFact {
  label: string;
  value: string;
  /** Against the trial before, such as `−12%` or `was 3.00%`. Empty where there is none to state. */
  change: string;
  isBetter?: boolean;
}

/** `−12%`, or from double upwards `× 3.1`. */
function ratioInWords(ratio: number): string {
  if (ratio >= 2) return `× ${formatNumber(ratio, ratio < 10 ? 1 : 0)}`;
  if (ratio <= 0.1) return `÷ ${formatNumber(1 / ratio, 0)}`;
  return `${ratio > 1 ? '+' : ''}${formatNumber(100 * (ratio - 1), 0)}%`;
}

/** No change is stated where either trial is too short. */
export function factsOf(trial: Trial, before?: Trial): TrialFact[] {
  const earlier = trial.isTooShort || before?.isTooShort ? undefined : before;
  const fact = (label: string, unit: SignalUnit, of: (each: Trial) => number | null): TrialFact => {
    const [now, then] = [of(trial), earlier ? of(earlier) : null];
    const value = formatValue(now, unit);
    if (now === null || then === null) return { label, value, change: '' };
    if (Math.abs(now - then) <= LEAST_CHANGE * then) return { label, value, change: 'same' };
    const change = unit === 's' && now * then > 0 ? ratioInWords(now / then) : `was ${formatValue(then, unit)}`;
    return { label, value, change, isBetter: now < then };
  };
  const busiest = fact(
    trial.busiest ? `Busiest: ${trial.busiest.name}` : 'Busiest',
    'share',
    (each) => each.busiest?.utilization ?? null,
  );
  const other = earlier?.busiest && earlier.busiest.name !== trial.busiest?.name && earlier.busiest.name;
  if (trial.tokens)
    return [
      fact('p99 first token', 's', ({ tokens }) => tokens?.firstToken ?? null),
      fact('p99 token gap', 's', ({ tokens }) => tokens?.tokenGap ?? null),
      fact('Mean latency', 's', ({ mean }) => mean),
      fact('Failed', 'share', ({ failed }) => failed),
    ];
  return [
    fact('Mean latency', 's', ({ mean }) => mean),
    fact('p99 latency', 's', ({ p99 }) => p99),
    fact('Failed', 'share', ({ failed }) => failed),
    // Busier is neither better nor worse.
    { ...busiest, isBetter: undefined, ...(other && { change: `was ${other}` }) },
  ];
}

const NAMED_CHANGES = 2;

/** What the earlier trial had, where the two differ: `workload.load 0.8`. */
export function differenceOf({ parameters: now }: Trial, { parameters: then }: Trial): string {
  const paths = Object.keys({ ...then, ...now }).filter((path) => then[path] !== now[path]);
  const named = paths.slice(0, NAMED_CHANGES).map((path) => (path in then ? `${path} ${then[path]}` : `no ${path}`));
  const rest = paths.length > NAMED_CHANGES ? [counted(paths.length - NAMED_CHANGES, 'more difference')] : [];
  return new Intl.ListFormat('en').format([...named, ...rest]);
}

type Tail = Pick<Trial, 'p99' | 'tail' | 'tokens'>;

/** The tail, with that of the trial before as a ghost. */
export function trialFigure(trial: Tail, before: Tail | undefined, theme: Theme): LineFigure & { spanned: Line[] } {
  const scale = scaleFor('s', trial.tokens?.firstToken ?? trial.p99 ?? 0);
  const { label } = trial.tokens ? FIRST_TOKEN : LATENCY;
  const ghost = !trial.tokens === !before?.tokens ? before : undefined;
  const lineOf = ({ tail }: Tail, key: 'now' | 'before'): Line => ({
    key,
    name: key === 'now' ? 'Now' : 'Before',
    look: key === 'now' ? 'curve' : 'theory',
    slot: 0,
    color: key === 'now' ? colorOf(0, theme) : theme.mutedText,
    x: tail.map(({ seconds }) => seconds * scale.factor),
    y: tail.map(({ above }) => above),
  });
  const lines = [...(ghost ? [lineOf(ghost, 'before')] : []), lineOf(trial, 'now')];
  return {
    kind: 'lines',
    title: `${label} tail of the trial`,
    x: { label, unit: scale.unit, log: true },
    y: { label: 'Share above', unit: '', log: true, max: 1 },
    lines,
    spanned: lines,
    legend: ghost ? 'right' : 'none',
    marks: [],
    note: 'A rough trial of one short replication, with no intervals.',
  };
}
