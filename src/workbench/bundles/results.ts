// The shape of a result, for checking those that come from outside. Keys that are not named here pass through.
import { z } from 'zod';
import type { RunDetails, StoredSummary } from '../../analysis/groups';

const number = z.number();
const measured = number.nullable();
const all = <Key extends string, Type extends z.ZodType>(type: Type, ...keys: Key[]): Record<Key, Type> =>
  Object.fromEntries(keys.map((key) => [key, type])) as Record<Key, Type>;

const counts = z.looseObject(all(number, 'arrived', 'completed', 'failed', 'inSystem'));
const latency = z.looseObject(all(measured, 'mean', 'min', 'max', 'p50', 'p95', 'p99', 'p999'));
const level = z.looseObject(all(number, 'mean', 'min', 'max', 'final'));
const range = z.tuple([number, number]);
const usage = z.looseObject({
  cpuUtilization: number,
  cpuUtilizationRange: range,
  ioUtilization: measured,
  ioUtilizationRange: range.nullable(),
  cpuQueue: level,
  ioQueue: level.nullable(),
});

export const storedSummary: z.ZodType<StoredSummary> = z.looseObject({
  fingerprint: z.string(),
  ...all(counts, 'tasks', 'measuredTasks'),
  latency,
  counters: z
    .object(all(number, 'forwarded', 'stolen', 'retries', 'duplicates', 'crashes', 'messages'))
    .catchall(number),
  cluster: usage,
  slowestTask: measured,
  ...all(number, 'throughput', 'events', 'wallSeconds', 'engineVersion'),
  diagnosis: z.looseObject({
    ...all(measured, 'offeredLoad', 'suggestedWarmupSeconds'),
    isBacklogGrowing: z.boolean(),
    warmupSeconds: number,
  }),
});

const histogram = z.object({ bins: z.instanceof(Uint16Array), counts: z.instanceof(Float64Array) });
const matrix = z.array(z.array(number));

const series = z
  .object({
    ...all(number, 'bucketSeconds', 'buckets', 'endSeconds'),
    signals: z
      .array(
        z.object({
          ...all(z.string(), 'id', 'label'),
          unit: z.enum(['share', 's', 'tasks', 'tasks/s', 'cores', '']),
          tracks: z.array(z.object({ name: z.string(), members: number })).min(1),
          count: z.instanceof(Float64Array),
          ...all(z.instanceof(Float32Array), 'sum', 'min', 'max'),
        }),
      )
      .min(1),
    latencyHistograms: z.array(histogram),
    episodes: z.array(
      z.object({ node: z.string(), kind: z.enum(['failure', 'reboot', 'slowdown']), ...all(number, 'from', 'to') }),
    ),
    episodesCutAt: measured,
  })
  .refine(
    ({ signals, buckets }) => signals.every(({ tracks, count }) => count.length === tracks.length * buckets),
    'has series of the wrong length',
  );

export const runDetails: z.ZodType<RunDetails> = z.object({
  members: z.object({
    nodes: z.array(usage.extend({ name: z.string(), completed: number, latency })),
    clients: z.array(z.looseObject({ name: z.string() })).optional(),
    transfers: z.object(all(matrix, 'forwarded', 'stolen')).optional(),
  }),
  histogram,
  series,
});
