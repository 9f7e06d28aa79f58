import { FONT_FAMILY } from '../../analysis/drawing/canvas';
import type { SceneMark } from '../../analysis/drawing/scene/marks';

/** Draws marks in place of what a canvas had. `width` and `height` are in CSS pixels. */
export function paint(element: HTMLCanvasElement, width: number, height: number, marks: readonly SceneMark[]): void {
  const size = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (element.width !== size[0] || element.height !== size[1]) [element.width, element.height] = size;
  const context = element.getContext('2d') as CanvasRenderingContext2D;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.textBaseline = 'middle';
  for (const mark of marks) {
    if (mark.kind === 'text') {
      context.globalAlpha = 1;
      context.font = `${mark.isBold ? 600 : 400} ${mark.size}px ${FONT_FAMILY}`;
      context.textAlign = mark.align ?? 'left';
      context.fillStyle = mark.color;
      context.fillText(mark.text, mark.x, mark.y);
      continue;
    }
    context.globalAlpha = mark.opacity ?? 1;
    context.beginPath();
    if (mark.kind === 'box') context.roundRect(mark.x, mark.y, mark.width, mark.height, mark.radius);
    else if (mark.kind === 'dot') context.arc(mark.x, mark.y, mark.radius, 0, 2 * Math.PI);
    else for (const { x, y } of mark.points) context.lineTo(x, y);
    if (mark.fill) {
      context.fillStyle = mark.fill;
      context.fill();
    }
    if (mark.stroke) {
      context.strokeStyle = mark.stroke;
      context.lineWidth = mark.lineWidth ?? 1;
      context.setLineDash(mark.dash?.slice(0, 2) ?? []);
      context.lineDashOffset = -(mark.dash?.[2] ?? 0);
      context.stroke();
    }
  }
}
