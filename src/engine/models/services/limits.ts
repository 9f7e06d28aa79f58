/** What a system of services may ask of the machine. The scenario reference prints these. */
export const SERVICES_LIMITS = {
  clients: 500,
  services: 500,
  /** Of all services together, as are the next two. An autoscaled service counts with its `max`. */
  endpoints: 2000,
  steps: 50_000,
  replicas: 100_000,
  /** Machines, of all entries of `hosts` together. */
  hosts: 1000,
  /** One client's `count`. */
  callers: 100_000,
  /** Of all clients together. */
  users: 1_000_000,
  /** Steps within steps. */
  nesting: 16,
  /** Repetitions of one step. */
  times: 100_000,
  /** Of one call: attempts by retry, and copies by hedging. */
  attempts: 1000,
  /** Of a caller and a replica, wherever numbers are kept for each. */
  pairs: 1 << 24,
  /** What callers keep for their policies, connections and hedges, in records of about 250 bytes. */
  callerRecords: 2_000_000,
  /** In all the caches of all replicas. */
  cachedKeys: 1 << 24,
  /** Shared stretches of prompts, in all replicas of one model server and in what their callers remember. */
  cachedPrefixes: 4_000_000,
  queues: 100,
  /** Of one queue. */
  partitions: 10_000,
  /** Messages that are neither consumed nor dead, in all queues together. They take 360 MB. */
  backlog: 5_000_000,
  /** Of one service. */
  pools: 100,
  /** Each entry of `faults` counts once for each replica that it names. */
  faults: 2_000_000,
  /** Requests, calls, attempts and visits that are under way at once, each kind by itself. Together they take 800 MB. */
  underWay: 600_000,
} as const;
