// The markers along the top of a line chart: faults, deploys, added replicas, and "never" for an event that did not happen.
import { group as groupBy } from 'd3-array';
import type { LineFigure, Mark } from '../figures/figure';
import { colorOf } from '../palette';
import type { Ticks } from './axes';
import type { Canvas } from './canvas';
import { lineColor, lineMarker, stateColor } from './pens';
import { marker, type Plot, rectangle, type Shape } from './shapes';

/** More shaded episodes than this would grey out the plot. */
const MAX_SHADES = 80;

const FAULTLESS: string = 'starting';

/** Any other episode is a bar. */
const SIGNS: Record<string, string | undefined> = {
  failure: 'M0 0H10L5 10Z',
  errors: 'M5 0L10 5L5 10L0 5Z',
  starting: 'M5 0L10 10H0Z',
};

export function markShapes(
  { kind, from, to, slot }: Mark,
  { marks, lines }: LineFigure,
  plot: Plot,
  ticks: Ticks,
  canvas: Canvas,
): Shape[] {
  const { fontSize: em, theme } = canvas;
  // A replica is marked where it is ready, and its start-up is no fault to shade.
  const isFault = FAULTLESS !== kind;
  const [left, right] = [from, to].map((x) => plot.at(x, ticks.max)[0]);
  if (!(right >= plot.x && left <= plot.x + plot.width)) return [];
  const width = Math.max(0.5, right - left);
  const simultaneous = marks.filter((other) => other.from === from && other.kind === kind);
  // A mark takes its run's colour only where some other run lacks it.
  const isShared = lines.every(({ group }) => simultaneous.some((mark) => mark.group === group));
  const fill = isShared ? stateColor(kind, theme) : colorOf(slot, theme);
  const outline = SIGNS[kind];
  const isLower = kind === 'deploy' && marks.some((other) => other.kind === 'slowdown');
  const sign = outline
    ? marker(outline, isFault ? left : right, plot.y + em * 0.3, em * 0.6, { fill })
    : rectangle(left, plot.y + (isLower ? em * 0.4 : 0), width, em * 0.25, { fill });
  const overlapping = marks.length <= MAX_SHADES && isFault ? simultaneous.length : 0;
  return overlapping > 0
    ? [rectangle(left, plot.y, width, plot.height, { fill: theme.mutedText, opacity: 0.12 / overlapping }), sign]
    : [sign];
}

/**
 * Draws a line's marker on the "never" tick wherever its event did not happen. Markers at the same x stand side by
 * side.
 */
export function neverShapes({ lines }: LineFigure, plot: Plot, ticks: Ticks, { fontSize: em, theme }: Canvas): Shape[] {
  const nevers = lines.flatMap((line) => line.x.filter((_, at) => line.never?.[at]).map((x) => ({ line, x })));
  return [...groupBy(nevers, ({ x }) => String(x)).values()].flatMap((together): Shape[] => {
    const [center] = plot.at(together[0].x, ticks.max);
    if (!(center >= plot.x && center <= plot.x + plot.width)) return [];
    return together.map(({ line }, index) => {
      const x = center + (index - (together.length - 1) / 2) * em * 0.75;
      return marker(lineMarker(line), x, plot.y, em * 0.65, { fill: lineColor(line, theme) });
    });
  });
}
