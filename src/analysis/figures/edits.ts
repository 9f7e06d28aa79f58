// The edits of a figure: its title and axes, which describe that figure alone, and its lines' names and colours.
import type { AxisStyle, EditedFigure } from '../choices';
import type { Comparison, FigureStyle } from '../comparison';
import { chartNamed } from './charts';
import type { Axis, Line } from './figure';
import { agree, choicesOf, identityOf } from './identity';
import { conversion } from './lines';

export interface Edits {
  title?: string;
  x: AxisStyle;
  y: AxisStyle;
}

const EDITED = ['title', 'x', 'y'] as const;

function describes(figure: EditedFigure, what: keyof Edits, chart: string, view: Comparison): boolean {
  const ofAxis = what === 'title' ? undefined : chartNamed(chart).axisReads?.[what];
  return figure.chart === chart && agree(figure.of, identityOf(chart, view), ofAxis ?? choicesOf(chart));
}

/** The edits of the figure that a resolved view shows for this chart. */
export function editsOf(view: Comparison, chart: string): Edits {
  const latest = (what: keyof Edits): EditedFigure | undefined =>
    view.figures.findLast((figure) => figure[what] !== undefined && describes(figure, what, chart, view));
  return { title: latest('title')?.title, x: latest('x')?.x ?? {}, y: latest('y')?.y ?? {} };
}

/** The view's edited figures, without the edits that apply to the figure now shown for this chart. */
export function withoutEdits(view: Comparison, chart: string): EditedFigure[] {
  return view.figures
    .filter((figure) => !describes(figure, 'title', chart, view))
    .map((figure) => {
      const shared = EDITED.filter((what) => describes(figure, what, chart, view));
      return { ...figure, ...Object.fromEntries(shared.map((what) => [what, undefined])) };
    });
}

/** Even without changes, the figure then counts as edited, and so has its place in a report. */
export function withEdits(view: Comparison, chart: string, changes: Partial<Edits> = {}): EditedFigure[] {
  return [...withoutEdits(view, chart), { chart, of: identityOf(chart, view), ...editsOf(view, chart), ...changes }];
}

/** Moves line edits that were saved under an old key to the line's current key. */
export function withCurrentKeys(style: FigureStyle, formerKeys: Record<string, string>): FigureStyle {
  const series = Object.entries(style.series).map(([key, edits]) => [
    Object.hasOwn(formerKeys, key) ? formerKeys[key] : key,
    edits,
  ]);
  return { ...style, series: Object.fromEntries(series) as FigureStyle['series'] };
}

export function lineEditsOf(
  { series }: FigureStyle,
  { key, aliases = [] }: Pick<Line, 'key' | 'aliases'>,
): FigureStyle['series'][string] {
  const edited = [key, ...aliases].find((each) => Object.hasOwn(series, each));
  return edited === undefined ? {} : series[edited];
}

const UNIT_WORDS: Record<string, string | undefined> = {
  seconds: 's',
  sec: 's',
  milliseconds: 'ms',
  msec: 'ms',
  microseconds: 'µs',
  usec: 'µs',
  us: 'µs',
  μs: 'µs',
  nanoseconds: 'ns',
  minutes: 'min',
  hours: 'h',
};

/** The unit that an edited axis is drawn in: the one that its title names, else the one that it was edited in. */
export function unitOf(axis: Axis, { label = '', unit }: AxisStyle): string {
  // As in "Latency (ms)", "Latency [ms, log scale]", "Latency in ms" and "Latency / ms".
  const named = [...label.matchAll(/(?:[([,]| \/|\bin )\s*([\p{L}/]+)(?=\s*(?:[)\],;]|$))/gu)].map(([, word]) =>
    Object.hasOwn(UNIT_WORDS, word.toLowerCase()) ? UNIT_WORDS[word.toLowerCase()] : word,
  );
  return [...named.reverse(), unit].find((each) => each && conversion(axis.unit, each)) ?? axis.unit;
}

/** The edits with their range converted to the unit that the axis is drawn in, and with `unit` set to it. */
export function inDrawnUnit(axis: Axis, edits: AxisStyle): AxisStyle & { unit: string } {
  const unit = unitOf(axis, edits);
  const factor = conversion(edits.unit ?? unit, unit) ?? 1;
  const [min, max] = [edits.min, edits.max].map((bound) => bound && Number((bound * factor).toPrecision(12)));
  return { ...edits, min, max, unit };
}

/** Why a range cannot be drawn, if it cannot. `axis` is in the same unit. */
export function rangeProblem(axis: Axis, { min, max, log = axis.log }: AxisStyle): string | undefined {
  if (min === undefined && max === undefined) return undefined;
  if (log && [min, max].some((bound) => bound !== undefined && bound <= 0)) return 'A log scale must stay above 0.';
  const isReversed = (min ?? axis.min ?? 0) >= (max ?? axis.max ?? Infinity);
  return isReversed ? 'The range must end above its start.' : undefined;
}
