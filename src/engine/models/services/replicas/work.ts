import type { Timer } from '../../../kernel/timers';

/** The part of a strand that queues and disciplines can see. */
export interface Work {
  readonly id: number;
  readonly visit: { cpuNs: number; readonly request: { readonly client: { readonly priority: number } } };
  /** What is left of its `cpu` step, at speed 1. While it is on a core, as of `sinceNs`. */
  workNs: number;
  sinceNs: number;
  timer: Timer;

  // Its place in a queue.
  previous: Work | null;
  next: Work | null;
  heapPlace: number;
  rank: number;
  ticket: number;
}
