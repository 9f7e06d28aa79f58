import type { EChartsCoreOption } from 'echarts/core';
import type { GraphicComponentOption } from 'echarts/components';
import type { CellFigure } from '../figures/figure';
import { formatNumber } from '../format';
import { axisTitle, extentOf, plotOption, tickCounts, tickLabel, type Ticks, ticksOf } from './axes';
import { type Canvas, FONT_FAMILY, type Margins } from './canvas';
import { AXIS_ROOM, frameOf, textAt } from './frame';
import { legendOf, legendShapes } from './legend';
import { stateColor } from './pens';
import { type Plot, rectangle, type Shape, shapeSeries } from './shapes';

/** Five stops of viridis, whose lightness rises evenly, so that it reads in greyscale too. */
const RAMP = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

function rampColor(share: number): string {
  const place = Math.min(1, Math.max(0, share)) * (RAMP.length - 1);
  const stop = Math.min(RAMP.length - 2, Math.floor(place));
  return `rgb(${RAMP[stop].map((low, channel) => Math.round(low + (RAMP[stop + 1][channel] - low) * (place - stop))).join(',')})`;
}

function shareOn({ min, max }: Ticks, isLog: boolean | undefined, value: number): number {
  return isLog ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
}

export function cellsOption(figure: CellFigure, canvas: Canvas): EChartsCoreOption {
  const { states, cells, value } = figure;
  const { graphic, margins } = frameOf(figure, canvas);
  const legend = legendOf(figure, canvas, margins);
  const counts = tickCounts(margins, canvas);
  const scale = ticksOf(value, extentOf(value, [cells.map((cell) => (cell.isNever ? null : cell.value))]), counts.y);
  if (!states && figure.legend !== 'none') graphic.push(...colorBar(figure, scale, canvas, margins));
  return {
    graphic,
    ...plotOption(figure, { x: ticksOf(figure.x, [0, 1], counts.x) }, margins, canvas),
    series: [
      shapeSeries(2, (plot) => cellShapes(figure, scale, plot, canvas)),
      shapeSeries(10, () => legendShapes(legend, figure, canvas), false),
    ],
  };
}

function cellShapes({ cells, states, x, value: axis }: CellFigure, scale: Ticks, plot: Plot, canvas: Canvas): Shape[] {
  const [columnWidth, rowHeight] = plot.step();
  const fontSize = canvas.fontSize * 0.9;
  const labelOf = ({ value, isDoubtful }: CellFigure['cells'][number]): string =>
    formatNumber(value) + (isDoubtful ? ' †' : '');
  const hasLabels =
    x.categories &&
    rowHeight > fontSize * 1.3 &&
    cells.every((cell) => canvas.textWidth(labelOf(cell), fontSize) < columnWidth * 0.92);
  return cells.flatMap(({ from, to, row, value, isNever, isDoubtful }, index): Shape[] => {
    const [center, middle] = plot.at((from + to) / 2, row);
    const width = x.categories ? columnWidth : plot.at(to, row)[0] - plot.at(from, row)[0];
    if (states) {
      // An episode too short for a pixel must still be seen.
      const drawn = Math.max(width, canvas.fontSize * 0.1);
      return [
        rectangle(center - width / 2, middle - rowHeight * 0.35, drawn, rowHeight * 0.7, {
          fill: stateColor(states[value], canvas.theme),
        }),
      ];
    }
    const share = shareOn(scale, axis.log, value);
    // Cells overlap a little, or viewers draw hairlines between them.
    const cell = rectangle(center - width / 2, middle - rowHeight / 2, width + 0.6, rowHeight + 0.6, {
      fill: isNever ? canvas.theme.grid : rampColor(share),
    });
    if (!hasLabels && !isNever && !isDoubtful) return [cell];
    const ink = share > 0.55 ? '#000' : '#fff';
    const font = { fontSize, fontFamily: FONT_FAMILY };
    const style = {
      text: isNever ? 'never' : hasLabels ? labelOf(cells[index]) : '†',
      x: center,
      y: middle,
      fill: isNever ? canvas.theme.text : ink,
      ...font,
    };
    return [cell, { type: 'text', z2: 1, style: { ...style, align: 'center', verticalAlign: 'middle' } }];
  });
}

/** The colour scale, on the right. Takes its room out of `margins`. */
function colorBar({ value }: CellFigure, scale: Ticks, canvas: Canvas, margins: Margins): GraphicComponentOption[] {
  const { fontSize: em, theme } = canvas;
  const labels = scale.values.map((tick) => tickLabel(tick, scale));
  const titleX = canvas.width - margins.right - em * 0.6;
  margins.right += Math.max(...labels.map((label) => canvas.textWidth(label, em))) + em * 2.7;
  const [left, top] = [canvas.width - margins.right, margins.top + em * AXIS_ROOM.top];
  const height = canvas.height - margins.bottom - em * AXIS_ROOM.bottom - top;
  const colorStops = RAMP.map((_, stop) => ({
    offset: stop / (RAMP.length - 1),
    color: rampColor(stop / (RAMP.length - 1)),
  }));
  return [
    {
      type: 'rect',
      silent: true,
      shape: { x: left, y: top, width: em * 0.8, height },
      style: { fill: { type: 'linear', x: 0, y: 1, x2: 0, y2: 0, colorStops } },
    },
    ...scale.values.map((tick, index) =>
      textAt(canvas, left + em * 1.15, top + height * (1 - shareOn(scale, value.log, tick)), labels[index], {
        color: theme.mutedText,
      }),
    ),
    { ...textAt(canvas, titleX, top + height / 2, axisTitle(value), { align: 'center' }), rotation: Math.PI / 2 },
  ] as GraphicComponentOption[];
}
