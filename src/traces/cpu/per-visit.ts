// Splits a service's CPU use into a cost for each visit and an idle part, by regressing it on the rate of visits.
import { bisectLeft, greatest, max, mean, range, sum } from 'd3-array';
import type { CpuUse } from './matching';

/** The visits of one service, on the clock of its recording. */
export interface Arrivals {
  atNs: Float64Array;
  /** How many visits each recorded one stands for. */
  weight: number;
  /** Whether the fit may use this stretch of time. */
  isKept(fromNs: number, toNs: number): boolean;
}

export interface Cost {
  perVisitNs: number;
  /** Cores, of all replicas together. */
  idle: number;
}

export interface CostEstimate extends Cost {
  least: Cost;
  most: Cost;
  /** The rate varied too little to tell idle use from the cost of visits. */
  isFlat: boolean;
  /** The time over which each value seems to be a mean. */
  windowSeconds?: number;
  /** The mean of the visits a second. */
  rate: number;
  /** The highest use. */
  peak: number;
}

interface Point {
  rate: number;
  cores: number;
}

/** Standard errors to each side. */
const SPREAD = 2.3;
/** A slope that is less sure than this share of itself is not used. */
const LOOSEST = 0.12;
/** Where the rate does not show it, at most this share of the use is taken to be idle. */
const MOST_IDLE = 0.4;
const USUAL_WINDOWS = [15, 30, 60, 120, 300];

function pointsOf({ samples }: CpuUse, visits: Arrivals, beganAtSeconds: number, windowSeconds: number): Point[] {
  const { atNs, weight } = visits;
  const slackNs = 0.03 * windowSeconds * 1e9 + (2 * (atNs[atNs.length - 1] - atNs[0])) / atNs.length;
  return samples.flatMap(({ atSeconds, cores }) => {
    const toNs = (atSeconds - beganAtSeconds) * 1e9;
    const fromNs = toNs - windowSeconds * 1e9;
    if (fromNs < atNs[0] - slackNs || toNs > atNs[atNs.length - 1] + slackNs || !visits.isKept(fromNs, toNs)) return [];
    return { rate: (weight * (bisectLeft(atNs, toNs) - bisectLeft(atNs, fromNs))) / windowSeconds, cores };
  });
}

/** Least squares in which busier intervals weigh more, since the cost of a visit drifts with the load. */
function lineThrough(points: Point[]): Point & { slope: number; error: number; scatter: number } {
  const total = sum(points, ({ rate }) => rate);
  const meanOf = (valueOf: (point: Point) => number): number =>
    sum(points, (each) => each.rate * valueOf(each)) / total;
  const [rate, cores] = [meanOf((each) => each.rate), meanOf((each) => each.cores)];
  const variance = meanOf((each) => (each.rate - rate) ** 2);
  const slope = meanOf((each) => (each.rate - rate) * (each.cores - cores)) / variance;
  const residualOf = (each: Point): number => each.cores - cores - slope * (each.rate - rate);
  const freedom = points.length / (points.length - 2);
  const squares = sum(points, (each) => (each.rate * (each.rate - rate) * residualOf(each)) ** 2);
  const isUsable = points.length >= 5 && variance > 0;
  return {
    rate,
    cores,
    slope,
    error: isUsable ? (Math.sqrt(squares) * freedom) / (variance * total) : Infinity,
    scatter: isUsable ? Math.sqrt(meanOf((each) => residualOf(each) ** 2) * freedom) : Infinity,
  };
}

/** From the means alone. Idle use is taken as none, which errs towards too little capacity. */
export function costOfMean(cores: number, rate: number, mostIdle = MOST_IDLE): CostEstimate {
  const costWith = (idleShare: number): Cost => ({
    perVisitNs: (1e9 * cores * (1 - idleShare)) / rate,
    idle: cores * idleShare,
  });
  return { ...costWith(0), most: costWith(0), least: costWith(mostIdle), isFlat: true, rate, peak: cores };
}

/** Undefined where no interval lies within the recording. */
export function costOf(use: CpuUse, visits: Arrivals, beganAtSeconds: number): CostEstimate | undefined {
  const { stepSeconds } = use;
  let [windowSeconds, points] = [stepSeconds, pointsOf(use, visits, beganAtSeconds, stepSeconds)];
  // A file of rates does not say over what time they were taken. A longer window needs clear evidence.
  const longer = [2 * stepSeconds, 4 * stepSeconds, ...USUAL_WINDOWS].filter((each) => each > 1.5 * stepSeconds);
  for (const seconds of use.isCounted ? [] : longer.sort((a, b) => a - b)) {
    const others = pointsOf(use, visits, beganAtSeconds, seconds);
    const isBetter = lineThrough(others).scatter < 0.8 * lineThrough(points).scatter;
    if (isBetter && others.length >= points.length / 3) [windowSeconds, points] = [seconds, others];
  }
  const [rate = 0, cores = 0] = [mean(points, (each) => each.rate), mean(points, (each) => each.cores)];
  if (rate === 0) return undefined;
  const peak = max(points, (each) => each.cores) ?? 0;
  const line = lineThrough(points);
  const error = line.error * Math.sqrt(windowSeconds / stepSeconds);
  if (!(error < LOOSEST * line.slope)) {
    const shown = 1 - ((line.slope - SPREAD * error) * rate) / cores;
    const mostIdle = shown < MOST_IDLE ? Math.max(0.1, shown) : MOST_IDLE;
    // Use that clearly does not follow the rate is mostly idle, and then the mean sets no bound on capacity.
    const isMostlyIdle = ((line.slope + SPREAD * error) * rate) / cores < 1 - MOST_IDLE;
    return { ...costOfMean(cores, rate, isMostlyIdle ? 1 : mostIdle), windowSeconds, peak };
  }
  const costWith = (slope: number): Cost => {
    const kept = Math.min(slope, line.cores / line.rate);
    return { perVisitNs: 1e9 * kept, idle: line.cores - kept * line.rate };
  };
  const [least, most] = [-1, 1].map((side) => costWith(line.slope + side * SPREAD * error));
  return { ...costWith(line.slope), least, most, isFlat: false, rate, windowSeconds, peak };
}

const HALF_HOUR = 1800;

/** The seconds by which a file's dates are ahead of the recording's clock, as time zones are. */
export function zoneShiftOf(use: CpuUse, visits: Arrivals, beganAtSeconds: number): number {
  const tried = range(-28, 29).map((halves) => {
    const points = pointsOf(use, visits, beganAtSeconds + halves * HALF_HOUR, use.stepSeconds);
    const { slope, error } = lineThrough(points);
    return { shift: halves * HALF_HOUR, count: points.length, clarity: slope / error || 0 };
  });
  const most = max(tried, ({ count }) => count) ?? 0;
  const whole = tried.filter(({ count }) => count > 0 && count >= 0.9 * most);
  const clearest = greatest(whole, ({ clarity }) => clarity);
  return clearest && (whole.length === 1 || clearest.clarity > 5) ? clearest.shift : 0;
}
