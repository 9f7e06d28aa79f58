import type { LineSeriesOption } from 'echarts/charts';
import type { EChartsCoreOption } from 'echarts/core';
import type { Line, LineFigure, Mark } from '../figures/figure';
import { colorOf, markerOf } from '../palette';
import { axisOption, extentOf, gridOf, tickCounts, type Ticks, ticksOf } from './axes';
import type { Canvas } from './canvas';
import { frameOf, legendOf } from './frame';
import { marker, type Plot, polygon, rectangle, segment, type Shape, shapeSeries } from './shapes';

/** In line widths. */
const DASHES = [[], [4, 2], [1, 1.6], [5, 1.5, 1, 1.5], [8, 3], [2.5, 3.5], [1, 3.5], [4, 1.5, 1, 1.5, 1, 1.5]];
const MARKERS_PER_CURVE = 7;

export function lineColor({ color, slot }: Line, canvas: Pick<Canvas, 'theme'>): string {
  return color ?? colorOf(slot, canvas.theme);
}

export function linesOption(figure: LineFigure & { spanned: Line[] }, canvas: Canvas): EChartsCoreOption {
  const { lines, spanned } = figure;
  const { graphic, margins } = frameOf(figure, canvas);
  const entries = lines
    .map(({ name, look, slot }, index) => ({
      id: String(index),
      name,
      icon: look === 'bars' ? `path://${markerOf(slot)}` : undefined,
    }))
    // One entry serves all the curves of one formula.
    .filter(
      ({ name }, index) =>
        lines[index].look !== 'theory' || lines.findLastIndex((line) => line.name === name) === index,
    );
  const legend = legendOf(entries, figure.legend ?? 'top', canvas, margins);
  const counts = tickCounts(margins, canvas);
  const xTicks = ticksOf(
    figure.x,
    extentOf(
      figure.x,
      spanned.flatMap(({ x }) => x),
    ),
    counts.x,
    true,
  );
  const yTicks = ticksOf(figure.y, heightsOf(figure), counts.y);
  return {
    graphic,
    legend,
    grid: gridOf(margins, canvas),
    xAxis: axisOption(figure.x, 'x', canvas, xTicks),
    yAxis: axisOption(figure.y, 'y', canvas, yTicks),
    series: [
      ...lines.map((line, index) => lineSeries(figure, line, index, canvas)),
      shapeSeries(1, (plot) => [
        ...figure.marks.flatMap((mark) => markShapes(mark, figure.marks.length, plot, yTicks, canvas)),
        ...lines.filter(({ look }) => look === 'curve').flatMap((line) => bandShapes(line, plot, yTicks, canvas)),
      ]),
      shapeSeries(4, (plot) => lines.flatMap((line) => pointShapes(figure, line, plot, yTicks, canvas))),
    ],
  };
}

function heightsOf({ y, spanned }: LineFigure & { spanned: Line[] }): [number, number] {
  const [least, most] = extentOf(
    y,
    spanned.flatMap((line) => line.y),
  );
  const [lowest, highest] = extentOf(
    y,
    spanned.flatMap((line) => [...line.y, ...(line.low ?? []), ...(line.high ?? [])]),
  );
  // An interval may reach where the quantity cannot: below 0, or above 100%.
  const top = y.unit === '%' && most <= 100.0001 ? Math.min(100, highest) : highest;
  if (y.log) return [Math.max(lowest, least / 2), top];
  return [least < 0 ? lowest : 0, top];
}

function lineSeries(figure: LineFigure, line: Line, index: number, canvas: Canvas): LineSeriesOption {
  const { fontSize: em, theme } = canvas;
  const color = line.look === 'theory' && !line.color ? theme.text : lineColor(line, canvas);
  const isDense = line.x.length > 100 && figure.x.perSecond !== undefined;
  const width = em * (line.look === 'theory' || isDense ? 0.1 : 0.14);
  const dash = DASHES[(line.look === 'theory' ? 1 : (line.dash ?? 0)) % DASHES.length].map(
    (length) => length * width * 1.3,
  );
  const isDrawable = (at: number): boolean => {
    const y = line.y[at] ?? null;
    return y !== null && (!figure.y.log || y > 0) && (!figure.x.log || line.x[at] > 0);
  };
  const marked = markedPoints(figure, line, index);
  const data = line.x.map((x, at) => {
    const value = [x, isDrawable(at) ? line.y[at] : null];
    if (line.look === 'points') return { value, itemStyle: line.doubtful?.[at] ? { color: theme.background } : {} };
    if (marked.has(at)) return value;
    // A value between two gaps has no line to show it.
    const isAlone = line.look === 'curve' && !isDrawable(at - 1) && !isDrawable(at + 1);
    return isAlone ? { value, symbolSize: em * 0.25 } : { value, symbol: 'none' };
  });
  return {
    type: 'line',
    name: String(index),
    silent: true,
    z: line.look === 'theory' ? 3 : line.look === 'points' ? 5 : 2,
    data: line.look === 'bars' ? [] : (data as LineSeriesOption['data']),
    symbol: line.look === 'theory' ? 'none' : `path://${markerOf(line.slot)}`,
    symbolSize: em * (line.look === 'points' ? 0.6 : 0.5),
    symbolKeepAspect: true,
    showAllSymbol: true,
    lineStyle: { color, width, type: dash.length > 0 ? dash : 'solid', join: 'round' },
    itemStyle: { color, borderColor: color, borderWidth: em * 0.09 },
  };
}

