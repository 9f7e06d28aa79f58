// The workbench's methods and events. Every host checks calls against this, and pages take their types from it.
import { z } from 'zod';
import { type Comparison, comparison, pick, TABLE_NAMES } from '../analysis/comparison';
import type { Diagram } from '../analysis/diagram/diagram';
import type { DiagramLayout } from '../analysis/diagram/layout';
import { LABEL_LIMITS, type Labels } from '../analysis/experiment-labels';
import type { Figure } from '../analysis/figures/figure';
import type { FitCheck } from '../analysis/fit-check';
import { openComparison, type Unsaved } from '../analysis/open-comparison';
import type { Picture } from '../analysis/picture';
import type { Playback } from '../analysis/playback/types';
import type { Report } from '../analysis/report';
import type { StoredSummary } from '../analysis/runs';
import type { SlowTask } from '../analysis/slowest';
import type { TraceProfile } from '../analysis/trace-profile';
import type { Trial } from '../analysis/trial';
import { TRACE_LIMITS } from '../engine/trace-options';
import type { Mapping } from '../scenario/data';
import { FILE_LIMITS } from '../scenario/limits';
import type { TraceAnswer } from '../scenario/trace-sections';
import type { Fit } from '../traces/fit/fit';
import type { TracePreview } from '../traces/preview';

