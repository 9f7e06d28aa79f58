// What happened to one task, as a replay tells it. A waterfall draws one journey, and a breakdown adds up many.

/** A piece of a span's own time. */
export interface Stretch {
  /** Such as `cpu`, `queue`, `wait`, `network` or `retry`. Each model has its own. */
  part: string;
  fromNs: number;
  toNs: number;
  /** Whether it is on the critical path, whose stretches cover the journey exactly once. */
  isCritical: boolean;
}

/** One attempt, with its stay at its node. */
export interface Span {
  /** 0 for the task's own attempts. */
  depth: number;
  /** What its time counts against. */
  service: string;
  /** As it was called, where that says more than `service`. */
  endpoint?: string;
  /** None if it was never sent. */
  replica?: string;
  attempt: 'first' | 'retry' | 'hedge';
  /** As its caller saw it: `success`, `timeout`, `rejection`, `error`, `crash`, `breaker` or `unfinished`.
   * One that it stopped waiting for is `cancelled` if that stopped its work, and otherwise `abandoned`. */
  outcome: string;
  /** How long its caller waited for it, where that is not from `fromNs` to `toNs`. */
  awaitedNs?: number;
  /** When its call began, so that a retry or hedge opens with a stretch of `retry` or `hedge`. */
  fromNs: number;
  /** When the last of it was over, which is after the journey's end if it was abandoned or not awaited. */
  toNs: number;
  /** In order of their beginnings. They leave out the calls that it awaited, and overlap where it did things at once. */
  stretches: Stretch[];
}

export interface Journey {
  /** Tasks are numbered from 1 in order of arrival. */
  task: number;
  client?: string;
  /** As a span's. */
  outcome: string;
  fromNs: number;
  toNs: number;
  /** Each is followed by the spans of its own calls. */
  spans: Span[];
}

/** A model tells the journey of each task that is wanted once: when all its work is over, or else when the run ends. */
export interface JourneyListener {
  wants(task: number): boolean;
  onJourney(journey: Journey): void;
}
