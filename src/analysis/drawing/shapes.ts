import type { CustomSeriesOption } from 'echarts/charts';
import type { CustomSeriesRenderItemReturn } from 'echarts/types/dist/shared';

export type Shape = NonNullable<CustomSeriesRenderItemReturn>;

export interface Plot {
  x: number;
  y: number;
  width: number;
  height: number;
  /** The pixel of a point. */
  at(x: number, y: number): number[];
  /** The width and height of one category. */
  step(): number[];
}

/** A series that draws whatever `draw` returns, cut to the plot unless `clip` is off. */
export function shapeSeries(z: number, draw: (plot: Plot) => Shape[], clip = true): CustomSeriesOption {
  return {
    type: 'custom',
    emphasis: { disabled: true },
    silent: true,
    clip,
    z,
    data: [[0, 0]],
    renderItem({ coordSys }, api) {
      const box = coordSys as unknown as Omit<Plot, 'at' | 'step'>;
      const children = draw({ ...box, at: (x, y) => api.coord([x, y]), step: () => api.size?.([1, 1]) as number[] });
      return { type: 'group', children } as Shape;
    },
  };
}

export function rectangle(x: number, y: number, width: number, height: number, style: object): Shape {
  return { type: 'rect', shape: { x, y, width, height }, style };
}

export function segment(x1: number, y1: number, x2: number, y2: number, style: object): Shape {
  return { type: 'line', shape: { x1, y1, x2, y2 }, style };
}

export function polygon(points: number[][], style: object): Shape {
  return { type: 'polygon', shape: { points }, style };
}

export function marker(pathData: string, x: number, y: number, size: number, style: object): Shape {
  const shape = { pathData, x: x - size / 2, y: y - size / 2, width: size, height: size };
  return { type: 'path', shape, style };
}
