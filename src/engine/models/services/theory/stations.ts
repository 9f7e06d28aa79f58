// The mean times at one replica's cores, under each discipline. Times are in seconds.
import type { DisciplineOptions } from '../replicas/disciplines/table';
import { type Distribution, meanOf, meanSquareOf } from '../../../quantities/distribution';
import { erlangC, waitFactor } from '../../../theory/erlang';
import { sumOf } from '../../../theory/formula';
import { sizesOf } from '../../../theory/sizes';

/** The arrivals of one `cpu` step for one client. */
export interface Stream {
  perSecond: number;
  /** In nanoseconds at speed 1. */
  work: Distribution;
  priority: number;
}

export interface Station {
  cores: number;
  speed: number;
  discipline: DisciplineOptions;
  streams: Stream[];
}

export function serviceTime({ speed }: Station, { work }: Stream): number {
  return meanOf(work) / speed / 1e9;
}

/** The mean number of cores that these streams keep busy. */
export function busyCores(station: Station, streams = station.streams): number {
  return sumOf(streams, (stream) => stream.perSecond * serviceTime(station, stream));
}

/** Whether all its work is exponential with one mean. */
export function isMarkovian({ streams }: Station): boolean {
  return streams.every(({ work }) => work.type === 'exponential' && work.mean === meanOf(streams[0].work));
}

/** Whether it keeps a network of such stations exactly solvable, by the theorem of Baskett, Chandy, Muntz and Palacios. */
export function hasProductForm(station: Station): boolean {
  const { cores, discipline } = station;
  return cores === Infinity || discipline.type === 'ps' || (discipline.type === 'fifo' && isMarkovian(station));
}

/** The mean work that an arrival finds left of these streams' steps in service, on one core. */
function residual({ speed }: Station, streams: readonly Stream[]): number {
  return sumOf(streams, ({ perSecond, work }) => (perSecond * meanSquareOf(work)) / (speed * 1e9) ** 2) / 2;
}

/** Cobham's formula, of which Pollaczek-Khinchine is the case of one class. LIFO has the same means as FIFO. */
function byPriority(station: Station, rankOf: (stream: Stream) => number, preempts: boolean): number[] | undefined {
  const { cores, streams } = station;
  if (cores > 1 && (preempts || !isMarkovian(station))) return undefined;
  const chanceToWait = erlangC(cores, busyCores(station) / cores);
  return streams.map((stream) => {
    const own = serviceTime(station, stream);
    const ahead = streams.filter((other) => rankOf(other) < rankOf(stream));
    const notBehind = streams.filter((other) => rankOf(other) <= rankOf(stream));
    const [free, freeOfOwn] = [ahead, notBehind].map((some) => 1 - busyCores(station, some) / cores);
    if (preempts) return own / free + residual(station, notBehind) / (free * freeOfOwn);
    return own + (cores > 1 ? (chanceToWait * own) / cores : residual(station, streams)) / (free * freeOfOwn);
  });
}

/** After Schrage and Miller, summed over sizes. Equal sizes go in their order of arrival. */
function shortestRemaining({ cores, speed, streams }: Station): number[] | undefined {
  const lists = streams.map(({ work }) => sizesOf(work));
  if (cores > 1 || !lists.every((list) => list !== undefined)) return undefined;
  const rates = new Map<number, number>();
  lists.forEach((list, at) => {
    for (const { ns, chance } of list) rates.set(ns, (rates.get(ns) ?? 0) + chance * streams[at].perSecond);
  });
  const times = new Map<number, number>();
  let [load, squares, residence, previous] = [0, 0, 0, 0];
  let rateAbove = sumOf(streams, ({ perSecond }) => perSecond);
  for (const [ns, rate] of [...rates].sort(([a], [b]) => a - b)) {
    const size = ns / speed / 1e9;
    const loadBelow = load;
    residence += (size - previous) / (1 - loadBelow);
    previous = size;
    load += rate * size;
    squares += rate * size * size;
    rateAbove = Math.max(0, rateAbove - rate);
    times.set(ns, residence + (squares + rateAbove * size * size) / (2 * (1 - load) * (1 - loadBelow)));
  }
  return load < 1
    ? lists.map((list) => sumOf(list, ({ ns, chance }) => chance * (times.get(ns) as number)))
    : undefined;
}

/** For each stream, the mean time from wanting a core to being done. Without product form, arrivals must be Poisson. */
export function timesAt(station: Station): number[] | undefined {
  const { cores, discipline, streams } = station;
  if (hasProductForm(station)) {
    const stretch = cores === Infinity ? 1 : 1 + waitFactor(cores, busyCores(station) / cores);
    return streams.map((stream) => stretch * serviceTime(station, stream));
  }
  switch (discipline.type) {
    case 'fifo':
    case 'lifo':
      return byPriority(station, () => 0, false);
    case 'priority':
      return byPriority(station, ({ priority }) => priority, discipline.preempt);
    case 'srpt':
      return shortestRemaining(station);
    default:
      return undefined;
  }
}

/** In Kendall's notation. */
export function nameOf(station: Station): string {
  const { cores, discipline } = station;
  const queue = `M/${isMarkovian(station) ? 'M' : 'G'}/${cores === Infinity ? '∞' : cores}`;
  if (discipline.type === 'fifo' || cores === Infinity) return queue;
  return `${queue} ${discipline.type === 'priority' ? 'priority' : discipline.type.toUpperCase()}`;
}
