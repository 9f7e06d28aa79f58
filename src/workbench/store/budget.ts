// Ways to make a run's details smaller, for the few that would not fit their byte budget.
import { max, min, sum } from 'd3-array';
import type { RunDetails } from '../../analysis/runs';
import { fieldAt, type Fields } from '../../engine/fields';
import type { Model } from '../../engine/model';
import { mergedInPairs } from '../../engine/recording/histogram';
import type { Series, Signal } from '../../engine/result';
import { childOf, isMapping, type Mapping, valueAt } from '../../scenario/data';

const PERCENTILES = ['p50', 'p95', 'p99', 'p999'];

/** One number for those at `path` in several members, as their model declares. */
function combinedNumber(fields: Fields, path: string[], members: Mapping[]): number | null {
  const known = members.filter((member) => valueAt(member, path) !== null);
  const numbers = known.map((member) => valueAt(member, path) as number);
  const key = path[path.length - 1];
  if (PERCENTILES.includes(key)) return null;
  if (key === 'min' || key === 'max') return (key === 'min' ? min(numbers) : max(numbers)) ?? null;
  const { fold } = fieldAt(fields, path.join('.'));
  if (fold === 'sum') return sum(numbers);
  const weights = known.map((member) =>
    fold === 'mean' ? 1 : (valueAt(member, fold.weightedBy.split('.')) as number),
  );
  return sum(numbers.map((number, index) => number * weights[index])) / sum(weights);
}

function combined(fields: Fields, path: string[], members: Mapping[]): unknown {
  const known = members.map((member) => valueAt(member, path)).filter((figure) => figure !== null);
  const [first = null] = known;
  if (typeof first === 'number') return combinedNumber(fields, path, members);
  if (Array.isArray(first)) {
    const ranges = known as [number, number][];
    return [min(ranges, ([low]) => low), max(ranges, ([, high]) => high)];
  }
  if (!isMapping(first)) return first;
  const holders = members.filter((member) => valueAt(member, path) !== null);
  return Object.fromEntries(Object.keys(first).map((key) => [key, combined(fields, [...path, key], holders)]));
}

function folded(fields: Fields, members: Mapping[], sizes: number[]): Mapping[] {
  let first = 0;
  return sizes.map((size) => {
    const run = members.slice(first, (first += size));
    if (run.length === 1) return run[0];
    return { ...(combined(fields, [], run) as Mapping), name: `${run[0].name} … ${run[run.length - 1].name}` };
  });
}

/** Of a list that has no tracks to follow. */
const FOLDED_ROWS = 128;

/** What folding needs to know of a run's model. */
export type Declared = Pick<Model<never>, 'fields' | 'lists'>;

/** Every list of members, by its key. */
export function listsOf({ members }: RunDetails, { lists = {} }: Declared): [string, Mapping[]][] {
  return ['nodes', ...Object.keys(lists)]
    .map((key): [string, Mapping[]] => [key, childOf(members, key) as Mapping[]])
    .filter(([, list]) => list);
}

/** Merges neighbouring members into one row, in the same groups as the series' tracks. */
export function withMembersFolded(details: RunDetails, model: Declared): RunDetails {
  const tracks = details.series.signals[0].tracks.slice(1).map(({ members }) => members);
  const lists = listsOf(details, model).map(([key, list]): [string, Mapping[]] => {
    const size = Math.ceil(list.length / FOLDED_ROWS);
    const sizes = key === 'nodes' ? tracks : Array<number>(Math.ceil(list.length / size)).fill(size);
    return [key, folded(model.fields ?? {}, list, sizes)];
  });
  return { ...details, members: { ...details.members, ...Object.fromEntries(lists) }, areMembersFolded: true };
}

function halved(signal: Signal, before: number, after: number): Signal {
  const size = signal.tracks.length * after;
  const count = new Float64Array(size);
  const [total, min, max] = [0, 1, 2].map(() => new Float32Array(size));
  signal.count.forEach((samples, from) => {
    if (samples === 0) return;
    const to = Math.floor(from / before) * after + ((from % before) >> 1);
    min[to] = count[to] > 0 ? Math.min(min[to], signal.min[from]) : signal.min[from];
    max[to] = count[to] > 0 ? Math.max(max[to], signal.max[from]) : signal.max[from];
    count[to] += samples;
    total[to] += signal.sum[from];
  });
  return { ...signal, count, sum: total, min, max };
}

/** Merges the buckets into the next larger of the allowed widths. */
export function withWiderBuckets(details: RunDetails): RunDetails {
  const { bucketSeconds, buckets: before } = details.series;
  const buckets = Math.ceil(before / 2);
  const widened = <Holder extends Pick<Series, 'signals' | 'latencyHistograms' | 'timings'>>(
    holder: Holder,
  ): Holder => ({
    ...holder,
    signals: holder.signals.map((signal) => halved(signal, before, buckets)),
    latencyHistograms: mergedInPairs(holder.latencyHistograms),
    ...(holder.timings && {
      timings: Object.fromEntries(
        Object.entries(holder.timings).map(([id, own]) => [id, { ...own, byBucket: mergedInPairs(own.byBucket) }]),
      ),
    }),
  });
  return {
    ...details,
    series: { ...widened(details.series), buckets, bucketSeconds: 2 * bucketSeconds },
    ...(details.scopes && { scopes: details.scopes.map(widened) }),
  };
}
