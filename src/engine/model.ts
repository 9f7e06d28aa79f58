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

/** What is known about a scenario without running it. */
export interface Outline {
  tiers: Tier[];
  /** Drawn in place of the tiers, for a model whose parts call one another. */
  graph?: CallGraph;
  arrivalsPerSecond: number;
  /** Offered work as a share of the CPU capacity. */
  offeredLoad: number;
  /**
   * The open-loop part of the offered load, which unlike closed-loop users does not back off under overload. It is
   * given for the whole system, and for each scope as the load on whatever that scope waits for, which may be its own
   * cores. If absent, all of the load is open-loop.
   */
  openLoads?: { whole: number; scopes: { load: number; isOwn: boolean; isAwaited: boolean }[] };
  /** Whether open-loop tasks ask for more than all of a pool that they wait for. That is an estimate, and may be too high. */
  isPoolFull?: boolean;
  expectedTasks: number;
  expectedEvents: number;
  /** Whether faults or a profile make some periods after the warm-up harder than others. */
  isUnsteady?: boolean;
  /** What it costs for an hour, at the size with which it starts. */
  cost?: number;
  /** Whether its size changes during the run, so that `cost` and the loads are only those of the start. */
  isElastic?: boolean;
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
  /** Counted from the model's own state, never from the recorder's totals, so that each checks the other. */
  tasksInSystem(): number;
  /** Whether there is background work that no task waits for. A drain waits for that work too. */
  hasAbandonedWork?(): boolean;
  /** A drain has run out of events. Throws a `RunLimitError` if the scenario itself is to blame. */
  onStall?(): void;
  report(): ModelReport;
}

/** A place in a scenario that may have a `trace`. */
export interface TraceOwner {
  /** A top-level key, whose value is the owner or a list of owners. */
  key: string;
  /** For each field of a trace, the owner's distribution that it replaces. */
  replaces: Partial<Record<'gap' | 'cpu' | 'io' | 'payload', string>>;
  /** Whether the owner needs a recording's visits as measured, with each visit's server and outcome. */
  isMeasured?: true;
  /** Whether the scenario needs each row's outcome. Called before validation. */
  keepsFailures?(settings: object): boolean;
}

/** A change to a model, after which some scenarios give another result. */
export interface Revision<Options> {
  /** The rule that holds since, as a clause. */
  what: string;
  touches(options: Options): boolean;
  /** Whether the revision changes only what is recorded, and not the simulated events. */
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

  /**
   * The parameters that are amounts of work, time or capacity, which a sensitivity lowers and raises. The pattern
   * matches a path with `/` between its keys, and `*` for each index of a list.
   */
  amounts?: RegExp;
  /** By dotted path, the amounts that were not written and have no fixed default. It gets valid settings, as written. */
  impliedAmounts?(settings: Record<string, unknown>): Record<string, number>;

  /** What its tasks are called. */
  noun?: 'request';
  /** Maps a parameter to the parameter that supplies its default. Both are dotted paths. */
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
  /** The metrics that only this model has. The summary table shows them by default. */
  metrics?: readonly Metric[];
  /** Beside the common ones. */
  fields?: Fields;
  /** The lists of members that it reports beside `nodes`, each with the word for one member. */
  lists?: Record<string, string>;
  scopes?: { kinds: readonly ScopeKind[]; of(options: Options): Scope[] };
  traceOwners?: readonly TraceOwner[];
  /** Oldest first, and append-only. The first revision is version 2. */
  revisions?: readonly Revision<Options>[];
}