const id = z.number().int().min(0);
export const name = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,200}$/u, 'must be one line of 1 to 200 characters');
/** Roomier than a valid scenario, so that an edit which is too long is still kept. */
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
  /** Those of a trace that say how to read the files. */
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
    z.object({ kind: z.literal('data'), data: z.enum(['summary', 'series']), format: z.literal('csv') }),
    z.object({ kind: z.literal('report'), format: z.enum(['html', 'md']) }),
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

  /** Cancels the trial that this page asked for before. `point` names the swept values to try. */
  'trials.run': z.object({
    page: z.uuid(),
    text,
    handle,
    point: z.string().nullable().default(null),
    mayRunScript: z.boolean().default(false),
  }),
  'trials.cancel': z.object({ page: z.uuid() }),

  /** These take files that the host was handed. */
  'recordings.fit': recording.extend({ cores: z.array(z.object({ service: z.string(), cores: id.min(1).max(1e6) })) }),
  /** Queues the measured run, unless the workspace has it. */
  'recordings.keep': recording,
  /** The first rows of the first file, as these keys read them. */
  'recordings.preview': recording,
  /** The sum by which a scenario names the files together. */
  'recordings.sum': recording,
  /** Of the recording that is being read. */
  'recordings.progress': none,

  'experiments.submit': z.object({
    text,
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
  'analysis.trafficSweep': z.object({ experiment: id }),
  'export.render': exportRequest,

  'comparisons.list': none,
  'comparisons.save': z.object({ name, view: comparison }),
  'comparisons.delete': z.object({ name }),
  'comparisons.remember': z.object({ was: openComparison, now: openComparison }),
};

export type Method = keyof typeof PARAMETERS;
export type Input<Name extends Method> = z.input<(typeof PARAMETERS)[Name]>;
export type Params<Name extends Method> = z.output<(typeof PARAMETERS)[Name]>;
export type ExportRequest = z.output<typeof exportRequest>;
export type LinkedFile = z.output<typeof linkedFile>;
export type SettingKey = Params<'settings.set'>['key'];

interface Results {
  'workspace.info': { file: string; settings: Partial<Record<SettingKey | 'comparison', unknown>> };
  'workspace.compact': { bytesBefore: number; bytesAfter: number };
  'examples.list': Example[];
  'traces.find': FoundTrace;
  'recordings.fit': FittedRecording;
  'recordings.keep': number;
  'recordings.preview': TracePreview;
  'recordings.sum': string;
  'recordings.progress': number;
  'trials.run': TrialAnswer;
  'scenarios.list': SavedScenario[];
  'scenarios.create': SavedScenario;
  /** False where another window has changed the text meanwhile. Nothing is then stored. */
  'scenarios.update': boolean;
  'scenarios.removed': RemovedScenario[];
  'scenarios.versions': ScenarioVersion[];
  'scenarios.version': string;
  'experiments.submit': Experiment;
  /** As they are now stored. */
  'experiments.label': Labels;
  /** `tag` is the filter in effect: one that is not among `tags` filters nothing. */
  'experiments.list': { rows: Experiment[]; total: number; tags: string[]; tag: string | null };
  'experiments.get': Experiment & { text: string; isDeleted: boolean };
  'points.list': PointRow[];
  'runs.list': RunRow[];
  'queue.state': QueueState;
  'analysis.report': Report & { deleted: number[] };
  'analysis.figure': Figure;
  'analysis.playback': Playback;
  'analysis.slowTasks': SlowTask[];
  'analysis.scenario': string;
  'analysis.fit': FitCheck | null;
  'analysis.trafficSweep': { name: string; text: string };
  'export.render': { base64: string; warnings: string[] };
  'comparisons.remember': Unsaved[];
  'comparisons.list': { name: string; view: Comparison }[];
}

export type Result<Name extends Method> = Name extends keyof Results ? Results[Name] : unknown;

/** The one event: these kinds of data have changed, so whoever shows them should ask again. */
export type Topic = 'queue' | 'runs' | 'scenarios' | 'comparisons' | 'settings';

export interface Example {
  /** What it answers, and where that stands among the questions. */
  question: string;
  questionRank: number;
  name: string;
  description: string;
  text: string;
  /** The figure that its results open on, and how many runs those are. */
  answer: Picture & { size: string };
}

export interface SavedScenario {
  id: number;
  name: string;
  text: string;
  /** The file that it was last read from or written to, with the text that the file then had. */
  file: LinkedFile | null;
  editedAt: number | null;
}

export interface ScenarioVersion {
  version: number;
  replacedAt: number;
  lines: number;
}

export interface RemovedScenario extends Omit<SavedScenario, 'file' | 'editedAt'> {
  removedAt: number;
}

/** Without a trial: the queue has every core, its script may not run, or it would take too long. */
export type TrialAnswer =
  { is: 'done'; trial: Trial; points: string[] } | { is: 'busy' | 'script' | 'too large' | 'cancelled' };

export type RunState = 'queued' | 'running' | 'done' | 'failed' | 'cancelled';

/** Means over the finished runs. */
export interface Headline {
  mean: number | null;
  p99: number | null;
  lost: number | null;
  utilization: number | null;
  /** Whether the latency of some run depends on how long it is. */
  isOverloaded: boolean;
}

/** An experiment with a sweep has no headline of its own. */
export interface Experiment extends Headline, Record<RunState, number> {
  number: number;
  uuid: string;
  name: string;
  model: string;
  tags: string[];
  note: string;
  createdAt: number;
  sweptPaths: string[];
  points: number;
  replications: number;
  runs: number;
  /** Runs whose results were already in the workspace. */
  reused: number;
  isPaused: boolean;
  expectedEventsPerRun: number;
  /** A search adds runs as it goes, and uses only some of its points. */
  isSearch: boolean;
  /** Whether it adds replications until its intervals are narrow enough. */
  hasPrecision: boolean;
  shards: number | null;
  /** Numbered from 1. */
  missingShards: number[];
  /** Why the first failed run failed. */
  error: string | null;
}

export interface FoundTrace extends TraceAnswer {
  profile?: TraceProfile | null;
}

export interface Imported {
  /** What the workspace did not have before. */
  added: Record<'experiments' | 'runs' | 'scenarios' | 'comparisons', number>;
  /** A sentence for each experiment whose name, tags or note differed from the workspace's. */
  notes: string[];
  /** All that the bundle has, as they now stand. */
  experiments: Experiment[];
}

export interface OfferedTrace {
  name: string;
  sha256: string;
  /** Absent for spans, and for a log that needs its `format`. */
  preview?: TracePreview;
  spans?: 'json' | 'table';
}

export interface FittedRecording extends Omit<Fit, 'replayed'> {
  name: string;
  calls: { diagram: Diagram; layout: DiagramLayout; bottleneck?: string };
  /** These three are of the requests. */
  shapes: Pick<TraceProfile, 'arrivals' | 'durations'>;
  spanNs: number;
  meanNs: number;
}

/** What came of a file that the user handed over. A bundle has been imported by then. */
export type Opened =
  | { kind: 'scenario'; file: LinkedFile }
  | { kind: 'trace'; trace: OfferedTrace }
  /** Its files wait to be taken. */
  | { kind: 'folder'; notes: string[] }
  | { kind: 'bundle'; name: string; imported: Imported };

export interface PointRow extends Headline {
  point: number;
  params: Mapping;
  runs: number;
  done: number;
}

export interface RunRow {
  id: number;
  point: number;
  replication: number;
  params: Mapping;
  state: RunState;
  progress: number;
  error: string | null;
  summary: StoredSummary | null;
}

export interface QueueEntry extends Experiment {
  progress: number;
  /** Leaves out the runs that a pause holds back. */
  secondsLeft: number;
}

export interface QueueState {
  isPaused: boolean;
  /** Why nothing can be saved. No run starts until the queue is resumed. */
  problem: string | null;
  workers: number;
  eventsPerSecond: number;
  /** In the order in which they will run. */
  active: QueueEntry[];
  ended: QueueEntry[];
}
