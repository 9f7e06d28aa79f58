// The library's public types. The package ships this file as it is, so it imports nothing.
// `library.ts` must implement it, and tests/library/types.test.ts compiles the output of each model against it.

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A scenario as YAML text, or as an object with the same keys. `rackbench/schema.json` describes them. */
export type Scenario = string | object;

/** Values by dotted path, such as `{ 'workload.load': 0.9 }`. */
export type Settings = Record<string, Json>;

export interface ValidateOptions {
  /** Replaces values of the scenario, as `--set` does. */
  set?: Settings;
  /** Where the paths of trace files start from. Defaults to the working folder. */
  folder?: string;
}

export interface RunOptions extends ValidateOptions {
  /** How many runs go at once. Defaults to at most one for each core. */
  jobs?: number;
  /** Stops the runs, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Lines and columns count from 1, and the end is exclusive. For an object, they refer to its YAML form. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Validation {
  /** A valid scenario may still have warnings. */
  isValid: boolean;
  diagnostics: Diagnostic[];
}

export class RackbenchError extends Error {
  constructor(code: 'input' | 'failed', message: string, diagnostics?: Diagnostic[]);
  /** `input` is for the caller to correct. `failed` is anything else, such as a script that threw. */
  readonly code: 'input' | 'failed';
  /** Empty unless a scenario is not valid. */
  readonly diagnostics: Diagnostic[];
}

/** Checks a scenario and its traces without running it. */
export function validate(scenario: Scenario, options?: ValidateOptions): Promise<Validation>;

/** Runs every sweep point and replication in worker processes, and resolves to what `rackbench run --json` prints. */
export function run(scenario: Scenario, options?: RunOptions): Promise<Results>;

/** Makes a scenario of a recording's files or folder. With no files, it fits the options `rate` and `latency`. */
export function fit(files: string | readonly string[], options?: FitOptions): Promise<Fit>;

// Results. Times are in seconds, shares are from 0 to 1, and null means that nothing was measured.

export interface Results {
  version: 1;
  /** For a scenario with a `search`: one for each point of its sweep. */
  search?: (Search | CheapestSearch)[];
  /** For a scenario with a `sensitivity`: one for each amount, the largest first. */
  sensitivity?: Sensitivity[];
  /** For a scenario with `objectives` or a `search`: one for each point and objective. A search judges its answer. */
  verdicts?: Verdict[];
  /** For a scenario with a `precision`: one for each point of its sweep. */
  precision?: Precision[];
  /** In sweep order, with replications innermost. */
  runs: Run[];
}

export interface Search {
  params: Settings;
  parameter: string;
  outcome: 'found' | 'close' | 'nowhere' | 'everywhere';
  value: Json;
  /** In a search for the most traffic: the arrivals a second at `value`. */
  perSecond?: number;
  /** With `nowhere`: whether the end of the range was still an improvement. */
  isStillHelping?: boolean;
  /** The answer as a sentence. */
  words: string;
  steps: { value: Json; replications: number; verdict: 'met' | 'missed' | 'overloaded' | 'close' | 'unmeasured' }[];
}

export interface CheapestSearch {
  params: Settings;
  minimize: string;
  outcome: 'found' | 'nowhere' | 'stopped';
  /** By path. Null unless fresh replications confirmed a design. */
  best: Settings | null;
  /** The minimized metric of `best`. */
  value: number | null;
  /** Without a `best`: the design that came nearest, and the paths whose range ended while more was still helping. */
  nearest?: Settings;
  stillHelping?: string[];
  /** The answer, and what was not proved. */
  words: string;
  designs: Record<'all' | 'tried' | 'overloaded' | 'invalid', number>;
}

/** The metric's changes as shares of its value, and their 95% half-widths. Null where a change is not valid. */
export interface Sensitivity extends Record<'low' | 'high' | 'lowMargin' | 'highMargin', number | null> {
  params: Settings;
  parameter: string;
}

