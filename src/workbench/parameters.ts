// The parameters of each of the workbench's methods. Every call is checked against these, whichever host it came through.
import { z } from 'zod';
import { comparison, pick, TABLE_NAMES } from '../analysis/comparison';
import { LABEL_LIMITS } from '../analysis/experiment-labels';
import { openComparison } from '../analysis/open-comparison';
import { TRACE_LIMITS } from '../engine/trace-options';
import { FILE_LIMITS } from '../scenario/limits';
import { knownSchema } from '../traces/fit/known';
import { figuresSchema, pinnedFiles } from '../scenario/fit-sources';

const id = z.number().int().min(0);
export const name = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,200}$/u, 'must be one line of 1 to 200 characters');
/** Longer than a valid scenario may be, so that an edit which is too long is still saved. */
export const text = z.string().max(4 * FILE_LIMITS.bytes);
const none = z.object({});
const page = { offset: id.default(0), limit: z.number().int().min(1).max(FILE_LIMITS.runs).default(100) };
export const linkedFile = z.object({ handle: z.string().nullable(), name: z.string(), text });
const scenario = z.object({ name, text, file: linkedFile.nullable().default(null) });
/** Of the scenario's file, beside which its traces are looked for. */
const handle = z.string().nullable().default(null);
const recording = z.object({
  files: z
    .array(z.object({ name: z.string().min(1).max(1000), sha256: z.string().length(64) }))
    .min(1)
    .max(TRACE_LIMITS.files),
  /** The trace keys that say how to read the files, such as `format` and `time`. */
  keys: z.record(z.string(), z.json()).default({}),
});
const labels = z.object({
  name,
  tags: z.array(name).max(LABEL_LIMITS.tags),
  note: z.string().max(LABEL_LIMITS.noteLetters),
});
const target = z.object({ experiment: id, run: id.optional() });
const figureFormat = z.enum(['svg', 'png', 'pdf', 'csv']);
const trialTail = z.object({
  p99: z.number().nullable(),
  tokens: z.object({ firstToken: z.number().nullable(), tokenGap: z.number().nullable() }).optional(),
  tail: z.array(z.object({ above: z.number().positive(), seconds: z.number().positive() })).max(1000),
});

export const exportRequest = z.intersection(
  z.object({ view: comparison }),
  z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('figure'),
      chart: z.string(),
      only: z.string().optional(),
      format: figureFormat,
    }),
    /** A trial is never stored, so the page hands back what it drew. */
    z.object({ kind: z.literal('trial'), trial: trialTail, before: trialTail.optional(), format: figureFormat }),
    z.object({
      kind: z.literal('table'),
      table: z.enum(TABLE_NAMES),
      format: z.enum(['csv', 'md', 'tex']),
    }),
    z.object({
      kind: z.literal('data'),
      data: z.enum(['summary', 'series', 'requests']),
      /** Keeps only the series that this chart draws. */
      chart: z.string().optional(),
      format: z.literal('csv'),
    }),
    z.object({ kind: z.literal('report'), format: z.enum(['html', 'md']) }),
    z.object({ kind: z.literal('brief'), format: z.enum(['pdf', 'html', 'md']) }),
    /** Without picks, the whole workspace. */
    z.object({ kind: z.literal('bundle'), format: z.literal('rackbundle') }),
  ]),
);

