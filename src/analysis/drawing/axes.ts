import { max } from 'd3-array';
import type { GridComponentOption } from 'echarts/components';
import type { XAXisOption, YAXisOption } from 'echarts/types/dist/shared';
import type { Axis } from '../figures/figure';
import { withUnit } from '../format';
import { type Canvas, FONT_FAMILY, type Margins, truncated, wrapped } from './canvas';
import { AXIS_ROOM } from './frame';

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** In font sizes. */
const TITLE_ROW = 1.2;
const MAX_TITLE_ROWS = 4;
const STACKED_LEFT = 7.2;

const STANDARD = new Intl.NumberFormat('en', { maximumSignificantDigits: 8 });
const COMPACT = new Intl.NumberFormat('en', { maximumSignificantDigits: 8, notation: 'compact' });

export function axisTitle(axis: Axis): string {
  return axis.title ?? withUnit(axis.label, axis);
}

/** The labels of an axis are all short, as 50K is, or none is. */
export function tickLabel(value: number, { min, max, asPowers, topLabel }: Ticks): string {
  if (topLabel && Math.abs(value / max - 1) < 1e-9) return topLabel;
  const rounded = Number(value.toPrecision(10));
  if (asPowers && rounded !== 1) {
    const exponent = Math.round(Math.log10(rounded));
    return `10${exponent < 0 ? '⁻' : ''}${String(Math.abs(exponent)).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
  }
  return (Math.max(-min, max) >= 1e5 ? COMPACT : STANDARD).format(rounded).replace('-', '−');
}

/** The least and most of the values that the axis can show. */
export function extentOf(axis: Axis, rows: readonly (number | null)[][]): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (const values of rows) {
    for (const value of values) {
      if (value === null || (axis.log && value <= 0)) continue;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  return least > most ? [axis.log ? 1 : 0, axis.log ? 10 : 1] : [least, most];
}

export interface Ticks {
  min: number;
  max: number;
  values: number[];
  asPowers?: boolean;
  /** A label that replaces the number at `max`. */
  topLabel?: string;
}

/** About `count` round ticks. A bound that the axis does not fix is rounded outward, unless the scale `isTight`. */
export function ticksOf(axis: Axis, [least, most]: [number, number], count: number, isTight = false): Ticks {
  const fixedMin = axis.log && (axis.min ?? 0) <= 0 ? undefined : axis.min;
  const from = fixedMin ?? least;
  const fixedMax = axis.max !== undefined && axis.max > from ? axis.max : undefined;
  const to = fixedMax ?? (most > from ? most : from + (Math.abs(from) || 1));
  const isLog = axis.log && to / from > 3;
  const candidates = isLog ? logSteps(from, to, count) : linearSteps(from, to, count);
  const margin = (sign: number, at: number): number =>
    axis.log ? at * (to / from) ** (sign * 0.03) : at + sign * 0.03 * (to - from);
  const below =
    candidates.findLast((value) => value <= from * (1 + 1e-9 * Math.sign(from)) && (!axis.log || value > 0)) ?? from;
  const above = candidates.find((value) => value >= to * (1 - 1e-9 * Math.sign(to))) ?? to;
  const min = fixedMin ?? (isTight ? margin(-1, from) : below);
  const max = fixedMax ?? (isTight ? margin(1, to) : above);
  const values = candidates.filter((value) => value >= min && value <= max);
  const areDecades = values.every((value) => Number.isInteger(Number(Math.log10(value).toFixed(9))));
  return { min, max, values, asPowers: axis.log && areDecades && (min < 1e-3 || max > 1e5) };
}

function linearSteps(from: number, to: number, count: number): number[] {
  const rough = (to - from) / count;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 2.5, 5].find((multiple) => multiple * decade >= rough * 0.85) ?? 10);
  const first = Math.floor(from / step);
  return Array.from({ length: Math.ceil(to / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

function logSteps(from: number, to: number, count: number): number[] {
  const [first, last] = [Math.floor(Math.log10(from)), Math.ceil(Math.log10(to))];
  const decades = Math.log10(to / from);
  const multiples = decades * 3 <= count * 1.5 ? [1, 2, 5] : [1];
  const stride = Math.max(1, Math.ceil(decades / (count * 1.5)));
  const exponents = Array.from(
    { length: Math.ceil((last - first) / stride) + 1 },
    (_, index) => last - index * stride,
  ).reverse();
  return exponents.flatMap((exponent) => multiples.map((multiple) => Number(`${multiple}e${exponent}`)));
}

/** The share of the canvas's width that category names may take before they are slanted. */
const UPRIGHT_SHARE = 0.72;

/** An ECharts axis. One with categories needs no ticks. */
function axisOption(
  axis: Axis,
  side: 'x' | 'y',
  title: string[],
  canvas: Canvas,
  ticks?: Ticks,
): XAXisOption & YAXisOption {
  const { fontSize: em, theme } = canvas;
  const font = { fontSize: em, fontFamily: FONT_FAMILY };
  const thin = { width: em / 14, color: theme.axis };
  const common = {
    name: title.join('\n'),
    nameLocation: 'middle',
    nameGap: em * (side === 'x' ? 1.9 : 3.1),
    nameTextStyle: { ...font, color: theme.text, lineHeight: title.length > 1 ? em * TITLE_ROW : undefined },
    axisLine: { show: true, onZero: false, lineStyle: thin },
  };
  const axisLabel = { ...font, color: theme.mutedText, margin: em * 0.55, hideOverlap: true };
  const axisTick = { show: true, length: em * 0.3, lineStyle: thin };

  if (axis.categories || !ticks) {
    const { categories = [] } = axis;
    // A few names along the bottom each have their share of the width.
    const share = side === 'x' ? (canvas.width * UPRIGHT_SHARE) / categories.length - em : 0;
    const room = Math.max(share, Math.min(em * 13, canvas.width * 0.3));
    const data = categories.map((name) => truncated(name, room, canvas));
    const widest = max(data, (name) => canvas.textWidth(name, em)) ?? 0;
    const isCrowded = side === 'x' && (widest + em * 0.6) * data.length > canvas.width * UPRIGHT_SHARE;
    const fitsAll =
      side === 'x' ? data.length * em * 1.5 < canvas.width * 0.75 : data.length * em < canvas.height * 0.65;
    const labels = { ...axisLabel, rotate: isCrowded ? 45 : 0, hideOverlap: !fitsAll, interval: fitsAll ? 0 : 'auto' };
    return {
      ...common,
      type: 'category',
      data,
      inverse: side === 'y',
      axisLabel: labels,
      axisTick: { show: false },
    } as XAXisOption & YAXisOption;
  }
  const customValues = ticks.values;
  return {
    ...common,
    type: axis.log ? 'log' : 'value',
    min: ticks.min,
    max: ticks.max,
    axisTick: { ...axisTick, customValues },
    axisLabel: { ...axisLabel, customValues, formatter: (value: number) => tickLabel(value, ticks) },
    splitLine: { show: side === 'y' || !axis.perSecond, lineStyle: { width: em / 14, color: theme.grid } },
  } as XAXisOption & YAXisOption;
}

/** The plot and its axes, whose titles are wrapped to its sides. ECharts takes more room where long labels need it. */
export function plotOption(
  { x, y }: Record<'x' | 'y', Axis>,
  ticks: Partial<Record<'x' | 'y', Ticks>>,
  margins: Margins,
  canvas: Canvas,
): { grid: GridComponentOption; xAxis: XAXisOption; yAxis: YAXisOption } {
  const { fontSize: em, width, height } = canvas;
  const rowsOf = (axis: Axis, length: number): string[] => wrapped(axisTitle(axis), length, canvas, em, MAX_TITLE_ROWS);
  const added = (rows: string[]): number => Math.max(0, rows.length - 1) * em * TITLE_ROW;
  const [top, right] = [margins.top + em * AXIS_ROOM.top, margins.right + em * AXIS_ROOM.right];
  const xTitle = rowsOf(x, width - right - margins.left - em * (AXIS_ROOM.left + 2 * TITLE_ROW));
  const bottom = margins.bottom + em * AXIS_ROOM.bottom + added(xTitle);
  // A title may reach a little beyond the ends of its axis. Slanted names of categories shorten the axis.
  const yTitle = rowsOf(y, (height - top - bottom + em * 2 * AXIS_ROOM.top) * (x.categories ? 0.85 : 1));
  const left = margins.left + em * AXIS_ROOM.left + added(yTitle);
  // On a screen, charts over time stand above each other, and each leaves the room that the longest labels need.
  const isStacked = canvas.isBare && x.perSecond !== undefined;
  return {
    grid: { top, right, bottom, left: isStacked ? Math.max(left, em * STACKED_LEFT) : left, outerBounds: margins },
    xAxis: axisOption(x, 'x', xTitle, canvas, ticks.x),
    yAxis: axisOption(y, 'y', yTitle, canvas, ticks.y),
  };
}

/** How many ticks suit each axis of a plot within these margins. */
export function tickCounts(margins: Margins, { width, height, fontSize: em }: Canvas): { x: number; y: number } {
  return {
    x: Math.min(10, Math.max(3, (width - margins.left - margins.right) / (em * 6.5))),
    y: Math.min(7, Math.max(3, (height - margins.top - margins.bottom) / (em * 3.6))),
  };
}
