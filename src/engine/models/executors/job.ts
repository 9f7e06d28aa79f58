/** A job that is still new: what a client sends, before any executor has given it an id. */
export interface Submission {
  /** The recorder's number for it. */
  readonly task: number;
  readonly client: number;
  readonly workNs: number;
  readonly arrivedAtNs: number;
  // These are kept for the report. No actor decides anything by them.
  executions: number;
  /** When an executor first took it, plus the work that crashes have cost it since. */
  waitsFromNs: number | undefined;
  /** From then until the start of the first execution that ran to its end. */
  waitedNs: number;
}

/** A job with an id. A record never changes, so actors can pass one on without sharing any state. */
export interface Job {
  readonly id: number;
  readonly submission: Submission;
  /** The executor that gave the id, and the only one that the client talks to about this job. */
  readonly original: number;
  /** The executor that runs it. The job was rerouted if this is not the original. */
  readonly actual: number;
}

/** Packs the original executor and its counter into one number. */
export function jobId(original: number, counter: number, executors: number): number {
  return counter * executors + original;
}

export function reroutedTo(actual: number, { id, submission, original }: Job): Job {
  return { id, submission, original, actual };
}

/** Where an executor holds a job, and the map of its storage that mirrors this. */
export enum Collection {
  /** Awaiting a balancing decision. */
  NewJobs,
  /** First in, first out. The head is running. */
  JobQueue,
  /** Sent to another executor. */
  ReRouted,
  /** Ended, and kept until the result is acknowledged. */
  Completed,
}

export const COLLECTION_NAMES = ['newJobs', 'jobQueue', 'reRouted', 'completed'] as const;
