// Least squares with unknowns that cannot be negative.
import { range, sum } from 'd3-array';

const MOST_SWEEPS = 100_000;
const SETTLED = 1e-8;

function dot(one: readonly number[], other: readonly number[]): number {
  let total = 0;
  for (let at = 0; at < one.length; at++) total += one[at] * other[at];
  return total;
}

/**
 * The x ≥ 0 for which the sum of columns[k] × (x[k] − from[k]) is nearest to `target`, by coordinate descent. `damping`
 * holds it near `from`.
 */
export function nonNegativeSolution(columns: number[][], target: number[], from: number[], damping = 0): number[] {
  const products = columns.map((column) => columns.map((other) => dot(column, other)));
  const wanted = columns.map((column) => dot(column, target));
  const moves = from.map(() => 0);
  for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > SETTLED; sweep++) {
    moved = 0;
    for (let k = 0; k < moves.length; k++) {
      const [row, before] = [products[k], moves[k]];
      if (row[k] === 0) continue;
      const slope = wanted[k] - dot(row, moves) - damping * row[k] * moves[k];
      moves[k] = Math.max(-from[k], moves[k] + slope / (row[k] * (1 + damping)));
      moved += Math.abs(moves[k] - before);
    }
  }
  return from.map((value, k) => value + moves[k]);
}

const REWEIGHINGS = 12;

/** The x ≥ 0 with which the columns add up to about 1 in most rows. Rows that are far off count for little. */
export function robustSolution(columns: number[][], start: number[], scale: number): number[] {
  let x = start;
  for (let round = 0; round < REWEIGHINGS; round++) {
    const misses = columns[0].map((_, row) => 1 - sum(columns, (column, k) => column[row] * x[k]));
    // The scale narrows from round to round, so that the first guess does not decide which rows are far off.
    const weights = misses.map((miss) => 1 / Math.hypot(1, miss / Math.max(scale, 0.5 ** round)));
    const weighted = (values: number[]): number[] => values.map((value, row) => value * weights[row]);
    x = nonNegativeSolution(columns.map(weighted), weighted(misses), x, DAMPINGS[0]);
  }
  return x;
}

export interface Residual {
  /** As a share. */
  error: number;
  weight: number;
}

export interface Minimum {
  x: number[];
  /** The sum of the weighted squares of the errors, while those are small. */
  cost: number;
}

/** An error beyond about this counts in proportion, and not squared, so that no single one rules the fit. */
const SOFTENING = 0.05;
/** A simulation's figures are rough at a fine scale, so slopes are taken over these shares of an unknown, in turn. */
const PROBES = [-0.03, 0.15];
const SMALLEST_PROBED = 0.5;
const DAMPINGS = [0.00001, 0.001, 0.03, 1];
const WORTHWHILE = 0.95;

/** Levenberg and Marquardt's method, with a pseudo-Huber loss. Each unknown should be scaled to about 1. */
export function minimized(residualsAt: (x: number[]) => Residual[], start: number[], mostRounds: number): Minimum {
  const tried = (x: number[]): Minimum & { residuals: Residual[] } => {
    const residuals = residualsAt(x);
    const lossOf = ({ error, weight }: Residual): number =>
      2 * SOFTENING * weight ** 2 * (Math.hypot(error, SOFTENING) - SOFTENING);
    return { x, residuals, cost: sum(residuals, lossOf) };
  };
  let best = tried(start);
  for (let round = 0, stalls = 0; round < mostRounds && stalls < PROBES.length; round++) {
    const { x, residuals, cost } = best;
    const weights = residuals.map(({ error, weight }) => weight * Math.sqrt(SOFTENING / Math.hypot(error, SOFTENING)));
    const slopes = range(x.length).map((k) => {
      const wanted = PROBES[round % PROBES.length] * Math.max(SMALLEST_PROBED, x[k]);
      const by = x[k] + wanted < 0 ? -wanted : wanted;
      const probe = tried(x.with(k, x[k] + by));
      if (probe.cost < best.cost) best = probe;
      return probe.residuals.map(({ error }, at) => (weights[at] * (error - residuals[at].error)) / by);
    });
    const target = residuals.map(({ error }, at) => -weights[at] * error);
    for (const damping of DAMPINGS) {
      const next = tried(nonNegativeSolution(slopes, target, x, damping));
      if (next.cost < best.cost) best = next;
      if (next.cost < WORTHWHILE * cost) break;
    }
    stalls = best.cost < WORTHWHILE * cost ? 0 : stalls + 1;
  }
  return best;
}
