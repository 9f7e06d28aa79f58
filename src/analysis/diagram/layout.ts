import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import { type BezierCurve, curveThrough, type Position } from './curve';
import type { Diagram } from './diagram';

export interface Rectangle extends Position {
  width: number;
  height: number;
}

/** In pixels, with the boxes and arrows in the order of the diagram's. */
export interface DiagramLayout {
  width: number;
  height: number;
  boxes: Rectangle[];
  /** `label` is the middle of the label. */
  arrows: { curve: BezierCurve; label: Position }[];
}

const BOX = { height: 44, leastWidth: 88, mostWidth: 190 };
const LABEL = { width: 44, height: 14 };
/** A layout from the top down is kept if it is no wider than this. One from left to right suits a screen better. */
const COLUMN_WIDTH = 520;
const MOST_BOXES_IN_A_COLUMN = 16;

/** All that a layout depends on. Diagrams whose shapes are equal can share one. */
export interface DiagramShape {
  widths: number[];
  heights: number[];
  arrows: [from: number, to: number][];
}

export function shapeOf({ boxes, arrows }: Diagram): DiagramShape {
  const indexes = new Map(boxes.map(({ id }, index) => [id, index]));
  return {
    // Widths go in steps, so that typing a name seldom moves anything.
    widths: boxes.map(({ name, detail, isSource }) => {
      const needed = Math.max(7.4 * name.length + (isSource ? 28 : 18), 5.8 * detail.length + (isSource ? 28 : 58));
      return Math.min(BOX.mostWidth, Math.max(BOX.leastWidth, Math.ceil(needed / 12) * 12));
    }),
    heights: boxes.map(() => BOX.height),
    arrows: arrows.map(({ from, to }) => [indexes.get(from) as number, indexes.get(to) as number]),
  };
}

export function layOut(shape: DiagramShape): DiagramLayout {
  const column = shape.widths.length <= MOST_BOXES_IN_A_COLUMN ? layOutIn('TB', shape) : undefined;
  return column && column.width <= COLUMN_WIDTH ? column : layOutIn('LR', shape);
}

/** Room beside a box for its call to itself. */
const LOOP = 22;

/** From top to bottom, or from left to right. */
export function layOutIn(rankdir: 'TB' | 'LR', { widths, heights, arrows }: DiagramShape): DiagramLayout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const isColumn = rankdir === 'TB';
  graph.setGraph({
    rankdir,
    nodesep: 12,
    edgesep: isColumn ? 8 : 4,
    ranksep: isColumn ? 30 : 44,
    marginx: 4,
    marginy: 10,
  });
  const looped = new Set(arrows.flatMap(([from, to]) => (from === to ? from : [])));
  // A loop is drawn here, in a wider box, since the library's own are ragged.
  const marginOf = (box: number): number => (looped.has(box) ? LOOP + LABEL.width / 2 : 0);
  widths.forEach((width, box) => graph.setNode(String(box), { width: width + marginOf(box), height: heights[box] }));
  for (const [from, to] of arrows)
    if (from !== to) graph.setEdge(String(from), String(to), { ...LABEL, labelpos: 'c' });
  layout(graph);

  const boxes = widths.map((width, box) => {
    const { x = 0, y = 0 } = graph.node(String(box));
    return { x: x - (width + marginOf(box)) / 2, y: y - heights[box] / 2, width, height: heights[box] };
  });
  /** Where an arrow meets a box: on the side that faces `toward`, shifted along that side in its direction. */
  const portOf = ({ x, y, width, height }: Rectangle, toward: Position): Position => {
    const near = (start: number, length: number, target: number): number =>
      start + length / 2 + 0.35 * length * Math.tanh((target - start - length / 2) / length);
    return isColumn
      ? { x: near(x, width, toward.x), y: toward.y > y ? y + height : y }
      : { x: toward.x > x ? x + width : x, y: near(y, height, toward.y) };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes,
    arrows: arrows.map(([from, to]) => {
      if (from === to) {
        const { x, y, width, height } = boxes[from];
        const [right, top, bottom] = [x + width, y + 0.45 * height, y + 0.9 * height];
        const corners = [
          [right, top],
          [right + LOOP, top],
          [right + LOOP, bottom],
          [right, bottom],
        ];
        return {
          curve: corners.map(([x, y]) => ({ x, y })),
          label: { x: right + LOOP, y: top - 0.75 * LABEL.height },
        };
      }
      const { points = [], x = 0, y = 0 } = graph.edge(String(from), String(to));
      const between = points.slice(1, -1);
      const ends = [portOf(boxes[from], between[0]), portOf(boxes[to], between[between.length - 1])];
      return { curve: curveThrough([ends[0], ...between, ends[1]], isColumn ? 'y' : 'x'), label: { x, y } };
    }),
  };
}
