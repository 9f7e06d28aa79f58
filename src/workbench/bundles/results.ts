// The shape of a result, for checking those that come from outside. Keys that are not named here pass through.
import { z } from 'zod';
import type { RunDetails, StoredSummary } from '../../analysis/runs';
import { MODELS } from '../../engine/models';
import { EPISODE_KINDS, SIGNAL_UNITS } from '../../engine/result';

const number = z.number();
const measured = number.nullable();
const all = <Key extends string, Type extends z.ZodType>(type: Type, ...keys: Key[]): Record<Key, Type> =>
  Object.fromEntries(keys.map((key) => [key, type])) as Record<Key, Type>;

const counts = z.looseObject(all(number, 'arrived', 'completed', 'failed', 'inSystem'));
const latency = z.looseObject(all(measured, 'mean', 'min', 'max', 'p50', 'p95', 'p99', 'p999'));
const level = z.looseObject(all(number, 'mean', 'min', 'max', 'final'));
const range = z.tuple([number, number]);
const usage = z.looseObject({
  ...all(measured, 'cpuUtilization', 'ioUtilization'),
  ...all(range.nullable(), 'cpuUtilizationRange', 'ioUtilizationRange'),
  ...all(level.nullable(), 'cpuQueue', 'ioQueue'),
});

const worst = z.object({ seconds: number, ...all(measured, 'mean', 'p50', 'p95', 'p99', 'p999') });
const timing = latency.extend({ share: measured.optional(), worstWindow: worst.optional() });

const figures = z.looseObject({
  ...all(counts, 'tasks', 'measuredTasks'),
  latency,
  throughput: number,
  slowestTask: measured,
  inSystem: number.optional(),
  worstWindow: worst.extend({ failed: measured }).optional(),
  timings: z.record(z.string(), timing).optional(),
  counters: z.record(z.string(), number),
  cluster: usage,
  values: z.record(z.string(), measured).optional(),
});

const scope = { ...all(z.string(), 'kind', 'name'), nodes: z.object(all(number, 'first', 'count')).optional() };

export const storedSummary: z.ZodType<StoredSummary> = figures.extend({
  fingerprint: z.string(),
  scopes: z.array(figures.extend(scope)).optional(),
  ...all(number, 'events', 'wallSeconds'),
  engineVersion: number.int().min(1),
  diagnosis: z.looseObject({
    ...all(measured, 'offeredLoad', 'suggestedWarmupSeconds'),
    isBacklogGrowing: z.boolean(),
    warmupSeconds: number,
  }),
  outdated: z.never().optional(),
});

const histogram = z.object({ bins: z.instanceof(Uint16Array), counts: z.instanceof(Float64Array) });
const matrix = z.array(z.array(number));

const overTime = {
  signals: z
    .array(
      z.object({
        ...all(z.string(), 'id', 'label'),
        unit: z.enum(SIGNAL_UNITS),
        tracks: z.array(z.object({ name: z.string(), members: number })).min(1),
        count: z.instanceof(Float64Array),
        ...all(z.instanceof(Float32Array), 'sum', 'min', 'max'),
      }),
    )
    .min(1),
  latencyHistograms: z.array(histogram),
  timings: z.record(z.string(), z.object({ histogram, byBucket: z.array(histogram) })).optional(),
};

const lists = Object.values(MODELS).flatMap((model) => Object.keys(model.lists ?? {}));

export const runDetails: z.ZodType<RunDetails> = z
  .object({
    members: z.object({
      ...(all(z.array(z.looseObject({ name: z.string() })).optional(), ...lists) as object),
      nodes: z.array(usage.extend({ name: z.string(), completed: number, latency })),
      transfers: z.object(all(matrix, 'forwarded', 'stolen')).optional(),
    }),
    histogram,
    series: z.object({
      ...all(number, 'bucketSeconds', 'buckets', 'endSeconds'),
      ...overTime,
      episodes: z.array(z.object({ node: z.string(), kind: z.enum(EPISODE_KINDS), ...all(number, 'from', 'to') })),
      episodesCutAt: measured,
    }),
    scopes: z.array(z.object({ histogram, ...overTime })).optional(),
  })
  .refine(
    ({ series, scopes = [] }) =>
      [series, ...scopes].every(({ signals }) =>
        signals.every(({ tracks, count }) => count.length === tracks.length * series.buckets),
      ),
    'has series of the wrong length',
  );
