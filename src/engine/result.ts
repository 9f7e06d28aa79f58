// What a run yields, for every model. Times are in seconds, and null means that nothing was measured.

export interface TaskCounts {
  arrived: number;
  completed: number;
  failed: number;
  inSystem: number;
}

export interface SampleSummary {
  mean: number | null;
  min: number | null;
  max: number | null;
}

export interface LatencySummary extends SampleSummary {
  p50: number | null;
  p95: number | null;
  p99: number | null;
  p999: number | null;
}

/** A level from warm-up to duration, weighted by time. `final` is its value when the run ended. */
export interface LevelSummary {
  mean: number;
  min: number;
  max: number;
  final: number;
}

/** The figures that a node and the whole cluster both have. */
export interface Usage {
  cpuUtilization: number | null;
  cpuUtilizationRange: [number, number] | null;
  ioUtilization: number | null;
  ioUtilizationRange: [number, number] | null;
  cpuQueue: LevelSummary | null;
  ioQueue: LevelSummary | null;
}

export interface NodeSummary extends Usage {
  name: string;
  completed: number;
  /** The completions that `latency` covers. Runs of version 1 lack it. */
  measured?: number;
  latency: LatencySummary;
}

/** The figures of each node, and any further lists that the model declares. */
export interface Members {
  nodes: NodeSummary[];
  /** Tasks that moved after the warm-up, from the node of the row to the node of the column. */
  transfers?: { forwarded: number[][]; stolen: number[][] };
}

/** What a model says of the whole system, or of one scope. */
export interface Account {
  /** Over the whole run. */
  counters: Record<string, number>;
  cluster: Usage;
  /** What the model's own metrics read, where that is not a count. */
  values?: Record<string, number | null>;
}

/** The part of a result that the model assembles. */
export interface ModelReport extends Account, Members {
  /** In place of the recorder's, which covers the time and node of each completion. */
  fingerprint?: string;
  /** One for each of the recorder's scopes, in their order. */
  scopes?: Account[];
}

/** Each figure is the worst of any window of `seconds`, so they need not come from the same one. */
export interface WorstWindow extends Omit<LatencySummary, 'min' | 'max'> {
  seconds: number;
}

export interface TimingSummary extends LatencySummary {
  /** For a timing that is often 0: the share of tasks for which it is not. */
  share?: number | null;
  /** For a scenario that has a `window`. */
  worstWindow?: WorstWindow;
}

/** What the recorder says of the whole system, or of one scope. */
export interface TaskFigures {
  tasks: TaskCounts;
  /** The tasks that arrived at or after the warm-up. `latency` covers the completed ones among them. */
  measuredTasks: TaskCounts;
  latency: LatencySummary;
  /** Completions per second from warm-up to duration. */
  throughput: number;
  /** The mean number of tasks in the system from warm-up to duration. Older runs lack it. */
  inSystem?: number;
  /** The measured task with the largest latency. Tasks are numbered from 1 in order of arrival. */
  slowestTask: number | null;
  /** For a scenario that has a `window`. `failed` is a share of the tasks that ended in the window. */
  worstWindow?: WorstWindow & { failed: number | null };
  /** The timings besides latency, by id. Older runs lack them. */
  timings?: Record<string, TimingSummary>;
}

/** All that a metric may read. */
export interface Figures extends TaskFigures, Account {}

/** A part of a system that has results of its own, such as a client or a service. */
export interface ScopeName {
  kind: string;
  name: string;
}

export interface Scope extends ScopeName {
  /** The nodes that belong to it. */
  nodes?: { first: number; count: number };
}

/** Small whatever the run's length, so that lists can read it. */
export interface RunSummary extends Figures {
  fingerprint: string;
  events: number;
  scopes?: (Scope & Figures)[];
}

/** The bins of a latency histogram that are not empty, in rising order. */
export interface SparseHistogram {
  bins: Uint16Array;
  counts: Float64Array;
}

/** `share` is a fraction of 1, and `s` is seconds. */
export const SIGNAL_UNITS = ['share', 's', 'tasks', 'tasks/s', 'cores', ''] as const;
export type SignalUnit = (typeof SIGNAL_UNITS)[number];

export interface SignalInfo {
  id: string;
  label: string;
  unit: SignalUnit;
}

export interface DeclaredSignal extends SignalInfo {
  /** Whether it counts waiting tasks, so that its steady growth means overload. */
  isBacklog?: boolean;
  /** Whether a run's page shows it unasked. */
  isLeading?: boolean | 'if it changes';
  /** The list of members that its tracks are of, where that is not `nodes`. */
  list?: string;
}

/**
 * One quantity over time. Each array has a row of buckets for each track. A bucket's mean is sum / count, where the
 * count is of samples, or of seconds for a level. A bucket with a count of 0 has no value.
 */
export interface Signal extends SignalInfo {
  /** The first is the whole cluster. The others are members, or runs of members where there are very many. */
  tracks: { name: string; members: number }[];
  count: Float64Array;
  sum: Float32Array;
  min: Float32Array;
  max: Float32Array;
}

export const EPISODE_KINDS = ['failure', 'reboot', 'slowdown', 'errors', 'starting', 'deploy'] as const;

/** An interval in which a node was not normal. A `deploy` concerns a whole service, and names its first replica. */
export interface Episode {
  node: string;
  kind: (typeof EPISODE_KINDS)[number];
  from: number;
  to: number;
}

export type NodeEpisode = Episode & { kind: Exclude<Episode['kind'], 'deploy'> };

/** A deploy happens to a whole service, although its episode names the first replica. */
export function isOfOneNode(episode: Episode): episode is NodeEpisode {
  return episode.kind !== 'deploy';
}

export interface TimingDetails {
  histogram: SparseHistogram;
  /** For each bucket, a coarse histogram of the times that ended in it. */
  byBucket: SparseHistogram[];
}

export interface Series {
  bucketSeconds: number;
  buckets: number;
  /** When the run ended, which cuts the last bucket short. */
  endSeconds: number;
  signals: Signal[];
  /** For each bucket, a coarse histogram of the latencies that ended in it. */
  latencyHistograms: SparseHistogram[];
  /** The timings besides latency, by id. Each also has a signal of that id. */
  timings?: Record<string, TimingDetails>;
  episodes: Episode[];
  /** Episodes that began at or after this time were too many to keep. */
  episodesCutAt: number | null;
}

/** A scope's signals have one track, and the buckets of the run's series. */
export interface ScopeDetails extends Pick<Series, 'signals' | 'latencyHistograms' | 'timings'> {
  histogram: SparseHistogram;
}

export interface RunResult {
  summary: RunSummary;
  members: Members;
  histogram: SparseHistogram;
  series: Series;
  /** In the order of the summary's. */
  scopes?: ScopeDetails[];
}
