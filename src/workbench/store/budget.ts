// Ways to make a run's details smaller, for the few that would not fit their byte budget.
import type { RunDetails } from '../../analysis/groups';
import { mergeHistograms } from '../../engine/recording/histogram';
import type { Series, Signal } from '../../engine/result';
import { isMapping, type Mapping } from '../../scenario/data';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const least = (values: number[]): number => values.reduce((a, b) => Math.min(a, b));
const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

/** One figure for several members, chosen by its name. Percentiles cannot be combined. */
function combined(key: string, figures: unknown[]): unknown {
  const known = figures.filter((figure) => figure !== null);
  const [first] = known;
  if (first === undefined || /^p\d+$/.test(key)) return null;
  if (Array.isArray(first))
    return ['min', 'max'].map((end, index) =>
      combined(
        end,
        known.map((range) => (range as unknown[])[index]),
      ),
    );
  if (isMapping(first))
    return Object.fromEntries(
      Object.keys(first).map((part) => [
        part,
        combined(
          part,
          known.map((each) => (each as Mapping)[part]),
        ),
      ]),
    );
  const numbers = known as number[];
  if (key === 'min' || key === 'max') return (key === 'min' ? least : most)(numbers);
  return key === 'completed' ? sum(numbers) : sum(numbers) / numbers.length;
}

function folded<Member extends { name: string }>(members: Member[], sizes: number[]): Member[] {
  let first = 0;
  return sizes.map((size) => {
    const run = members.slice(first, (first += size));
    if (run.length === 1) return run[0];
    return {
      ...(combined(
        '',
        run.map(({ name, ...figures }) => figures),
      ) as Member),
      name: `${run[0].name} … ${run[run.length - 1].name}`,
    };
  });
}

const FOLDED_CLIENTS = 128;

/** Keeps one row for each run of neighbouring members, as the series do. */
export function withMembersFolded(details: RunDetails): RunDetails {
  const { nodes, clients } = details.members;
  const tracks = details.series.signals[0].tracks.slice(1);
  const size = Math.ceil((clients?.length ?? 0) / FOLDED_CLIENTS);
  const members = {
    ...details.members,
    nodes: folded(
      nodes,
      tracks.map((track) => track.members),
    ),
    ...(clients && { clients: folded(clients, Array<number>(Math.ceil(clients.length / size)).fill(size)) }),
  };
  return { ...details, members, areMembersFolded: true };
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

/** Goes one step up the ladder of bucket widths. */
export function withWiderBuckets(details: RunDetails): RunDetails {
  const { signals, latencyHistograms, bucketSeconds, buckets: before } = details.series;
  const buckets = Math.ceil(before / 2);
  const series: Series = {
    ...details.series,
    buckets,
    bucketSeconds: 2 * bucketSeconds,
    signals: signals.map((signal) => halved(signal, before, buckets)),
    latencyHistograms: Array.from({ length: buckets }, (_, pair) =>
      mergeHistograms(latencyHistograms.slice(2 * pair, 2 * pair + 2)),
    ),
  };
  return { ...details, series };
}
