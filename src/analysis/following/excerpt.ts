import type { Happening } from './happenings';
import type { Follower } from './replay';

/** Some of these may be among actors that are not drawn, so more are gathered than a diagram has steps. */
const MAX_HAPPENINGS = 50_000;

/** All that happens in an interval of time, after the states that hold when it begins. */
export class Excerpt implements Follower {
  readonly happenings: Happening[] = [];
  private readonly earlier = new Map<string, Happening>();

  constructor(
    private readonly fromNs: number,
    private readonly toNs: number,
  ) {}

  get untilNs(): number {
    return this.happenings.length < MAX_HAPPENINGS ? this.toNs : -1;
  }

  hear(happening: Happening): void {
    if (happening.atNs < this.fromNs) return this.remember(happening);
    for (const held of this.earlier.values()) {
      const text = held.state === 'running' ? 'still running' : `still in ${held.state}`;
      this.happenings.push({ ...held, atNs: this.fromNs, text });
    }
    this.earlier.clear();
    this.happenings.push(happening);
  }

  private remember(happening: Happening): void {
    const { task, actor, state } = happening;
    if (state === undefined) return;
    if (state === 'failure') this.earlier.forEach((each, key) => each.actor === actor && this.earlier.delete(key));
    // A backlog of thousands would crowd out the interval itself, so tasks that only wait are not listed.
    if (state === null || state.startsWith('waiting')) this.earlier.delete(`${task}@${actor}`);
    else this.earlier.set(`${task}@${actor}`, happening);
  }
}
