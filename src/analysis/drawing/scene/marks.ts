// The drawing primitives of a playback scene. A page paints them on a canvas, and an export hands them to ECharts.
import type { GraphicComponentOption } from 'echarts/components';
import type { Position } from '../../diagram/curve';
import type { Rectangle } from '../../diagram/layout';
import type { Canvas } from '../canvas';
import { textAt } from '../frame';

interface Paint {
  fill?: string;
  stroke?: string;
  lineWidth?: number;
  opacity?: number;
  /** The lengths of a dash and a gap, and how far they have moved along the line. */
  dash?: [on: number, off: number, moved: number];
}

export type TextMark = Position & {
  kind: 'text';
  text: string;
  size: number;
  color: string;
  align?: 'center' | 'right';
  isBold?: boolean;
};

export type SceneMark =
  | (Paint & Rectangle & { kind: 'box'; radius?: number })
  | (Paint & Position & { kind: 'dot'; radius: number })
  | (Paint & { kind: 'line'; points: Position[] })
  | TextMark;

export function graphicOf(mark: SceneMark, canvas: Canvas): GraphicComponentOption {
  if (mark.kind === 'text') return textAt(canvas, mark.x, mark.y, mark.text, mark);
  const { fill = 'none', stroke, lineWidth, opacity = 1, dash } = mark;
  const common = { silent: true, style: { fill, stroke, lineWidth, opacity, lineDash: dash?.slice(0, 2) } };
  if (mark.kind === 'line')
    return { ...common, type: 'polyline', shape: { points: mark.points.map(({ x, y }) => [x, y]) } };
  if (mark.kind === 'dot') return { ...common, type: 'circle', shape: { cx: mark.x, cy: mark.y, r: mark.radius } };
  const { x, y, width, height, radius: r = 0 } = mark;
  return { ...common, type: 'rect', shape: { x, y, width, height, r } };
}
