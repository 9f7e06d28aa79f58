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
  cpuUtilization: number;
  cpuUtilizationRange: [number, number];
  ioUtilization: number | null;
  ioUtilizationRange: [number, number] | null;
  cpuQueue: LevelSummary;
  ioQueue: LevelSummary | null;
}

export interface NodeSummary extends Usage {
  name: string;
  completed: number;
  latency: LatencySummary;
}

/** Every model gives these counters, and may add its own. */
export interface Counters extends Record<string, number> {
  forwarded: number;
  stolen: number;
  retries: number;
  duplicates: number;
  crashes: number;
  messages: number;
}

/** The part of a result that the model assembles. */
export interface ModelReport {
  counters: Counters;
  cluster: Usage;
  nodes: NodeSummary[];
  clients?: { name: string }[];
  /** Tasks that moved after the warm-up, from the node of the row to the node of the column. */
  transfers?: { forwarded: number[][]; stolen: number[][] };
}

/** Small whatever the run's size, so that lists can read it. */
export interface RunSummary {
  fingerprint: string;
  tasks: TaskCounts;
  /** The tasks that arrived at or after the warm-up. `latency` covers the completed ones among them. */
  measuredTasks: TaskCounts;
  latency: LatencySummary;
  /** Completions per second from warm-up to duration. */
  throughput: number;
  counters: Counters;
  cluster: Usage;
  /** The measured task with the largest latency. Tasks are numbered from 1 in order of arrival. */
  slowestTask: number | null;
  events: number;
}

/** The bins of a latency histogram that are not empty, in rising order. */
export interface SparseHistogram {
  bins: Uint16Array;
  counts: Float64Array;
}

/** `share` is a fraction of 1, and `s` is seconds. */
export type SignalUnit = 'share' | 's' | 'tasks' | 'tasks/s' | 'cores' | '';

export interface SignalInfo {
  id: string;
  label: string;
  unit: SignalUnit;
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

/** A stretch of time in which a node was not normal. */
export interface Episode {
  node: string;
  kind: 'failure' | 'reboot' | 'slowdown';
  from: number;
  to: number;
}

export interface Series {
  bucketSeconds: number;
  buckets: number;
  /** When the run ended, which cuts the last bucket short. */
  endSeconds: number;
  signals: Signal[];
  /** For each bucket, a coarse histogram of the latencies that ended in it. */
  latencyHistograms: SparseHistogram[];
  episodes: Episode[];
  /** Episodes that began at or after this time were too many to keep. */
  episodesCutAt: number | null;
}

export interface RunResult {
  summary: RunSummary;
  /** The figures of each node, and whatever else the model reports member by member. */
  members: Omit<ModelReport, 'counters' | 'cluster'>;
  histogram: SparseHistogram;
  series: Series;
}
