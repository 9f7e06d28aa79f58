// A figure reduced to a thumbnail: its lines, and nothing to read.
import { min, sum } from 'd3-array';
import { largest } from './format';
import type { Axis, LineFigure } from './figures/figure';

export const PICTURE = { width: 112, height: 68, margin: 6 } as const;
const MOST_LINES = 8;
const MOST_POINTS = 40;

export interface Picture {
  title: string;
  /** `path` is an SVG path. A line without a slot is a limit or a formula. */
  lines: { slot?: number; shade?: number; isBars: boolean; path: string }[];
}

/** From a value to its share of the axis. */
function scaleOf({ log, categories }: Axis, values: number[], startsAtZero: boolean): (value: number) => number {
  if (categories) return (value) => (value + 0.5) / categories.length;
  const placeOf = (value: number): number => (log ? Math.log(value) : value);
  const places = values.map(placeOf).filter(Number.isFinite);
  const least = startsAtZero && !log ? 0 : (min(places) ?? Infinity);
  const span = largest(places.map((place) => place - least)) || 1;
  return (value) => Math.max(0, (placeOf(value) - least) / span);
}

/** Means of neighbouring points, so that a dense series stays a line and not a smear. */
function thinned(points: number[][]): number[][] {
  const size = Math.ceil(points.length / MOST_POINTS);
  return Array.from({ length: Math.ceil(points.length / size) }, (_, at) => {
    const own = points.slice(at * size, (at + 1) * size);
    return [0, 1].map((side) => sum(own, (point) => point[side]) / own.length);
  });
}

export function pictureOf(figure: LineFigure): Picture {
  const { width, height, margin } = PICTURE;
  const lines = figure.lines.slice(0, MOST_LINES).map((line) => ({
    ...line,
    points: thinned(line.y.flatMap((y, at) => (y === null ? [] : [[line.x[at], y]]))),
  }));
  const all = lines.flatMap(({ points }) => points);
  const [xOf, yOf] = [figure.x, figure.y].map((axis, side) =>
    scaleOf(
      axis,
      all.map((point) => point[side]),
      side === 1,
    ),
  );
  const rounded = (value: number): number => Math.round(10 * value) / 10;
  const barWidth = (0.75 * (width - 2 * margin)) / (figure.x.categories?.length ?? 1) / lines.length;
  return {
    title: figure.title,
    lines: lines.map(({ slot, shade, look, points }, index) => {
      const places = points.map(([x, y]) => [
        margin + xOf(x) * (width - 2 * margin),
        height - margin - yOf(y) * (height - 2 * margin),
      ]);
      const steps = places.map(([x, y], at) =>
        look === 'bars'
          ? `M${rounded(x + (index - lines.length / 2) * barWidth)} ${height - margin}V${rounded(y - 0.5)}h${rounded(0.9 * barWidth)}V${height - margin}Z`
          : `${at === 0 ? 'M' : 'L'}${rounded(x)} ${rounded(y)}`,
      );
      return { ...(look !== 'theory' && { slot, shade }), isBars: look === 'bars', path: steps.join('') };
    }),
  };
}
