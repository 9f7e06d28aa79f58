import { CustomChart, LineChart } from 'echarts/charts';
import { GraphicComponent, GridComponent, LegendPlainComponent } from 'echarts/components';
import { type EChartsCoreOption, use } from 'echarts/core';
import type { FigureStyle } from '../comparison';
import type { Presented } from '../figures/presentation';
import { LIGHT } from '../palette';
import { type Canvas, FONT_FAMILY, SIZES } from './canvas';
import { cellsOption } from './cells';
import { linesOption } from './lines';
import { sequenceHeight, sequenceOption } from './sequence';

use([CustomChart, LineChart, GraphicComponent, GridComponent, LegendPlainComponent]);

/** The ECharts option that draws a figure, on the screen and in every export. */
export function chartOption(figure: Presented, canvas: Canvas): EChartsCoreOption {
  const common = { animation: false, backgroundColor: canvas.theme.background, textStyle: { fontFamily: FONT_FAMILY } };
  switch (figure.kind) {
    case 'lines':
      return { ...common, ...linesOption(figure, canvas) };
    case 'cells':
      return { ...common, ...cellsOption(figure, canvas) };
    case 'sequence':
      return { ...common, ...sequenceOption(figure, canvas) };
  }
}

/** The page of an export, which is always light. A sequence diagram is as tall as it needs. */
export function exportCanvas(figure: Presented, size: FigureStyle['size'], textWidth: Canvas['textWidth']): Canvas {
  const { width, height, fontSize } = SIZES[size];
  const canvas: Canvas = { width, height, fontSize, theme: LIGHT, textWidth };
  return figure.kind === 'sequence' ? { ...canvas, height: Math.ceil(sequenceHeight(figure, canvas)) } : canvas;
}
