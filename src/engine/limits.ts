/** What one run may ask of the machine. The scenario reference prints these. */
export const RUN_LIMITS = {
  nodes: 1_000_000,
  /** Keeps every instant below 2^53, where whole nanoseconds stop being exact. */
  durationNs: 100 * 86_400 * 1e9,
  /** A task counts as at least three events, so the histograms' 32-bit counts cannot overflow. */
  events: 10_000_000_000,
  tasksInSystem: 1 << 24,
  pendingEvents: 1 << 24,
  /** Each node's histogram takes about 10 kB. Larger clusters keep only the cluster's. */
  nodesWithPercentiles: 20_000,
  /** Up to about this many members, each has its own row in a stored run. Above it, neighbours share a row. */
  membersStored: 12_000,
  /** Of the length `window`, in one run. */
  windows: 1_000_000,
} as const;

/** A valid scenario outgrew a limit while it ran. The message is written for the user. */
export class RunLimitError extends Error {}

/** The engine has broken a rule of its own. The run adds its seed to the message. */
export class InvariantError extends Error {}
