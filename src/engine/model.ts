import type { z } from 'zod';
import type { PolicyChoice } from './balancing/option';
import type { CallGraph } from './call-graph';
import type { Fields } from './fields';
import type { Finding } from './findings';
import type { EventQueue } from './kernel/event-queue';
import type { Streams } from './kernel/random';
import type { Metric } from './metrics';
import type { CommonOptions } from './options';
import type { Population } from './recording/population';
import type { Recorder } from './recording/recorder';
import type { Tracer } from './replay/tracer';
import type { Resource } from './resources';
import type { DeclaredSignal, ModelReport, Scope, ScopeName } from './result';
import type { ScopeKind } from './scope-kinds';
import type { Theory } from './theory/formula';
import type { Timing } from './timings';
import type { TraceSource } from './traces';

/** One column of the preview's drawing. */
export interface Tier {
  title: string;
  /** What crosses the arrow from the tier before. */
  link?: string;
  boxes: { name: string; count: number; details: string[]; cores?: number }[];
}

/** What can be told of a scenario without running it. */
export interface Outline {
  tiers: Tier[];
  /** Drawn in place of the tiers, for a model whose parts call one another. */
  graph?: CallGraph;
  arrivalsPerSecond: number;
  /** Offered work as a share of the CPU capacity. */
  offeredLoad: number;
  /**
   * The part of that which does not give way, as users who wait for their answers do: for the whole system, and for
   * each scope on whatever it waits for, which may be its own cores. Without this, all of it.
   */
  openLoads?: { whole: number; scopes: { load: number; isOwn: boolean; isAwaited: boolean }[] };
  expectedTasks: number;
  expectedEvents: number;
  /** Whether faults or a profile make some periods after the warm-up harder than others. */
  isUnsteady?: boolean;
}

export interface RunContext {
  events: EventQueue;
  streams: Streams;
  recorder: Recorder;
  traces: TraceSource;
  /** Present only in a replay. Call it as `tracer?.…`, so that the arguments are not even computed otherwise. */
  tracer?: Tracer;
}

/** One run of a model. Constructing it schedules its first events. */
export interface Simulation {
  handle(kind: number, subject: number): void;
  /** Counted from where the tasks are, never from the recorder's totals, so that each checks the other. */
  tasksInSystem(): number;
  /** Whether work goes on that no task waits for. A drain waits for it too. */
  hasAbandonedWork?(): boolean;
  /** A drain has run out of events. Throws a `RunLimitError` if the scenario itself is to blame. */
  onStall?(): void;
  report(): ModelReport;
}

/** A place in a scenario that may have a `trace`. */
export interface TraceOwner {
  /** A top-level key, whose value is the owner or a list of owners. */
  key: string;
  /** The owner's distributions that a trace stands in for, by what the trace gives. */
  replaces: Partial<Record<'gap' | 'cpu' | 'io' | 'payload', string>>;
  /** Whether it wants a recording's visits as they were measured, with where and how each ended. */
  isMeasured?: true;
  /** Whether a scenario, which has not been validated, wants to know how each row ended. */
  keepsFailures?(settings: object): boolean;
}

/** A change to a model, after which some scenarios give another result. */
export interface Revision<Options> {
  /** The rule that holds since, as a clause. */
  what: string;
  touches(options: Options): boolean;
  /** Whether the same happens as before, and only what is kept of it differs. */
  isOfRecords?: boolean;
}

/** All that the rest of the program knows of a model. Storage, tables, charts and searches follow from it. */
export interface Model<Options extends CommonOptions> {
  schema: z.ZodObject & z.ZodType<Options>;
  /** Rules that span several keys. The other methods are called only when there is no error among these. */
  check(options: Options): Finding[];
  outline(options: Options): Outline;
  nodes(options: Options): Population;
  /** For a scenario that gives no `window`. */
  defaultWindowNs?(options: Options): number | undefined;
  start(options: Options, context: RunContext): Simulation;
  /** Whether it simulates nothing, and only shows a recording of a real system. Such a run has no replay. */
  isMeasured?: true;
  /** Every policy that a run would use. */
  policies?(options: Options): PolicyChoice[];

  /** The formula that describes a scenario exactly, if one does. With `part`, its values are those of that scope. */
  theory?(options: Options, part?: ScopeName): Theory | undefined;

  /** What its tasks are called. */
  noun?: 'request';
  /** For a parameter that is not given, the one whose value holds in its place. Both are dotted paths. */
  inherits?(path: string, parameters: Record<string, unknown>): string | undefined;
  /** The times that it measures for each task, besides latency. */
  timings?: readonly Timing[];
  resources?: readonly Resource[];
  /** Which of `COUNTERS` it has. Its report may hold further counters. */
  counters?: readonly Metric[];
  /** Every signal that it may record, besides those of its timings and resources. */
  signals: readonly DeclaredSignal[];
  /** Signals of one unit that are read against each other, and so share a chart. A run's page leads with these. */
  charts?: readonly { id: string; label: string; signals: readonly string[] }[];
  /** Those that only this model has. The summary table shows them unasked. */
  metrics?: readonly Metric[];
  /** Beside the common ones. */
  fields?: Fields;
  /** The lists of members that it reports beside `nodes`, each with the word for one member. */
  lists?: Record<string, string>;
  scopes?: { kinds: readonly ScopeKind[]; of(options: Options): Scope[] };
  traceOwners?: readonly TraceOwner[];
  /** Oldest first, and only ever added to: the first made version 2. */
  revisions?: readonly Revision<Options>[];
}
