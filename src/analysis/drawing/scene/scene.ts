// A moment of a playback: its runs side by side or one above the other, and a key.
import type { EChartsCoreOption } from 'echarts/core';
import type { Rectangle } from '../../diagram/layout';
import type { StillFigure } from '../../figures/figure';
import { formatNumber } from '../../format';
import type { Frame, Scene } from '../../playback/types';
import { type Canvas, wrapped } from '../canvas';
import { frameOf } from '../frame';
import { fanMarks } from './fan';
import { graphMarks, LAYOUT_FONT_SIZE, scaleOf } from './graph';
import { graphicOf, type SceneMark } from './marks';
import { colorsOf, columnMarks, labelMark, moveMarks, type Pen, slotsOf } from './parts';

/** In font sizes. */
const FAN = { height: 19, leastWidth: 26 };
const GAP = 2;
const ROW = 1.35;

const FAULT_WORDS = {
  failure: 'down',
  reboot: 'rebooting',
  slowdown: 'slowed',
  errors: 'failing',
  starting: 'starting',
} as const;
const MOVE_WORDS = {
  first: 'sent',
  again: 'retried or passed on',
  completed: 'completed',
  failed: 'failed or wasted',
} as const;

interface Key {
  text: string;
  draw(box: Rectangle): SceneMark[];
}

/** Each sample is drawn by the code that draws the real thing. */
function keysOf(pen: Pen, { peaks, faults, moves, hasCores, hasCoreless }: Scene): Key[] {
  const unit =
    (state: Partial<Frame['units'][number]>): Key['draw'] =>
    (box) =>
      columnMarks(pen, { queue: box, cores: box }, { busy: 0, waiting: 0, ...state }, 1, false);
  const busy = [
    hasCores && 'busy cores',
    (peaks.batch > 0 || !hasCores) && `batch (full: ${formatNumber(peaks.batch, 0)})`,
  ];
  return [
    { text: busy.filter(Boolean).join(', or '), draw: unit({ busy: 1 }) },
    {
      text: `waiting (full height: ${formatNumber(slotsOf(peaks), 0)})`,
      draw: (box) => [{ kind: 'box', ...box, fill: colorsOf(pen.theme).waiting }],
    },
    ...faults.map((fault) => ({ text: FAULT_WORDS[fault], draw: unit({ fault }) })),
    ...(hasCoreless ? [{ text: 'absent, or unlimited cores', draw: unit({ busy: null }) }] : []),
    ...moves.map((kind): Key => ({
      text: MOVE_WORDS[kind],
      draw({ x, y, width, height }) {
        const middle = (): { x: number; y: number }[] => [{ x: x + width / 2, y: y + height / 2 }];
        return moveMarks(pen, [{ kind, from: { place: 0 }, to: { place: 0 }, progress: 0 }], middle, middle);
      },
    })),
  ];
}

/** The key's marks from a corner on, in as many rows as it needs. */
function keyOf(
  pen: Pen,
  scene: Scene,
  { x: left, y: top, width }: Omit<Rectangle, 'height'>,
): { marks: SceneMark[]; height: number } {
  const { fontSize: em, theme } = pen;
  const size = 0.9 * em;
  let [x, y] = [left, top + (ROW * em) / 2];
  const marks = keysOf(pen, scene).flatMap(({ text, draw }): SceneMark[] => {
    const needed = 1.2 * em + pen.textWidth(text, size);
    if (x > left && x + needed > left + width) [x, y] = [left, y + ROW * em];
    const start = x;
    x += needed + 1.2 * em;
    return [
      ...draw({ x: start, y: y - 0.4 * em, width: 0.8 * em, height: 0.8 * em }),
      { kind: 'text', x: start + 1.2 * em, y, text, size, color: theme.mutedText },
    ];
  });
  return { marks, height: y + (ROW * em) / 2 - top };
}

/** How the panels share a width. `heading` is the height above each one's drawing, and `body` what that would like. */
function gridOf(
  { panels }: Scene,
  width: number,
  em: number,
): { columns: number; cell: number; heading: number; body: number } {
  const half = (width - GAP * em) / 2;
  const fitsHalf = panels.every(
    ({ stage: { layout } }) => half >= (layout ? (0.85 * layout.width) / LAYOUT_FONT_SIZE : FAN.leastWidth) * em,
  );
  const [columns, cell] = panels.length > 1 && fitsHalf ? [2, half] : [1, width];
  const bodies = panels.map(({ stage: { layout } }) =>
    layout ? layout.height * scaleOf(layout, { width: cell, height: Infinity }, em) + em : FAN.height * em,
  );
  return { columns, cell, heading: ((cell < 42 * em ? 3 : 2) * ROW + 0.5) * em, body: Math.max(...bodies) };
}

/** The height at which a scene looks best. It can be drawn at any other. */
export function sceneHeight(scene: Scene, canvas: Canvas, width = canvas.width): number {
  const { columns, heading, body } = gridOf(scene, width, canvas.fontSize);
  const key = keyOf({ ...canvas, peaks: scene.peaks }, scene, { x: 0, y: 0, width });
  return Math.ceil((scene.panels.length / columns) * (heading + body) + key.height);
}

export function sceneMarks(scene: Scene, canvas: Canvas, area: Rectangle, flow?: number): SceneMark[] {
  const { fontSize: em, theme } = canvas;
  const pen = { ...canvas, peaks: scene.peaks, flow };
  const { columns, cell, heading } = gridOf(scene, area.width, em);
  const keyHeight = keyOf(pen, scene, area).height;
  const height = ((area.height - keyHeight) * columns) / scene.panels.length;
  const panels = scene.panels.flatMap(({ name, stage, frame }, index): SceneMark[] => {
    const [x, y] = [area.x + (index % columns) * (cell + GAP * em), area.y + Math.floor(index / columns) * height];
    const body = { x, y: y + heading, width: cell, height: height - heading };
    const rows = wrapped(frame.caption, cell, canvas, 0.95 * em, Math.floor(heading / (ROW * em)) - 1);
    return [
      labelMark(pen, { x, y: y + 0.5 * ROW * em }, name, cell, { isBold: true }),
      ...rows.map((text, row): SceneMark => ({
        kind: 'text',
        x,
        y: y + (row + 1.5) * ROW * em,
        text,
        size: 0.95 * em,
        color: theme.mutedText,
      })),
      ...(stage.layout ? graphMarks(pen, body, stage, stage.layout, frame) : fanMarks(pen, body, stage, frame)),
    ];
  });
  const { marks } = keyOf(pen, scene, { ...area, y: area.y + area.height - keyHeight });
  return [...panels, ...marks].filter((mark) => mark.kind !== 'box' || mark.height > 0);
}

/** An export is as tall as its scene needs. */
export function stillHeight(figure: StillFigure, canvas: Canvas): number {
  const { top, right, bottom, left } = frameOf(figure, canvas).margins;
  return top + bottom + sceneHeight(figure, canvas, canvas.width - left - right);
}

export function stillOption(figure: StillFigure, canvas: Canvas): EChartsCoreOption {
  const { graphic, margins } = frameOf(figure, canvas);
  const { top, right, bottom, left } = margins;
  const area = { x: left, y: top, width: canvas.width - left - right, height: canvas.height - top - bottom };
  return { graphic: [...graphic, ...sceneMarks(figure, canvas, area).map((mark) => graphicOf(mark, canvas))] };
}
