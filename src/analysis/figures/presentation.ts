// Applies a user's edits, the zoom and the side-by-side split to a figure. Cheap enough to run on every change.
import { type Comparison, type FigureStyle, styleOf } from '../comparison';
import type { Axis, Figure, Line, LineFigure } from './figure';

function styledAxis(axis: Axis, { label, min, max, log }: FigureStyle['x']): Axis {
  if (axis.categories) return { ...axis, title: label };
  return { ...axis, title: label, min: min ?? axis.min, max: max ?? axis.max, log: log ?? axis.log };
}

function zoomed(axis: Axis, window: Comparison['window']): Axis {
  const { perSecond } = axis;
  return window && perSecond ? { ...axis, min: window[0] * perSecond, max: window[1] * perSecond } : axis;
}

/** The part of a line between two bounds, with one more point at each end so that it reaches the edges. */
function cropped(line: Line, { min = -Infinity, max = Infinity }: Axis): Line {
  const first = Math.max(
    0,
    line.x.findLastIndex((x) => x <= min),
  );
  const last = line.x.findIndex((x) => x >= max);
  const crop = <Value>(values: Value[]): Value[] => values.slice(first, last < 0 ? undefined : last + 1);
  const { x, y, low, high, doubtful } = line;
  return {
    ...line,
    x: crop(x),
    y: crop(y),
    low: low && crop(low),
    high: high && crop(high),
    doubtful: doubtful && crop(doubtful),
  };
}

/** A figure whose axes span `spanned`, which in a side-by-side panel is more than it draws. */
export type Presented = Exclude<Figure, LineFigure> | (LineFigure & { spanned: Line[] });

/** With `only`, the panel of one group. */
export function present(figure: Figure, view: Comparison, chart: string, only?: string): Presented {
  const style = styleOf(view, chart);
  const common = { title: style.title ?? figure.title, note: style.showNote ? figure.note : '', legend: style.legend };
  if (figure.kind === 'sequence') return { ...figure, ...common };
  const x = styledAxis(zoomed(figure.x, view.window), style.x);
  const y = styledAxis(figure.y, style.y);
  if (figure.kind === 'cells') {
    const cells = figure.cells.filter(({ from, to }) => to >= (x.min ?? -Infinity) && from <= (x.max ?? Infinity));
    return { ...figure, ...common, x: { ...x, log: false }, y, cells };
  }
  const spanned = figure.lines.flatMap((line) => {
    const edits = Object.hasOwn(style.series, line.key) ? style.series[line.key] : {};
    return edits.hidden ? [] : [{ ...cropped(line, x), name: edits.name ?? line.name, color: edits.color }];
  });
  const isShown = ({ group }: { group?: string }): boolean => only === undefined || group === only;
  return { ...figure, ...common, x, y, spanned, lines: spanned.filter(isShown), marks: figure.marks.filter(isShown) };
}
