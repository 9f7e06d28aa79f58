// Reads stored buckets as curves: the recorded signals, and those that follow from them.
import { allTimings, modelOf } from '../engine/models';
import { COARSE_SHIFT, mergeHistograms, quantileOf } from '../engine/recording/histogram';
import type { Series, Signal, SignalInfo } from '../engine/result';
import { phraseOf, type Timing } from '../engine/timings';
import type { Mapping } from '../scenario/data';

/** One track of one signal. Null stands for a bucket that has no value. */
export interface Curve {
  bucketSeconds: number;
  endSeconds: number;
  /** Samples in each bucket, where the signal is made of samples. */
  count: (number | null)[];
  mean: (number | null)[];
  min: (number | null)[];
  max: (number | null)[];
}

/** The signal of a timing's p99 is the timing's id followed by this, as in `latencyP99`. */
const P99 = 'P99';

/** These signals are derived from the latency signal, whose sample count is the number of completions. */
const COMPLETIONS: SignalInfo[] = [
  { id: 'throughput', label: 'Throughput', unit: 'tasks/s' },
  { id: 'completed', label: 'Completed', unit: 'tasks' },
];

const LEADING = ['cpuUtilization', 'cpuQueue', 'latency', 'latencyP99', 'throughput', 'completed'];

/** The timing whose mean or p99 a signal is. */
export function timingOfSignal(id: string): Timing | undefined {
  return allTimings().find((timing) => id === timing.id || id === timing.id + P99);
}

export function signalsOf(series: Series): SignalInfo[] {
  const rank = ({ id }: SignalInfo): number => (LEADING.includes(id) ? LEADING.indexOf(id) : LEADING.length);
  const stored = series.signals.flatMap(({ id, label, unit }): SignalInfo[] => {
    const timing = timingOfSignal(id);
    return [{ id, label, unit }, ...(timing ? [{ id: id + P99, label: `p99 ${phraseOf(timing)}`, unit }] : [])];
  });
  return [...stored, ...COMPLETIONS].sort((a, b) => rank(a) - rank(b));
}

/** The ids of the stored signals that have more than one value over the run, taken over all members. */
export function changingSignalsOf({ signals, buckets }: Series): string[] {
  return signals
    .filter(({ count, min, max }) =>
      count.subarray(0, buckets).some((size, at) => size > 0 && (min[at] !== min[0] || max[at] !== min[0])),
    )
    .map(({ id }) => id);
}

function storedSignal(series: Series, id: string): Signal | undefined {
  const storedId = COMPLETIONS.some((derived) => derived.id === id) ? 'latency' : (timingOfSignal(id)?.id ?? id);
  return series.signals.find((signal) => signal.id === storedId);
}

/** The cluster comes first. Empty where the run has no such signal. */
export function tracksOf(series: Series, id: string): Signal['tracks'] {
  const tracks = storedSignal(series, id)?.tracks ?? [];
  return id.endsWith(P99) ? tracks.slice(0, 1) : tracks;
}

/** What each of a signal's tracks is of, after the first: a `node`, or a member of one of the model's lists. */
export function memberWordOf({ settings }: { settings: Mapping }, id: string): string {
  const { signals, lists = {} } = modelOf(settings);
  const list = signals.find((signal) => signal.id === id)?.list;
  return list === undefined ? 'node' : lists[list];
}

/** The curve of a track that `tracksOf` lists, with `merged` stored buckets in each of its own. */
export function curveOf(series: Series, id: string, track: number, merged = 1): Curve {
  const signal = storedSignal(series, id) as Signal;
  const bucketSeconds = series.bucketSeconds * merged;
  const curve: Curve = { bucketSeconds, endSeconds: series.endSeconds, count: [], mean: [], min: [], max: [] };
  // A track of several nodes shows the mean node, as it does for every other signal.
  const members = track === 0 ? 1 : signal.tracks[track].members;
  const row = track * series.buckets;
  const isOfSamples = timingOfSignal(signal.id) !== undefined;
  let completed = 0;
  for (let first = 0; first < series.buckets; first += merged) {
    const end = Math.min(series.buckets, first + merged);
    let [count, sum, min, max] = [0, 0, Infinity, -Infinity];
    for (let at = row + first; at < row + end; at++) {
      if (signal.count[at] === 0) continue;
      count += signal.count[at];
      sum += signal.sum[at];
      min = Math.min(min, signal.min[at]);
      max = Math.max(max, signal.max[at]);
    }
    completed += count;

    let mean = count > 0 ? Math.min(max, Math.max(min, sum / count)) : null;
    if (id === 'completed') mean = completed / members;
    if (id === 'throughput')
      mean = count / members / (Math.min(series.endSeconds, end * series.bucketSeconds) - first * series.bucketSeconds);
    if (id === signal.id + P99) {
      const byBucket = series.timings?.[signal.id]?.byBucket ?? series.latencyHistograms;
      const ns = quantileOf(mergeHistograms(byBucket.slice(first, end)), 0.99, COARSE_SHIFT);
      mean = ns === null ? null : Math.min(max, Math.max(min, ns / 1e9));
    }
    const hasRange = mean !== null && signal.id === id;
    curve.count.push(isOfSamples ? count : null);
    curve.mean.push(mean);
    curve.min.push(hasRange ? min : mean);
    curve.max.push(hasRange ? max : mean);
  }
  return curve;
}

/** When a bucket starts and ends, in seconds. */
export function spanOf(
  { bucketSeconds, endSeconds }: Pick<Curve, 'bucketSeconds' | 'endSeconds'>,
  bucket: number,
): [number, number] {
  return [bucket * bucketSeconds, Math.min(endSeconds, (bucket + 1) * bucketSeconds)];
}