export interface Verdict {
  params: Settings;
  /** Its place in `objectives`, from 0. */
  objective: number;
  verdict: 'met' | 'missed' | 'undecided';
  replications: number;
  isOverloaded: boolean;
  /** `margin` is the half-width of the mean's 95% interval. */
  limits: { metric: string; limit: number; mean: number | null; margin: number | null }[];
}

export interface Precision {
  params: Settings;
  replications: number;
  isMet: boolean;
  /** By metric, the half-width of its 95% interval as a share of its mean. */
  widths: Record<string, number | null>;
}

export interface Counts {
  arrived: number;
  completed: number;
  failed: number;
  /** Unfinished at the end. */
  inSystem: number;
}

export type Samples = Record<'mean' | 'min' | 'max', number | null>;
export type Percentiles = Record<'mean' | 'p50' | 'p95' | 'p99' | 'p999', number | null>;
export type Latency = Samples & Percentiles;

/** Weighted by time. `final` is the value when the run ended. */
export type Level = Record<'mean' | 'min' | 'max' | 'final', number>;

/** Each figure is the worst of any window of `seconds`. */
export interface WorstWindow extends Percentiles {
  seconds: number;
}

export interface Timing extends Latency {
  /** The share of tasks for which it is above 0. */
  share?: number | null;
  worstWindow?: WorstWindow;
}

export interface Usage {
  cpuUtilization: number | null;
  cpuUtilizationRange: [number, number] | null;
  ioUtilization: number | null;
  ioUtilizationRange: [number, number] | null;
  cpuQueue: Level | null;
  ioQueue: Level | null;
}

/** What the whole system and each of its scopes have. */
export interface Figures {
  tasks: Counts;
  /** Those that arrived after the warm-up. `latency` covers the completed ones among them. */
  measuredTasks: Counts;
  latency: Latency;
  /** Completions a second. */
  throughput: number;
  /** The mean number of tasks in the system. */
  inSystem?: number;
  slowestTask: number | null;
  /** For a scenario with a `window`. */
  worstWindow?: WorstWindow & { failed: number | null };
  /** Such as `waiting`, `lag` for a scenario with `queues`, and `firstToken` and `tokenGap` for a model server. */
  timings?: Record<string, Timing>;
  counters: Record<string, number>;
  cluster: Usage;
  /** The model's own metrics, such as `cost`. */
  values?: Record<string, number | null>;
}

/** A part of a system with results of its own. */
export interface Scope extends Figures {
  /** Such as `client`, `service`, `host` or `queue`. */
  kind: string;
  name: string;
  /** Its range among the run's `nodes`. */
  nodes?: { first: number; count: number };
}

/** A node, an executor or a replica. */
export interface NodeSummary extends Usage {
  name: string;
  completed: number;
  measured?: number;
  latency: Latency;
  /** These two are of an executor. */
  down?: number | null;
  storage?: Record<'jobQueue' | 'newJobs' | 'reRouted', Level | null>;
}

export interface ClientOfServices {
  name: string;
  tasks: Counts;
  measured: number;
  latency: Latency;
  throughput: number;
  /** By cause. */
  failures: Record<string, number>;
}

export interface ClientOfExecutors {
  name: string;
  sent: number;
  measured: number;
  gap: Samples;
  work: Samples;
  serviceTime: Samples;
}

export interface Service {
  name: string;
  measured: number;
  latency: Latency;
  cpuUtilization: number | null;
  cpuSeconds: number;
  wastedCpuSeconds: number;
  coreSeconds: number | null;
  cacheHitShare: number | null;
  throttledShare?: number | null;
  pausedShare?: number | null;
  visits: Counts & { rejected: number; cancelled: number };
  replicas: Record<'mean' | 'max' | 'final', number>;
  /** These three are of a model server. `prompt` includes prefixes, and `cached` is the part that was not computed. */
  tokens?: Record<'prompt' | 'cached' | 'output', number>;
  preemptions?: number;
  /** The requests that run on one replica. */
  batch?: Record<'mean' | 'max', number>;
  /** The failed attempts that were meant for it, by cause. */
  failures: Record<string, number>;
}

