// What a replay reports, in the vocabulary of Perfetto: slices, flows, instants and counters. Every model writes this
// one stream, and the sequence diagram, the waterfall, the breakdown and the playback all read it.
//
// A track is whoever acts, by name: a client, a dispatcher, a node or a replica. Tasks are numbered from 1 in order of
// arrival, and the slices of one task form a tree:
//
//   task                 lasts until all its work is over, which may be after its client has the answer
//   └ call               what the client waits for; named after the endpoint
//     └ attempt          named `first`, `retry` or `hedge`; time that no child covers was spent on the network
//       ├ activity       named after a part of the breakdown, such as `queue` or `cpu`
//       └ visit          the attempt's stay on a replica, in a model where it may call others
//         ├ activity
//         └ call …
//
// A message that a task publishes to a queue has a tree of its own, under a `message` with that task's number. The tree
// is reported from the message's first delivery on, and its first slices are dated back to when it was published.

/** For what concerns no single task, such as a steal request or a node's mode. */
export const NO_TASK = 0;

/** The outcome of a slice that is still open. */
export const UNFINISHED = 'unfinished';

/** Something that takes time. The same object is reported when it begins and when it ends. */
export interface Slice {
  /** A `mode` is `failure` or `reboot`, and belongs to no task. */
  kind: 'task' | 'message' | 'call' | 'attempt' | 'visit' | 'activity' | 'mode';
  /** A task is named after its client, in a model that reports results for each client, and a message after its queue. */
  name: string;
  task: number;
  /** An attempt has none until it is sent, and an activity has none unless it keeps a node occupied. */
  track: string | undefined;
  fromNs: number;
  /** Infinity while it is open. */
  toNs: number;
  /**
   * `success`, `timeout`, `rejection`, `error`, `crash`, `breaker` or `unfinished`. A slice that was no longer wanted is
   * `cancelled`, or `abandoned` if its work went on.
   */
  outcome: string;

  parent: Slice | undefined;
  /** In the order in which they began. */
  children: Slice[];
  /** Whether its parent waits for it. */
  isAwaited: boolean;
  /** The sibling whose end began it. The critical path follows these links backwards. */
  after: Slice | undefined;
  /** The awaited child that ended last, among those that ran to their own end. */
  lastEnded: Slice | undefined;

  /** For a task that succeeded with the tokens of a model server. With one token, it has no gap. */
  tokens?: { firstNs: number; gapNs: number | null; prompt: number; output: number };
  /** For an attempt: the service or group of nodes that its time counts against. */
  service: string;
  /** For an attempt that stays open after its timeout, since a late answer would still count: when it timed out. */
  timedOutAtNs: number | undefined;
  /** For an attempt: when the last of its messages arrives. */
  lastArrivalNs: number;
  /** For an activity under processor sharing: how much of a core it has had. The rest counts as `queue`. */
  coreNs: number | undefined;
  /** For an activity that was held back on its core: the time that it lost to each part, such as `throttled`. */
  lost: [part: string, ns: number][] | undefined;
}

/** A message from one track to another. */
export interface Flow {
  task: number;
  name: string;
  from: string;
  to: string;
  atNs: number;
  arrivesAtNs: number;
}

/** Something that takes no time, such as "arrives", "rejected" or "completed". */
export interface Instant {
  task: number;
  track: string;
  name: string;
  atNs: number;
}

/** The new value of one node's level, such as `cpuQueue`. It is null where the node has no cores to count. */
export interface Counter {
  signal: string;
  node: number;
  value: number | null;
  atNs: number;
}

/** Receives the stream in order of time. Listening never changes a run's result. */
export interface ReplayListener {
  /** Without this, every task is reported. */
  wants?(task: number): boolean;
  /** Where one slice replaces another, the new one begins before the old one ends. */
  onBegin?(slice: Slice): void;
  /** When the run ends, each task that is left ends too, with its other slices still open. */
  onEnd?(slice: Slice): void;
  onFlow?(flow: Flow): void;
  onInstant?(instant: Instant): void;
  onCounter?(counter: Counter): void;
}
