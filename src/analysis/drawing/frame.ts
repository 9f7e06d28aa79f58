// What surrounds a plot: title, note and legend.
import type { GraphicComponentOption, LegendComponentOption } from 'echarts/components';
import type { LegendPlace } from '../comparison';
import { type Canvas, FONT_FAMILY, type Margins, truncated, wrapped } from './canvas';

interface TextStyle {
  size?: number;
  color?: string;
  align?: 'left' | 'center' | 'right';
  isBold?: boolean;
  /** Hides whatever lies behind the text. */
  background?: string;
}

/** One row of text, centred on `y`. */
export function textAt(
  canvas: Canvas,
  x: number,
  y: number,
  text: string,
  style: TextStyle = {},
): GraphicComponentOption {
  const { size = canvas.fontSize, color = canvas.theme.text, align = 'left', isBold, background } = style;
  const font = { fontFamily: FONT_FAMILY, fontSize: size, fontWeight: isBold ? 600 : 400 };
  return {
    type: 'text',
    x,
    y,
    z: 20,
    silent: true,
    style: { text, fill: color, align, verticalAlign: 'middle', backgroundColor: background, ...font },
  };
}

export function frameOf(
  figure: { title: string; note: string },
  canvas: Canvas,
): { graphic: GraphicComponentOption[]; margins: Margins } {
  const { fontSize: em, width, height, theme } = canvas;
  const pad = em * 0.5;
  const [titleSize, noteSize] = [em * 1.15, em * 0.87];
  // The title is bold, and so a little wider than it is measured.
  const title = canvas.isBare ? [] : wrapped(figure.title, (width - 2 * pad) / 1.04, canvas, titleSize).slice(0, 3);
  const note = canvas.isBare ? [] : wrapped(figure.note, width - 2 * pad, canvas, noteSize);
  const noteHeight = note.length * noteSize * 1.3;
  return {
    graphic: [
      ...title.map((row, index) =>
        textAt(canvas, pad, pad + (index + 0.5) * titleSize * 1.3, row, { size: titleSize, isBold: true }),
      ),
      ...note.map((row, index) =>
        textAt(canvas, pad, height - pad - noteHeight + (index + 0.5) * noteSize * 1.3, row, {
          size: noteSize,
          color: theme.mutedText,
        }),
      ),
    ],
    margins: {
      top: pad + title.length * titleSize * 1.3 + (title.length > 0 ? em * 0.3 : 0),
      right: pad,
      bottom: pad + noteHeight + (note.length > 0 ? em * 0.3 : 0),
      left: pad,
    },
  };
}

export interface LegendEntry {
  /** The name of the ECharts series. */
  id: string;
  name: string;
  icon?: string;
}

/** The space between the plot and its margins that tick labels and axis titles take, in font sizes. */
export const AXIS_ROOM = { left: 4.3, bottom: 3.2, top: 0.9, right: 1 };

/** In font sizes. */
const LEGEND = { lineIcon: 2, gap: 0.9, row: 1.35 };
const MOST_ROWS_ADDED = 3;

function entryWidths(names: readonly string[], iconWidth: number, canvas: Canvas): number[] {
  return names.map((name) => iconWidth + 5 + canvas.textWidth(name, canvas.fontSize));
}

/** The entries of each row. They are broken here rather than by ECharts, which would not say how many it made. */
function rowsOf(widths: readonly number[], room: number, gap: number): number[][] {
  const rows: number[][] = [];
  let used = Infinity;
  widths.forEach((itemWidth, index) => {
    if (used + itemWidth > room) {
      rows.push([]);
      used = 0;
    }
    used += itemWidth + gap;
    rows[rows.length - 1].push(index);
  });
  return rows;
}

/** How much taller a chart must be, so that a legend of several rows takes nothing from its plot. */
export function legendGrowth(names: readonly string[], canvas: Canvas): number {
  const { fontSize: em, width } = canvas;
  const widths = entryWidths(names, em * LEGEND.lineIcon, canvas);
  const added = rowsOf(widths, width - em, em * LEGEND.gap).length - 1;
  return Math.round(Math.max(0, Math.min(MOST_ROWS_ADDED, added)) * em * LEGEND.row);
}

/** Places the legend, and takes its room out of `margins`. Entries that would crowd out the plot are only counted. */
export function legendOf(
  entries: LegendEntry[],
  place: LegendPlace,
  canvas: Canvas,
  margins: Margins,
): LegendComponentOption[] {
  if (place === 'none' || entries.length === 0) return [];
  const { fontSize: em, theme, width, height } = canvas;
  const isColumn = place !== 'top' && place !== 'bottom';
  const [iconWidth, gap] = [em * (entries.every(({ icon }) => icon) ? 0.8 : LEGEND.lineIcon), em * LEGEND.gap];
  const room = (width - margins.left - margins.right) * (isColumn ? 0.45 : 1);
  const names = entries.map(({ name }) => truncated(name, room - iconWidth - em * 2, canvas));
  const widths = entryWidths(names, iconWidth, canvas);

  const rowHeight = em * LEGEND.row;
  const maxRows = Math.max(
    1,
    Math.floor(((height - margins.top - margins.bottom) * (isColumn ? 0.75 : 0.36)) / rowHeight),
  );
  const shown = rowsOf(widths, isColumn ? 0 : room, gap).slice(0, maxRows);
  const left = entries.length - shown.flat().length;
  const counter = left > 0 ? shown.flat().length - 1 : -1;
  if (left > 0) names[counter] = `and ${left + 1} more`;

  const boxWidth = Math.max(...shown.flat().map((index) => widths[index]));
  const legendHeight = shown.length * rowHeight;
  const insideTop = margins.top + em * (AXIS_ROOM.top + 0.4);
  const [x, y] = {
    top: [margins.left, margins.top],
    bottom: [margins.left, height - margins.bottom - legendHeight + em * 0.3],
    right: [width - margins.right - boxWidth, insideTop],
    'inside left': [margins.left + em * (AXIS_ROOM.left + 0.6), insideTop],
    'inside right': [width - margins.right - em * (AXIS_ROOM.right + 0.4) - boxWidth, insideTop],
  }[place];
  if (place === 'right') margins.right += boxWidth;
  if (place === 'top' || place === 'bottom') margins[place] += legendHeight;

  const labels = new Map(entries.map(({ id }, index) => [id, names[index]]));
  return shown.map((row, index) => ({
    left: x,
    top: y + index * rowHeight,
    data: row.map((entry) => ({ name: entries[entry].id, icon: entry === counter ? 'none' : entries[entry].icon })),
    formatter: (id: string) => labels.get(id) ?? '',
    selectedMode: false,
    padding: 0,
    width: 10 * width,
    itemGap: gap,
    itemWidth: iconWidth,
    itemHeight: em * 0.8,
    backgroundColor: place.startsWith('inside') ? theme.background : undefined,
    textStyle: { color: theme.text, fontSize: em, fontFamily: FONT_FAMILY },
  }));
}
