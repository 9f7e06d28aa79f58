// Decides which runs go to a worker together. A message and a commit for each would cost as much as a short run.
import { LRUCache } from 'lru-cache';
import type { Waiting } from './store/claims';

/** Short enough that progress, pausing and cancelling feel immediate. */
const BATCH_MS = 200;
/** Saving them holds the host for well under 50 ms. */
const MOST_RUNS = 24;

export class Batching {
  /** How long the last run took, by `experiment` and by `experiment.point`. */
  private readonly times = new LRUCache<string, number>({ max: 10_000 });
  /**
   * The runs of a batch that crashed or ran out of time. Each is run alone next, with no time limit, to find the one at
   * fault.
   */
  private readonly isolated = new Set<number>();

  learn({ experiment, point }: Waiting, ms: number): void {
    this.times.set(`${experiment}`, ms).set(`${experiment}.${point}`, ms);
  }

  isolate({ id }: Waiting): void {
    this.isolated.add(id);
  }

  /**
   * The next batch. Near the end of an experiment it is smaller, so that the remaining runs are spread over all
   * workers.
   */
  take(next: (count: number) => Waiting[], workers: number): Waiting[] {
    const [first] = next(1);
    if (!first) return [];
    if (this.isolated.delete(first.id) || this.msOf(first) > BATCH_MS / 2) return [first];
    const waiting = next(MOST_RUNS * workers);
    const offered = waiting.slice(0, Math.ceil(waiting.length / workers));
    let total = 0;
    const end = offered.findIndex((claim) => (total += this.msOf(claim)) > BATCH_MS);
    return end < 0 ? offered : offered.slice(0, end);
  }

  private msOf({ id, experiment, point }: Waiting): number {
    if (this.isolated.has(id)) return Infinity;
    return this.times.get(`${experiment}.${point}`) ?? this.times.get(`${experiment}`) ?? Infinity;
  }
}
