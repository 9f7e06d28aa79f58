import type { EventQueue } from '../../../kernel/event-queue';
import { branch } from '../../../kernel/path-draws';
import { RunLimitError } from '../../../limits';
import { quoted } from '../../../options';
import type { KeyedSampler } from '../../../quantities/keyed-sampler';
import { Event } from '../events';

const THINK = -3;
/** Beyond one for each user. */
const MAX_REQUESTS_AT_ONE_INSTANT = 500_000;

/** A closed loop. Each user has its own sequence of requests, so their draws do not depend on who is served first. */
export class Users {
  private readonly made: Uint32Array;
  private latestAtNs = 0;
  private atThatInstant = 0;

  /** Its users' events have the subjects from `first` on. */
  constructor(
    private readonly events: EventQueue,
    private readonly client: { name: string; path: number },
    private readonly thinking: KeyedSampler,
    private readonly durationNs: number,
    readonly first: number,
    count: number,
  ) {
    this.made = new Uint32Array(count);
    for (let user = 0; user < count; user++) this.think(user);
  }

  think(user: number): void {
    const { events } = this;
    const thinkNs = this.thinking.wholeAt(this.made[user], branch(this.pathOf(user), THINK));
    if (events.nowNs + thinkNs < this.durationNs) events.scheduleAfter(thinkNs, Event.ThinkingEnds, this.first + user);
  }

  /** Counts a request that a user makes now, and returns its number among that user's. */
  nextSerial(user: number): number {
    const { nowNs } = this.events;
    this.atThatInstant = nowNs === this.latestAtNs ? this.atThatInstant + 1 : 0;
    this.latestAtNs = nowNs;
    if (this.atThatInstant > this.made.length + MAX_REQUESTS_AT_ONE_INSTANT) {
      throw new RunLimitError(
        `The users of ${quoted(this.client.name)} make request after request without any time passing, ` +
          `${nowNs / 1e9} s into the run. Give them a \`think\` time above 0.`,
      );
    }
    return this.made[user]++;
  }

  pathOf(user: number): number {
    return branch(this.client.path, user);
  }
}
