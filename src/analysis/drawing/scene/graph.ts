// A call graph, with a column for each replica inside its service's box.
import { sum } from 'd3-array';
import { flattened, type Position } from '../../diagram/curve';
import type { DiagramLayout, Rectangle } from '../../diagram/layout';
import { formatNumber } from '../../format';
import { perSecond } from '../../playback/frames';
import type { Frame, Spot, Stage } from '../../playback/types';
import type { SceneMark } from './marks';
import {
  type UnitColumn,
  columnMarks,
  labelMark,
  linkMark,
  moveMarks,
  type Pen,
  queueBoxMarks,
  sourceMarks,
} from './parts';

/** The size of text in a layout. */
export const LAYOUT_FONT_SIZE = 12;

/** How much a layout is enlarged to fill a room. Its text grows at most a tenth beyond the canvas's. */
export function scaleOf(layout: DiagramLayout, room: { width: number; height: number }, fontSize: number): number {
  return Math.min(room.width / layout.width, room.height / layout.height, (1.1 * fontSize) / LAYOUT_FONT_SIZE);
}

export function graphMarks(
  outer: Pen,
  area: Rectangle,
  { places, units, links }: Stage,
  layout: DiagramLayout,
  frame: Frame,
): SceneMark[] {
  const scale = scaleOf(layout, area, outer.fontSize);
  const pen = { ...outer, fontSize: LAYOUT_FONT_SIZE * scale };
  const { fontSize: em, theme } = pen;
  if (em < 0.6 * outer.fontSize)
    outer.warn?.('The system is too large for this size, so its text is small. Choose a larger one.');
  const [left, top] = [
    area.x + (area.width - layout.width * scale) / 2,
    area.y + (area.height - layout.height * scale) / 2,
  ];
  const placed = ({ x, y }: Position): Position => ({ x: left + x * scale, y: top + y * scale });
  const boxes = layout.boxes.map((box) => ({ ...placed(box), width: box.width * scale, height: box.height * scale }));
  const lines = layout.arrows.map(({ curve }) => flattened(curve).map(placed));

  const members = places.map((_, place) => units.flatMap((each, unit) => (each.place === place ? [unit] : [])));
  const columns = units.map(({ place }, unit): UnitColumn => {
    const box = boxes[place];
    const pitch = Math.min((box.width - 1.2 * em) / members[place].length, 2.2 * em);
    const width = 0.78 * pitch;
    const x =
      box.x + box.width / 2 + (members[place].indexOf(unit) - (members[place].length - 1) / 2) * pitch - width / 2;
    const coresTop = box.y + box.height - 1.8 * em;
    return {
      queue: { x, y: box.y + 2.9 * em, width, height: coresTop - box.y - 3.1 * em },
      cores: { x, y: coresTop, width, height: 1.3 * em },
    };
  });
  const placeOf = (spot: Spot): number => ('unit' in spot ? units[spot.unit].place : spot.place);
  const pointOf = (spot: Spot): Position => {
    const { x, y, width, height } = 'unit' in spot ? columns[spot.unit].cores : boxes[spot.place];
    return { x: x + width / 2, y: 'unit' in spot ? y : y + height };
  };
  const routeOf = (from: Spot, to: Spot): Position[] => {
    const link = links.findIndex((each) => each.from === placeOf(from) && each.to === placeOf(to));
    const [start, end] = [from, to].map((spot) => ('unit' in spot || link < 0 ? [pointOf(spot)] : []));
    return [...start, ...(lines[link] ?? []), ...end];
  };
  const exitOf = (spot: Spot): Position[] => {
    const { y, height } = boxes[placeOf(spot)];
    return [0.3, 1.3].map((reach) => ({ x: pointOf(spot).x, y: y + height + reach * em }));
  };

  const small = { size: 0.9 * em, color: theme.mutedText };
  const heads = lines.map((line): SceneMark => {
    const [before, tip] = line.slice(-2);
    const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
    const wing = (side: number): Position => ({
      x: tip.x - 0.7 * em * Math.cos(angle + side),
      y: tip.y - 0.7 * em * Math.sin(angle + side),
    });
    return { kind: 'line', points: [wing(0.5), tip, wing(-0.5)], fill: theme.axis };
  });
  const rates = (frame.rates ?? []).flatMap((rate, link): SceneMark[] => {
    const { x, y } = placed(layout.arrows[link].label);
    const width = pen.textWidth(perSecond(rate), small.size) + em / 3;
    return [
      { kind: 'box', x: x - width / 2, y: y - 0.6 * em, width, height: 1.2 * em, fill: theme.background },
      { kind: 'text', x, y, text: perSecond(rate), align: 'center', ...small },
    ];
  });
  const frames = places.flatMap((place, index): SceneMark[] => {
    const box = boxes[index];
    if (place.isSource) return sourceMarks(pen, box, place);
    if (place.queue !== undefined) return queueBoxMarks(pen, box, place, frame.backlogs[place.queue]);
    const waiting = sum(members[index], (unit) => frame.units[unit].waiting * units[unit].members);
    const running = sum(members[index], (unit) => (frame.units[unit].busy ?? 0) * units[unit].members);
    const hasBatch = members[index].some((unit) => units[unit].hasBatch);
    const words = [
      hasBatch && `${formatNumber(running, 0)} running`,
      `${formatNumber(waiting, 0)} waiting`,
      place.detail,
    ];
    const [x, room] = [box.x + 0.6 * em, box.width - 1.2 * em];
    return [
      { kind: 'box', ...box, radius: em / 2, fill: theme.background, stroke: theme.axis, lineWidth: em / 12 },
      labelMark(pen, { x, y: box.y + em }, place.name, room, { isBold: true }),
      labelMark(pen, { x, y: box.y + 2.15 * em }, words.filter(Boolean).join(' · '), room, small),
    ];
  });
  return [
    ...lines.map((line, link) => linkMark(pen, line.slice(0, -1), frame.rates?.[link], 0.35 * em)),
    ...heads,
    ...rates,
    ...frames,
    ...columns.flatMap((column, unit) => {
      const state = frame.units[unit];
      const busy = units[unit].hasBatch ? state.busy && state.busy / pen.peaks.batch : state.busy;
      return columnMarks(pen, column, { ...state, busy }, undefined, false);
    }),
    ...moveMarks(pen, frame.moves, routeOf, exitOf),
  ];
}
