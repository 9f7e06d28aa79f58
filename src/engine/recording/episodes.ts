import type { Clock } from '../kernel/event-queue';
import type { Episode } from '../result';
import type { Population } from './population';

const MAX_EPISODES = 5000;

/** The exact intervals in which nodes were down, rebooting or slowed, for marks on charts. */
export class Episodes {
  /** When the list filled up, in seconds. */
  cutAt: number | null = null;
  private readonly kept: Episode[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly nodes: Population,
  ) {}

  /** Returns a handle for `end`. An episode that is never ended lasts to the end of the run. */
  begin(node: number, kind: Episode['kind']): number {
    const from = this.clock.nowNs / 1e9;
    if (this.kept.length < MAX_EPISODES) {
      return this.kept.push({ node: this.nodes.names[node], kind, from, to: Infinity }) - 1;
    }
    this.cutAt ??= from;
    return -1;
  }

  end(handle: number): void {
    if (handle >= 0) this.kept[handle].to = this.clock.nowNs / 1e9;
  }

  list(): Episode[] {
    return this.kept.map((episode) => ({ ...episode, to: Math.min(episode.to, this.clock.nowNs / 1e9) }));
  }
}
