import { sum } from 'd3-array';

export interface Position {
  x: number;
  y: number;
}

/** Cubic Bézier segments: a start, and then two handles and an end for each. */
export type BezierCurve = Position[];

/** A curve through points that advance along one axis. It never overshoots, so each label lies on its own arrow. */
export function curveThrough(points: readonly Position[], along: 'x' | 'y'): BezierCurve {
  const across = along === 'x' ? 'y' : 'x';
  const slopes = points
    .slice(1)
    .map((point, index) => (point[across] - points[index][across]) / (point[along] - points[index][along]));
  const handle = (index: number, reach: number): Position => {
    const [before = slopes[0] / 2, after = slopes[slopes.length - 1] / 2] = [slopes[index - 1], slopes[index]];
    const slope = before * after > 0 ? (2 * before * after) / (before + after) : 0;
    return { ...points[index], [along]: points[index][along] + reach, [across]: points[index][across] + slope * reach };
  };
  const segments = points.slice(1).flatMap((point, index) => {
    const reach = (point[along] - points[index][along]) / 3;
    return [handle(index, reach), handle(index + 1, -reach), point];
  });
  return [points[0], ...segments];
}

export function svgPath(curve: BezierCurve): string {
  const [start, ...rest] = curve.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`);
  return `M${start}C${rest.join(' ')}`;
}

const STEPS = 16;

/** The curve as a line of short pieces. */
export function flattened(curve: BezierCurve): Position[] {
  return Array.from({ length: ((curve.length - 1) / 3) * STEPS + 1 }, (_, step) => {
    const segment = Math.max(0, Math.ceil(step / STEPS) - 1);
    const t = step / STEPS - segment;
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    const mixed = (axis: 'x' | 'y'): number =>
      sum(weights, (weight, index) => weight * curve[3 * segment + index][axis]);
    return { x: mixed('x'), y: mixed('y') };
  });
}

/** The point at a share of a line's length. */
export function pointAlong(line: readonly Position[], share: number): Position {
  const lengths = line.slice(1).map(({ x, y }, index) => Math.hypot(x - line[index].x, y - line[index].y));
  let left = share * sum(lengths);
  for (const [index, length] of lengths.entries()) {
    const [from, to] = [line[index], line[index + 1]];
    if (left < length)
      return { x: from.x + ((to.x - from.x) * left) / length, y: from.y + ((to.y - from.y) * left) / length };
    left -= length;
  }
  return line[line.length - 1];
}
