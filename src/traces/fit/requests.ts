// A recording's requests as a fit is checked against them, and the stretches in which they came slowly or fast.
import { bisectRight, extent, range, sum } from 'd3-array';
import { Random } from '../../engine/kernel/random';
import { isFailure, serverIn } from '../../engine/trace-options';
import { clientOf } from '../backends';
import type { ServicesRecording } from '../recording';
import { pausesIn } from '../together';

export interface Requests {
  arrivalsNs: Float64Array;
  /** NaN for one that failed. */
  latencyNsOf(request: number): number;
  /** Undefined for one that reached no server. */
  clientOf(request: number): string | undefined;
  /** How many requests each stands for, as far as the recording says. */
  weightOf(request: number): number;
  /** Each arrived at some time within this long after its stamp. */
  spreadNs: number;
}

export function requestsOf(recording: ServicesRecording): Requests {
  if (recording.kind === 'spans') {
    const { requests, clients } = recording;
    const names = new Map([...clients].flatMap(([name, own]) => own.map((visit) => [visit, name] as const)));
    return {
      arrivalsNs: Float64Array.from(requests, ({ startNs }) => startNs),
      latencyNsOf: (at) => (requests[at].hasFailed ? NaN : requests[at].durationNs),
      clientOf: (at) => names.get(requests[at]),
      weightOf: (at) => requests[at].weight ?? 1,
      spreadNs: 0,
    };
  }
  const { rows, backends } = recording;
  const { arrivalsNs, cpuNs, queuedNs, outcomes } = rows.trace;
  const names: string[] = [];
  for (const { name, servers, named } of backends.all)
    for (const server of servers.slice(0, Math.max(1, named))) names[server] = clientOf(name, backends);
  return {
    arrivalsNs,
    latencyNsOf: (at) => (isFailure(outcomes?.[at] ?? 0) ? NaN : (cpuNs?.[at] ?? 0) + (queuedNs?.[at] ?? 0)),
    clientOf: (at) => names[serverIn(outcomes?.[at] ?? 0)],
    weightOf: () => 1,
    spreadNs: rows.spreadNs ?? 0,
  };
}

/** The requests `from` one number `to` another, with no pause among them. */
export interface Stretch {
  from: number;
  to: number;
  lengthNs: number;
  isBusy: boolean;
}

export interface Loads {
  stretches: Stretch[];
  /** Recorded requests a second. They are equal unless the load clearly varies. */
  rates: [quiet: number, busy: number];
  /** Without pauses. */
  recordedNs: number;
  isRecorded(fromNs: number, toNs: number): boolean;
  isQuiet(fromNs: number, toNs: number): boolean;
}

const FEWEST_EACH = 150;
const MOST_STRETCHES = 40;
/** The load varies if the busier stretches have this many times the rate of the others. */
const VARIED = 1.5;

export function loadsOf({ arrivalsNs, spreadNs }: Requests): Loads {
  const { length } = arrivalsNs;
  const { after, gapNs } = pausesIn(arrivalsNs);
  const size = Math.max(FEWEST_EACH, length / MOST_STRETCHES);
  const stretches = [0, ...after].flatMap((first, at) => {
    const end = after[at] ?? length;
    const count = Math.max(1, Math.floor((end - first) / size));
    const cuts = range(count + 1).map((cut) => first + Math.round((cut * (end - first)) / count));
    return cuts.slice(1).map((to, cut): Stretch => {
      const endNs = to < end ? arrivalsNs[to] : arrivalsNs[to - 1] + Math.max(gapNs || 0, spreadNs);
      return { from: cuts[cut], to, lengthNs: endNs - arrivalsNs[cuts[cut]], isBusy: false };
    });
  });
  const rateOf = (own: Stretch[]): number =>
    (1e9 * sum(own, ({ from, to }) => to - from)) / sum(own, ({ lengthNs }) => lengthNs);
  const [slowest = 0, fastest = 0] = extent(stretches, (each) => (each.lengthNs > 0 ? rateOf([each]) : undefined));
  const busy = stretches.filter((each) => rateOf([each]) > (slowest + fastest) / 2);
  const quiet = stretches.filter((each) => !busy.includes(each));
  const varies = rateOf(busy) >= VARIED * rateOf(quiet) && rateOf(busy) < Infinity;
  for (const stretch of varies ? busy : []) stretch.isBusy = true;

  const startsNs = stretches.map(({ from }) => arrivalsNs[from]);
  const isRecorded = (fromNs: number, toNs: number): boolean =>
    fromNs === toNs || after.every((at) => toNs <= arrivalsNs[at - 1] || fromNs >= arrivalsNs[at]);
  const indexAt = (ns: number): number => Math.max(0, bisectRight(startsNs, ns) - 1);
  return {
    stretches,
    rates: varies ? [rateOf(quiet), rateOf(busy)] : [rateOf(stretches), rateOf(stretches)],
    recordedNs: sum(stretches, ({ lengthNs }) => lengthNs),
    isRecorded,
    isQuiet(fromNs, toNs) {
      for (let at = indexAt(fromNs), last = indexAt(toNs); at <= last; at++) if (stretches[at].isBusy) return false;
      return isRecorded(fromNs, toNs);
    },
  };
}

export interface Sample {
  /** By client. The stretches follow one another with no gap. */
  arrivalsNs: Map<string, number[]>;
  /** Of those that succeeded. */
  latenciesNs: number[];
  weights: number[];
  lengthNs: number;
}

/** About `most` requests at most, from the start of each stretch. */
export function sampleOf(requests: Requests, stretches: Stretch[], most: number): Sample {
  const share = Math.min(1, most / sum(stretches, ({ from, to }) => to - from));
  const sample: Sample = { arrivalsNs: new Map(), latenciesNs: [], weights: [], lengthNs: 0 };
  const random = new Random('sample');
  for (const { from, to, lengthNs } of stretches) {
    const end = from + Math.ceil(share * (to - from));
    for (let at = from; at < end; at++) {
      const [client, latencyNs] = [requests.clientOf(at), requests.latencyNsOf(at)];
      if (client === undefined) continue;
      if (!sample.arrivalsNs.has(client)) sample.arrivalsNs.set(client, []);
      const sinceNs = requests.arrivalsNs[at] - requests.arrivalsNs[from] + random.uniform() * requests.spreadNs;
      sample.arrivalsNs.get(client)?.push(Math.round(sample.lengthNs + sinceNs));
      if (Number.isNaN(latencyNs)) continue;
      sample.latenciesNs.push(latencyNs);
      sample.weights.push(requests.weightOf(at));
    }
    sample.lengthNs += Math.round((lengthNs * (end - from)) / (to - from));
  }
  return sample;
}
