// A playback as plain data: what stands where, what it does over time, and one moment of that.
import type { NodeEpisode } from '../../engine/result';
import type { DiagramLayout } from '../diagram/layout';

/** A source of tasks, a queue of messages, or a group of units such as a service. */
export interface Place {
  name: string;
  detail: string;
  isSource: boolean;
  /** For a queue: its number among the backlogs. */
  queue?: number;
}

/** A node, or the mean of a run of nodes where there are very many. */
export interface Unit {
  name: string;
  members: number;
  /** Absent where they are not drawn one by one. */
  cores?: number;
  /** For a replica of a model server. Its `busy` is then the number of requests in its batch. */
  hasBatch?: boolean;
  place: number;
}

/** With a `layout`, the links join places. Without, there is one source, and a link from it to each unit in turn. */
export interface Stage {
  places: Place[];
  units: Unit[];
  links: { from: number; to: number }[];
  layout?: DiagramLayout;
}

/** Null where the unit has no cores to count, as before a replica starts. */
export type Share = number | null;

export interface Fault extends Omit<NodeEpisode, 'node'> {
  unit: number;
}

/** Means over equal spans of time, from the stored series. Each list has a row for each unit or link. */
export interface Means {
  kind: 'means';
  spanSeconds: number;
  busy: Share[][];
  waiting: number[][];
  /** A row for each queue. */
  backlogs: number[][];
  rates: number[][];
  /** Whether some of those are not recorded, but shared out among a service's callers. */
  isShared?: boolean;
  /** Of the whole system. */
  totals: { label: string; unit: 's' | 'tasks/s'; values: (number | null)[] }[];
}

export type Spot = { unit: number } | { place: number };

/** `again` is a retry, a hedge, or a task that one node passes to another. */
export const MOVE_KINDS = ['first', 'again', 'completed', 'failed'] as const;

/** A task that reaches `to` at a time, or without `to` ends at `from`. */
export interface Move {
  kind: (typeof MOVE_KINDS)[number];
  from: Spot;
  to?: Spot;
  sent: number;
  at: number;
}

/** Every change in a short stretch, from a replay. */
export interface Changes {
  kind: 'changes';
  /** For each unit, in order of time. */
  levels: [at: number, busy: Share, waiting: number][][];
  /** The same for each queue. */
  backlogs: [at: number, messages: number][][];
  moves: Move[];
}

/** One run. Times are in seconds. */
export interface Film {
  name: string;
  stage: Stage;
  faults: Fault[];
  endSeconds: number;
  record: Means | Changes;
}

/** What a full column, a full queue and the thickest link stand for. Runs that play together share it. */
export interface Peaks {
  waiting: number;
  batch: number;
  backlog: number;
  rate: number;
}

/** What holds all through a playback, so that its scale and its key do not change while it plays. */
export interface Look {
  peaks: Peaks;
  /** The kinds that occur. */
  faults: Fault['kind'][];
  moves: Move['kind'][];
  hasCores: boolean;
  hasCoreless: boolean;
}

export interface Playback {
  films: Film[];
  from: number;
  to: number;
  look: Look;
  note: string;
}

export interface Frame {
  units: { busy: Share; waiting: number; fault?: Fault['kind'] }[];
  /** For each queue. */
  backlogs: number[];
  /** For each link. Absent where single tasks are shown. */
  rates?: number[];
  moves: (Pick<Move, 'kind' | 'from' | 'to'> & { progress: number })[];
  /** The whole system, in a few words. */
  caption: string;
}

/** All that is drawn at one moment. */
export interface Scene extends Look {
  panels: { name: string; stage: Stage; frame: Frame }[];
}
