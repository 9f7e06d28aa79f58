// One moment of a playback. It is cheap enough for every frame of an animation.
import type { StillFigure } from '../figures/figure';
import { formatNumber, formatValue, scaleFor } from '../format';
import type { Changes, Film, Frame, Means, Playback, Scene } from './types';

/** A trip takes at least this share of its stretch, which is about two thirds of a second at the usual speed. */
const SHORTEST_TRIP = 1 / 45;

/** A time with the digits that tell one step of a playback from the next. */
export function clockOf({ from, to }: Pick<Playback, 'from' | 'to'>, at: number): string {
  const { unit, factor } = scaleFor('s', to);
  const decimals = Math.max(0, Math.ceil(-Math.log10(((to - from) * factor) / 300)));
  return `${formatNumber(at * factor, Math.min(9, decimals))} ${unit}`;
}

export function perSecond(rate: number): string {
  return `${formatNumber(rate, rate >= 10 || rate === 0 ? 0 : undefined)}/s`;
}

/** Straight between the middles of neighbouring spans. Next to a span without a value, the span's own holds. */
function blended<Value extends number | null>(row: readonly Value[], position: number): Value | number | null {
  const within = (index: number): Value | undefined => row[Math.max(0, Math.min(row.length - 1, index))];
  const earlier = Math.floor(position - 0.5);
  const [before = null, after = null] = [within(earlier), within(earlier + 1)];
  if (before === null || after === null) return within(Math.floor(position)) ?? null;
  return before + (after - before) * (position - 0.5 - earlier);
}

function meansAt({ spanSeconds, busy, waiting, backlogs, rates, totals }: Means, at: number): Frame {
  const position = at / spanSeconds;
  const words = totals.map(({ label, unit, values }) => {
    // Blended numbers would change too fast to read.
    const value = values[Math.min(values.length - 1, Math.floor(position))];
    return unit === 's' ? `${label} ${formatValue(value, 's')}` : `${perSecond(value ?? 0)} ${label}`;
  });
  return {
    units: waiting.map((row, unit) => ({ busy: blended(busy[unit], position), waiting: blended(row, position) ?? 0 })),
    backlogs: backlogs.map((row) => blended(row, position) ?? 0),
    rates: rates.map((row) => blended(row, position) ?? 0),
    moves: [],
    caption: words.join(' · '),
  };
}

function changesAt({ levels, backlogs, moves }: Changes, at: number, shortest: number): Frame {
  return {
    units: levels.map((own) => {
      const [, busy = 0, waiting = 0] = own.findLast(([since]) => since <= at) ?? [];
      return { busy, waiting };
    }),
    backlogs: backlogs.map((own) => own.findLast(([since]) => since <= at)?.[1] ?? 0),
    moves: moves.flatMap(({ kind, from, to, sent, at: arrives }) => {
      const start = to ? Math.min(sent, arrives - shortest) : arrives;
      const progress = (at - start) / (to ? arrives - start : shortest);
      return progress >= 0 && progress < 1 ? [{ kind, from, to, progress }] : [];
    }),
    caption: '',
  };
}

function frameAt({ stage, record, faults, endSeconds }: Film, wanted: number, shortest: number): Frame {
  const at = Math.min(wanted, endSeconds);
  const frame = record.kind === 'means' ? meansAt(record, at) : changesAt(record, at, shortest);
  // A fault that lasts to the end of the run holds in its last frame, and a crash hides any other.
  for (const { unit, kind, from, to } of faults) {
    if (from > at || (to <= at && to < endSeconds)) continue;
    if (kind === 'failure' || !frame.units[unit].fault) frame.units[unit].fault = kind;
  }
  const waiting = frame.units.reduce((sum, unit, index) => sum + unit.waiting * stage.units[index].members, 0);
  const words = [
    wanted > endSeconds && `Ended at ${formatValue(endSeconds, 's')}`,
    `${formatNumber(waiting, 0)} waiting`,
    frame.backlogs.length > 0 &&
      `backlog of ${formatNumber(
        frame.backlogs.reduce((sum, each) => sum + each),
        0,
      )}`,
    frame.caption,
  ];
  return { ...frame, caption: words.filter(Boolean).join(' · ') };
}

export function sceneAt({ films, from, to, look }: Playback, at: number): Scene {
  return {
    panels: films.map((film) => ({
      name: film.name,
      stage: film.stage,
      frame: frameAt(film, at, (to - from) * SHORTEST_TRIP),
    })),
    ...look,
  };
}

export function stillOf(playback: Playback, at: number): StillFigure {
  return {
    kind: 'still',
    title: `The system at ${clockOf(playback, at)}`,
    note: playback.note,
    at,
    ...sceneAt(playback, at),
  };
}

/** The numbers of a still, a row for each unit. */
export function stillRows({ panels, at }: StillFigure): (string | number | null)[][] {
  const short = (value: number | null): number | null => (value === null ? null : Number(value.toPrecision(6)));
  const hasBatches = panels.some(({ stage }) => stage.units.some(({ hasBatch }) => hasBatch));
  return [
    ['series', 'time (s)', 'node', 'CPU utilization', 'CPU queue', 'state', ...(hasBatches ? ['batch'] : [])],
    ...panels.flatMap(({ name, stage, frame }) =>
      frame.units.map(({ busy, waiting, fault }, unit) => [
        name,
        at,
        stage.units[unit].name,
        stage.units[unit].hasBatch ? null : short(busy),
        short(waiting),
        fault ?? 'normal',
        ...(hasBatches ? [stage.units[unit].hasBatch ? short(busy) : null] : []),
      ]),
    ),
  ];
}
