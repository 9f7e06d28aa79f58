/** A kind of part that has results of its own. Each has a table, with a row for each such part. */
export interface ScopeKind {
  kind: string;
  /** The table's name, as `--table` takes it. */
  table: string;
  /** The ids of the metrics in its columns. */
  metrics: readonly string[];
  /** The ids of metrics that such a part never has. */
  lacks?: readonly string[];
  note?: string;
}

const OF_MACHINES = [
  'batch',
  'maxBatch',
  'memory',
  'cachedShare',
  'preemptions',
  'cost',
  'cpuUtilization',
  'cpuQueue',
  'replicas',
  'coreSeconds',
  'throttledShare',
  'pausedShare',
];

export const CLIENTS: ScopeKind = {
  kind: 'client',
  table: 'clients',
  metrics: ['firstToken.p99', 'tokenGap.p99', 'mean', 'p50', 'p99', 'lost', 'throughput', 'worstFailed'],
  lacks: OF_MACHINES,
};

export const HOSTS: ScopeKind = {
  kind: 'host',
  table: 'hosts',
  metrics: ['mean', 'p99', 'cpuUtilization', 'cpuQueue', 'throughput'],
  note: "A host's figures are of the visits to the replicas on it.",
};

export const QUEUES: ScopeKind = {
  kind: 'queue',
  table: 'queues',
  metrics: ['lag.mean', 'lag.p99', 'lag.max'],
  lacks: OF_MACHINES,
  note: "A queue's figures are of its messages.",
};

export const SERVICES: ScopeKind = {
  kind: 'service',
  table: 'services',
  metrics: ['mean', 'p99', 'failed', 'cpuUtilization', 'cpuQueue', 'throughput'],
  note: "A service's figures are of the visits to it.",
};
