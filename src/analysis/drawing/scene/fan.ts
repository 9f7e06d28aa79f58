// One source above a row of nodes, whose queues rise towards it.
import { flattened, type Position } from '../../diagram/curve';
import type { Rectangle } from '../../diagram/layout';
import { formatNumber } from '../../format';
import type { Frame, Spot, Stage } from '../../playback/types';
import type { SceneMark } from './marks';
import { type UnitColumn, columnMarks, labelMark, linkMark, moveMarks, type Pen, slotsOf, sourceMarks } from './parts';

export function fanMarks(pen: Pen, area: Rectangle, { places, units }: Stage, frame: Frame): SceneMark[] {
  const { fontSize: em, theme } = pen;
  const small = { size: 0.85 * em, color: theme.mutedText, align: 'center' } as const;
  const widthOf = (text: string): number => pen.textWidth(text, small.size);
  const pitch = Math.min(area.width / units.length, 9 * em);
  const left = area.x + (area.width - pitch * units.length) / 2;
  const width = Math.min(0.76 * pitch, 4.5 * em);
  const middleOf = (unit: number): number => left + (unit + 0.5) * pitch;

  const sourceWidth = Math.min(area.width, Math.max(8 * em, widthOf(places[0].detail) * 1.1 + 2.5 * em));
  const source = { x: area.x + (area.width - sourceWidth) / 2, y: area.y, width: sourceWidth, height: 2.8 * em };
  const coresHeight = Math.max(1.2 * em, Math.min(width, 2.4 * em));
  const coresTop = area.y + area.height - 3 * em - coresHeight;
  const mouth = source.y + source.height + 0.36 * (coresTop - source.y - source.height);
  const columns = units.map((_, unit): UnitColumn => {
    const narrow = Math.min(width, 2.4 * em);
    return {
      queue: {
        x: middleOf(unit) - narrow / 2,
        y: mouth + 1.3 * em,
        width: narrow,
        height: coresTop - mouth - 1.6 * em,
      },
      cores: { x: middleOf(unit) - width / 2, y: coresTop, width, height: coresHeight },
    };
  });

  const origin = { x: source.x + source.width / 2, y: source.y + source.height };
  const pointOf = (spot: Spot): Position => ('unit' in spot ? { x: middleOf(spot.unit), y: mouth } : origin);
  const bowed = (from: Position, to: Position): Position[] => {
    const y = from.y === to.y ? mouth - 0.6 * (mouth - origin.y) : (from.y + to.y) / 2;
    return flattened([from, { ...from, y }, { ...to, y }, to]);
  };
  const tailOf = (spot: Spot): Position[] => {
    if (!('unit' in spot)) return [];
    const { y, height } = columns[spot.unit].queue;
    return [{ x: middleOf(spot.unit), y: y + height * (1 - frame.units[spot.unit].waiting / slotsOf(pen.peaks)) }];
  };
  const floor = coresTop + coresHeight;
  const exitOf = (spot: Spot): Position[] =>
    [0.4, 1.3].map((reach) =>
      'unit' in spot
        ? { x: middleOf(spot.unit), y: floor + reach * em }
        : { x: source.x + source.width + 3 * (reach - 0.3) * em, y: source.y + source.height / 2 },
    );

  // Where a node's name has no room, its group's stands under them all.
  const hasNames = units.every(({ name }) => widthOf(name) <= pitch - em / 3);
  const nameY = floor + 2.2 * em;
  const names = hasNames
    ? units.map(({ name }, unit) => labelMark(pen, { x: middleOf(unit), y: nameY }, name, pitch, small))
    : places.flatMap(({ name }, place): SceneMark[] => {
        const [first, last] = [
          units.findIndex((unit) => unit.place === place),
          units.findLastIndex((unit) => unit.place === place),
        ];
        const room = (last - first + 1) * pitch;
        if (first < 0 || room < 2 * em) return [];
        const points = [middleOf(first) - width / 2, middleOf(last) + width / 2].map((x) => ({
          x,
          y: nameY - 0.7 * em,
        }));
        return [
          { kind: 'line', points, stroke: theme.axis, lineWidth: em / 14 },
          labelMark(pen, { x: (points[0].x + points[1].x) / 2, y: nameY }, name, room, small),
        ];
      });
  const showsCounts = widthOf(formatNumber(slotsOf(pen.peaks), 0)) <= pitch - em / 6;
  return [
    ...units.map((_, unit) =>
      linkMark(pen, bowed(origin, pointOf({ unit })), frame.rates?.[unit], Math.min(0.3 * em, pitch / 8)),
    ),
    ...columns.map(({ queue }): SceneMark => ({
      kind: 'box',
      ...queue,
      y: mouth,
      height: queue.y + queue.height - mouth,
      fill: theme.axis,
      opacity: 0.08,
    })),
    ...sourceMarks(pen, source, places[0]),
    ...columns.flatMap((column, unit) => columnMarks(pen, column, frame.units[unit], units[unit].cores, showsCounts)),
    ...names,
    ...moveMarks(pen, frame.moves, (from, to) => [...bowed(pointOf(from), pointOf(to)), ...tailOf(to)], exitOf),
  ];
}