/** A few points spread evenly along the axis, staggered between lines so that their markers do not pile up. */
function markedPoints({ x: axis, lines }: LineFigure, { x, look }: Line, index: number): Set<number> {
  if (look !== 'curve' || lines.length > 24) return new Set();
  const places = axis.log ? x.map((value) => Math.log(Math.max(value, Number.MIN_VALUE))) : x;
  const [first, last] = [places[0], places[places.length - 1]];
  const offset = (index + 0.5) / lines.length;
  const targets = Array.from(
    { length: MARKERS_PER_CURVE },
    (_, step) => first + ((last - first) * (step + offset)) / MARKERS_PER_CURVE,
  );
  return new Set(targets.map((target) => places.findIndex((place) => place >= target)));
}

function bandShapes(line: Line, plot: Plot, ticks: Ticks, canvas: Canvas): Shape[] {
  const { x, low, high } = line;
  if (!low || !high) return [];
  const stretches: number[][] = [[]];
  x.forEach((_, at) =>
    low[at] === null || high[at] === null ? stretches.push([]) : stretches[stretches.length - 1].push(at),
  );
  const edge = (values: Line['y'], at: number): number[] => plot.at(x[at], Math.max(ticks.min, values[at] ?? 0));
  return stretches
    .filter((stretch) => stretch.length > 1)
    .map((stretch) => {
      const points = [...stretch.map((at) => edge(high, at)), ...stretch.toReversed().map((at) => edge(low, at))];
      return polygon(points, { fill: lineColor(line, canvas), opacity: 0.17 });
    });
}

/** Bars, and the error bars of bars and points. */
function pointShapes({ lines }: LineFigure, line: Line, plot: Plot, ticks: Ticks, canvas: Canvas): Shape[] {
  if (line.look !== 'points' && line.look !== 'bars') return [];
  const { fontSize: em, theme } = canvas;
  const color = lineColor(line, canvas);
  const isBar = line.look === 'bars';
  const barWidth = isBar ? Math.min(em * 4, (plot.step()[0] * 0.8) / lines.length) : em;
  const shift = isBar ? (lines.indexOf(line) - (lines.length - 1) / 2) * barWidth : 0;
  return line.x.flatMap((x, at): Shape[] => {
    const [value, low, high] = [line.y, line.low, line.high].map((values) => values?.[at] ?? null);
    if (value === null) return [];
    const yOf = (height: number): number => plot.at(x, Math.max(ticks.min, height))[1];
    const center = plot.at(x, ticks.max)[0] + shift;
    const shapes: Shape[] = [];
    if (isBar) {
      const fill = line.doubtful?.[at] ? theme.background : color;
      const [height, size] = [yOf(0) - yOf(value), Math.min(em * 0.6, barWidth * 0.55)];
      shapes.push(
        rectangle(center - barWidth * 0.43, yOf(value), barWidth * 0.86, height, {
          fill,
          stroke: color,
          lineWidth: em * 0.08,
        }),
      );
      // The marker tells bars apart in greyscale.
      const markerFill = fill === color ? theme.background : color;
      if (lines.length > 1 && height > 2 * size)
        shapes.push(marker(markerOf(line.slot), center, yOf(0) - size, size, { fill: markerFill }));
    }
    if (low === null || high === null) return shapes;
    const style = { stroke: isBar ? theme.text : color, lineWidth: em * 0.08 };
    const cap = Math.min(em * 0.28, barWidth * 0.3);
    const caps = [low, high].map((bound) => segment(center - cap, yOf(bound), center + cap, yOf(bound), style));
    return [...shapes, segment(center, yOf(low), center, yOf(high), style), ...caps];
  });
}

function markShapes({ kind, from, to, slot }: Mark, count: number, plot: Plot, ticks: Ticks, canvas: Canvas): Shape[] {
  const [left, right] = [from, to].map((x) => plot.at(x, ticks.max)[0]);
  if (!(right >= plot.x && left <= plot.x + plot.width)) return [];
  const size = canvas.fontSize * 0.6;
  const outline = kind === 'failure' ? 'M0 0H10L5 10Z' : 'M5 0L10 5L5 10L0 5Z';
  const shade = rectangle(left, plot.y, Math.max(0.5, right - left), plot.height, {
    fill: canvas.theme.mutedText,
    opacity: count > 8 ? 0.1 : 0.14 / Math.sqrt(count),
  });
  return [
    ...(count <= 80 ? [shade] : []),
    marker(outline, left, plot.y + size / 2, size, { fill: colorOf(slot, canvas.theme) }),
  ];
}