/** Its counts are over the whole run, so that `published` = `consumed` + `dead` + `backlog.final`. */
export interface Queue {
  name: string;
  published: number;
  consumed: number;
  dead: number;
  /** Deliveries after a message's first. */
  redelivered: number;
  backlog: Record<'mean' | 'max' | 'final', number>;
  /** The messages that `lag` covers. */
  measured: number;
  /** From publishing to the end of the visit that consumed a message. */
  lag: Latency;
}

export interface Load {
  offeredLoad: number | null;
  isBacklogGrowing: boolean;
}

/** Whether the run's statistics describe a steady state. */
export interface Diagnosis extends Load {
  warmupSeconds: number;
  suggestedWarmupSeconds: number | null;
  isMeasured?: true;
  collapsedSinceSeconds?: number;
  isSelfLimiting?: true;
  isOfUnawaited?: true;
  isPoolFull?: true;
  /** For an overloaded system, in the order of the run's `scopes`. */
  scopes?: (Load & { isOfCallee?: true })[];
}

export interface Run extends Figures {
  /** The swept values, as they were written. */
  params: Settings;
  replication: number;
  fingerprint: string;
  engineVersion: number;
  events: number;
  wallSeconds: number;
  diagnosis: Diagnosis;
  nodes: NodeSummary[];
  scopes?: Scope[];
  clients?: ClientOfServices[] | ClientOfExecutors[];
  services?: Service[];
  hosts?: { name: string; cpuUtilization: number | null }[];
  queues?: Queue[];
  /** Tasks that moved from the node of the row to the node of the column. */
  transfers?: Record<'forwarded' | 'stolen', number[][]>;
}

// Fits

/** One amount for every service, or one for each service by its name. */
export type ByService<Amount> = Amount | Record<string, Amount>;

export type TimeUnit = 'ns' | 'us' | 'ms' | 's' | 'min' | 'h' | 'd';

/** The flags of `rackbench fit`, in camel case. */
export interface FitOptions {
  /** These three are of each replica. A limit is in cores, such as `0.5` or `'500m'`. */
  cores?: ByService<number>;
  threads?: ByService<number>;
  limit?: ByService<number | string>;
  /** The mean cores in use over all replicas, or the path of a file of CPU use. */
  cpu?: ByService<number | string>;
  /** For the series of that file: the service of each label. */
  match?: Record<string, string>;
  hostCores?: number;
  /** The share of requests that were recorded, such as `0.01` or `'1%'`. */
  sampled?: number | string;
  set?: Settings;

  /** With no files, a dashboard's figures: `{ rate: '200/s', latency: { p50: '40ms', p99: '300ms' } }`. */
  rate?: string;
  latency?: { mean?: string; p50?: string; p95?: string; p99?: string };
  replicas?: number;

  /** How to read a file whose format is not recognized. */
  format?: string;
  time?: string;
  timeUnit?: TimeUnit;
  marks?: 'start' | 'end';
  duration?: string;
  end?: string;
  unit?: TimeUnit;
  server?: string;
  service?: string;
  status?: string;
  /** Such as `['method=GET,HEAD', 'path!=/health']`. */
  filter?: string[];
  from?: string;
  to?: string;
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  decimal?: 'point' | 'comma';
  header?: boolean;
  keepNames?: boolean;

  /** Stops the fit while it reads, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Simulated latency over recorded latency, minus 1. */
export type Errors = Partial<Record<'mean' | 'p50' | 'p95' | 'p99', number | null>>;

export interface Fit {
  /** YAML, ready for `run`. */
  scenario: string;
  /** In requests a second. `wanted` is the fact that would narrow the range most. */
  capacity: { low: number; estimate: number; high: number | null; bottleneck: string; wanted: string } | null;
  errors: Errors | null;
  /** In the busier part of the recording, for a fit of the quieter part alone. */
  busyErrors: Errors | null;
  /** For a model server's benchmark: the errors on each of its files. */
  runs?: { file: string; firstToken: Errors; tokenGap: Errors; latency: Errors }[];
  notes: string[];
}
