// Least squares with unknowns that cannot be negative.
import { range, sum } from 'd3-array';

const SWEEPS = 2000;

function dot(one: readonly number[], other: readonly number[]): number {
  return sum(one, (value, at) => value * other[at]);
}

/**
 * The x ≥ 0 for which the sum of columns[k] × (x[k] − from[k]) is nearest to `target`, by coordinate descent. `damping`
 * holds it near `from`.
 */
export function nonNegativeSolution(columns: number[][], target: number[], from: number[], damping = 0): number[] {
  const products = columns.map((column) => columns.map((other) => dot(column, other)));
  const wanted = columns.map((column) => dot(column, target));
  const moves = from.map(() => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [k, row] of products.entries()) {
      if (row[k] === 0) continue;
      const slope = wanted[k] - dot(row, moves) - damping * row[k] * moves[k];
      moves[k] = Math.max(-from[k], moves[k] + slope / (row[k] * (1 + damping)));
    }
  }
  return from.map((value, k) => value + moves[k]);
}

export interface Minimum {
  x: number[];
  /** The sum of the squared residuals. */
  cost: number;
}

/** A simulation's figures are rough at a fine scale, so slopes are taken over this share of an unknown. */
const PROBE = 0.03;
const SMALLEST_PROBED = 0.2;
const DAMPINGS = [0.0003, 0.01, 0.3, 5];
const WORTHWHILE = 0.97;

/** Levenberg and Marquardt's method. Each unknown should be scaled to about 1. */
export function minimized(residualsAt: (x: number[]) => number[], start: number[], mostRounds: number): Minimum {
  const tried = (x: number[]): Minimum & { residuals: number[] } => {
    const residuals = residualsAt(x);
    return { x, residuals, cost: dot(residuals, residuals) };
  };
  let best = tried(start);
  for (let round = 0; round < mostRounds && start.length > 0; round++) {
    const { x, residuals, cost } = best;
    const slopes = range(x.length).map((k) => {
      const by = PROBE * Math.max(SMALLEST_PROBED, x[k]) * (round % 2 === 1 && x[k] > SMALLEST_PROBED ? -1 : 1);
      const probe = tried(x.with(k, x[k] + by));
      if (probe.cost < best.cost) best = probe;
      return probe.residuals.map((residual, at) => (residual - residuals[at]) / by);
    });
    const target = residuals.map((residual) => -residual);
    for (const damping of DAMPINGS) {
      const next = tried(nonNegativeSolution(slopes, target, x, damping));
      if (next.cost < best.cost) best = next;
      if (next.cost < WORTHWHILE * cost) break;
    }
    if (best.cost > WORTHWHILE * cost) break;
  }
  return best;
}