export const PARAMETERS = {
  'workspace.info': none,
  'workspace.compact': none,
  'settings.set': z.object({ key: z.enum(['theme', 'screen', 'scenario', 'trials']), value: z.json() }),
  'examples.list': none,

  'scenarios.list': none,
  'scenarios.create': scenario,
  /** `was` is the scenario as the caller last saw it stored. */
  'scenarios.update': z.object({ id, was: scenario, now: scenario }),
  'scenarios.delete': z.object({ id }),
  'scenarios.removed': none,
  'scenarios.restore': z.object({ id }),
  /** The texts that it had before, newest first. */
  'scenarios.versions': z.object({ id }),
  'scenarios.version': z.object({ version: id }),

  /** Answers a request that validation made. With `keeps`, the workspace stores its rows. */
  'traces.find': z.object({ request: z.string().max(FILE_LIMITS.bytes), handle, keeps: z.boolean().default(false) }),

  /** `point` names the swept values to try. */
  'trials.run': z.object({
    text,
    handle,
    point: z.string().nullable().default(null),
    mayRunScript: z.boolean().default(false),
  }),

  /** These take files that the host was handed. */
  'recordings.fit': recording.extend({ known: knownSchema.default({}) }),
  /** Queues the measured run, unless the workspace has it. */
  'recordings.keep': recording,
  /** The first rows of the first file, as these keys read them. */
  'recordings.preview': recording,
  /** The sum by which a scenario names the files together. */
  'recordings.sum': recording,
  /** The names of the series in a file of CPU use. */
  'recordings.series': recording,
  /** Finds the files that a fitted scenario names, by their sum or beside its own file. */
  'recordings.recall': pinnedFiles.extend({ handle }),
  /** Fits one service to a dashboard's figures. */
  'recordings.fitFigures': z.object({ figures: figuresSchema, known: knownSchema }),

  'scenarios.choices': z.object({ text, handle }),

  'experiments.submit': z.object({
    text,
    /** Whether to add replications until the objectives are decided, as `rackbench check` does. */
    isCheck: z.boolean().default(false),
    /** For a scenario that has no `name`. */
    name,
    overrides: z.array(z.object({ path: z.string(), value: z.unknown() })).default([]),
    handle,
  }),
  'experiments.list': z.object({
    ...page,
    search: z.string().default(''),
    tag: z.string().nullable().default(null),
    state: z.enum(['any', 'finished', 'active', 'stopped', 'deleted']).default('any'),
    sort: z.enum(['number', 'name', 'runs', 'mean', 'p99', 'lost', 'utilization']).default('number'),
    isDescending: z.boolean().default(true),
  }),
  'experiments.get': z.object({ experiment: id }),
  /** `was` has the labels that the caller began to edit. What another window has changed since is kept. */
  'experiments.label': labels.extend({ experiment: id, was: labels.optional() }),
  'experiments.delete': z.object({ experiments: z.array(id) }),
  'experiments.restore': z.object({ experiments: z.array(id) }),
  'points.list': z.object({ experiment: id, point: id.optional(), ...page }),
  'runs.list': z.object({
    experiment: id,
    point: id.optional(),
    state: z.enum(['failed', 'done']).optional(),
    ...page,
  }),

  'queue.state': none,
  /** Without an experiment, the whole queue. Runs that have started go on. */
  'queue.pause': z.object({ experiment: id.optional(), isPaused: z.boolean() }),
  /** Puts an experiment before another, or last. */
  'queue.move': z.object({ experiment: id, before: id.nullable() }),
  'queue.cancel': target,
  'queue.retry': target,
  'queue.clear': none,

  'analysis.report': z.object({ view: comparison }),
  'analysis.figure': z.object({ view: comparison, chart: z.string() }),
  'analysis.playback': z.object({ view: comparison }),
  /** Of the group in focus. */
  'analysis.slowTasks': z.object({ view: comparison }),
  /** A group's scenario as YAML, with its swept values in place. */
  'analysis.scenario': z.object({ experiment: id, point: id }),
  'analysis.fit': z.object({ picks: z.array(pick).length(2) }),
  /** The scenario of an experiment, with `traffic` swept up to its capacity. */
  'analysis.point': z.object({ experiment: id, point: id }),
  'export.render': exportRequest,

  'comparisons.list': none,
  'comparisons.save': z.object({ name, view: comparison }),
  'comparisons.delete': z.object({ name }),
  'comparisons.remember': z.object({ was: openComparison, now: openComparison }),
};
