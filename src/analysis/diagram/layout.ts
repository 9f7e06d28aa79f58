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
const GAP = 12;
const LABEL = { width: 44, height: 14 };
/** A layout from the top down is kept if it is no wider than this. One from left to right suits a screen better. */
const COLUMN_WIDTH = 520;
const MOST_BOXES_IN_A_COLUMN = 16;

/** All that a layout depends on. Diagrams whose shapes are equal can share one. */
export interface DiagramShape {
  widths: number[];
  heights: number[];
  arrows: [from: number, to: number][];
  /** How many of the last boxes stand below the others. */
  apart?: number;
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
    apart: boxes.filter(({ isApart }) => isApart).length,
  };
}

export function layOut({ widths, heights, arrows, apart = 0 }: DiagramShape): DiagramLayout {
  const count = widths.length - apart;
  const joined = { widths: widths.slice(0, count), heights, arrows };
  const column = count <= MOST_BOXES_IN_A_COLUMN ? layOutIn('TB', joined) : undefined;
  const above = column && column.width <= COLUMN_WIDTH ? column : layOutIn('LR', joined);
  return apart > 0 ? withRowsBelow(above, widths.slice(count)) : above;
}

/** Adds boxes of these widths in centred rows, which are no wider than the layout, unless one box is. */
function withRowsBelow(above: DiagramLayout, widths: number[]): DiagramLayout {
  const width = Math.max(above.width, ...widths.map((each) => each + GAP));
  const widthOf = (row: number[]): number => row.reduce((total, each) => total + each + GAP, 0);
  const rows: number[][] = [];
  for (const each of widths) {
    const row = rows.at(-1);
    if (row && widthOf([...row, each]) <= width) row.push(each);
    else rows.push([each]);
  }
  const topOf = (row: number): number => above.height + GAP + row * (BOX.height + GAP);
  const below = rows.flatMap((row, index) =>
    row.map((each, at) => ({
      x: (width - widthOf(row) + GAP) / 2 + widthOf(row.slice(0, at)),
      y: topOf(index),
      width: each,
      height: BOX.height,
    })),
  );
  const centred = <Point extends Position>(point: Point): Point => ({
    ...point,
    x: point.x + (width - above.width) / 2,
  });
  return {
    width,
    height: topOf(rows.length),
    boxes: [...above.boxes.map(centred), ...below],
    arrows: above.arrows.map(({ curve, label }) => ({ curve: curve.map(centred), label: centred(label) })),
  };
}

/** Room beside a box for its call to itself. */
const LOOP = 22;

/** From top to bottom, or from left to right. */
export function layOutIn(rankdir: 'TB' | 'LR', { widths, heights, arrows }: DiagramShape): DiagramLayout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const isColumn = rankdir === 'TB';
  graph.setGraph({
    rankdir,
    nodesep: GAP,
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
