import { z } from 'zod';
import { period, wholeNumber } from '../../options';
import { defineSharedPolicy } from '../policy';
import type { Roster } from '../roster';

/** The threshold for a hot node is a quantile of the loads in this many recent probes. */
const RECENT = 64;
const NONE = -1;

/** One chooser's answers to its probes, the oldest first and at most one for each node. */
class ProbePool {
  size = 0;
  readonly nodes: Int32Array;
  readonly counts: Int32Array;
  private readonly latenciesNs: Float64Array;
  private readonly receivedAtNs: Float64Array;
  /** The recent counts as a ring, and the same in rising order. */
  private readonly recent = new Int32Array(RECENT);
  private readonly sorted = new Int32Array(RECENT);
  private heard = 0;
  private dropsOldest = true;

  constructor(
    capacity: number,
    private readonly quantile: number,
  ) {
    this.nodes = new Int32Array(capacity);
    this.counts = new Int32Array(capacity);
    this.latenciesNs = new Float64Array(capacity);
    this.receivedAtNs = new Float64Array(capacity);
  }

  add(node: number, count: number, latencyNs: number, nowNs: number): void {
    const former = this.nodes.indexOf(node);
    if (former >= 0 && former < this.size) this.drop(former);
    else if (this.size === this.nodes.length) this.drop(0);
    const at = this.size++;
    this.nodes[at] = node;
    this.counts[at] = count;
    this.latenciesNs[at] = latencyNs;
    this.receivedAtNs[at] = nowNs;
    this.remember(count);
  }

  expire(beforeNs: number): void {
    while (this.size > 0 && this.receivedAtNs[0] < beforeNs) this.drop(0);
  }

  /** The index of the best probe of a node on the roster, or NONE if there are fewer than two such probes. */
  best(roster: Roster): number {
    let best = NONE;
    let usable = 0;
    for (let at = 0; at < this.size; at++) {
      if (roster.has(this.nodes[at]) && (usable++ === 0 || !this.isWorse(at, best))) best = at;
    }
    return usable < 2 ? NONE : best;
  }

  /** Drops the oldest and the worst in turn. */
  thin(): void {
    if (this.size === 0) return;
    let dropped = 0;
    if (!this.dropsOldest) for (let at = 1; at < this.size; at++) if (this.isWorse(at, dropped)) dropped = at;
    this.dropsOldest = !this.dropsOldest;
    this.drop(dropped);
  }

  /** Hot is worse than cold. Among the hot a higher count is worse, and among the cold a higher latency. */
  private isWorse(at: number, other: number): boolean {
    const { counts, latenciesNs } = this;
    const hotAbove = this.sorted[Math.max(0, Math.ceil(this.quantile * Math.min(this.heard, RECENT)) - 1)];
    const areCold = counts[at] <= hotAbove && counts[other] <= hotAbove;
    return areCold && latenciesNs[at] !== latenciesNs[other]
      ? latenciesNs[at] > latenciesNs[other]
      : counts[at] > counts[other];
  }

  private drop(at: number): void {
    for (this.size--; at < this.size; at++) {
      this.nodes[at] = this.nodes[at + 1];
      this.counts[at] = this.counts[at + 1];
      this.latenciesNs[at] = this.latenciesNs[at + 1];
      this.receivedAtNs[at] = this.receivedAtNs[at + 1];
    }
  }

  private remember(count: number): void {
    const { recent, sorted } = this;
    const slot = this.heard % RECENT;
    let hole = this.heard < RECENT ? this.heard : sorted.indexOf(recent[slot]);
    const last = Math.min(this.heard++, RECENT - 1);
    for (; hole > 0 && sorted[hole - 1] > count; hole--) sorted[hole] = sorted[hole - 1];
    for (; hole < last && sorted[hole + 1] < count; hole++) sorted[hole] = sorted[hole + 1];
    sorted[hole] = recent[slot] = count;
  }
}

export const prequal = defineSharedPolicy({
  help:
    'After Wydrowski and others (NSDI 2024). Each task probes a few nodes, over the network and without waiting, for ' +
    'their number of tasks and their recent latency at that load. From its pool of answers, the policy picks the cold ' +
    'node with the lowest latency, or if all are hot the node with the fewest tasks, and adds one to that count. With ' +
    'fewer than two answers it picks at random. It then drops one answer, alternately the oldest and the worst.',
  roles: ['dispatcher'],
  options: {
    probes: wholeNumber(1, 100).default(3).describe('How many different nodes each task probes.'),
    pool: wholeNumber(2, 100).default(16).describe('The most answers that a chooser keeps.'),
    maxAge: period().prefault('1s').describe('How long an answer is kept.'),
    hotAbove: z
      .number()
      .min(0)
      .max(1)
      .default(0.84)
      .describe(`An answer is hot if its count is above this quantile of the last ${RECENT} answers' counts.`),
  },
  needs: ['probes'],
  create({ probes, pool: capacity, maxAge, hotAbove }, { nodes, choosers, view: { roster }, clock, random, probe }) {
    const pools = new Array<ProbePool | undefined>(choosers).fill(undefined);
    const poolOf = (chooser: number): ProbePool => (pools[chooser] ??= new ProbePool(capacity, hotAbove));
    const probedInRound = new Float64Array(nodes);
    let round = 0;

    /** Floyd's method, which finds distinct nodes with one draw each. */
    function sendProbes(chooser: number): void {
      round++;
      for (let last = Math.max(0, roster.size - probes); last < roster.size; last++) {
        const drawn = roster.at(random.below(last + 1));
        const node = probedInRound[drawn] === round ? roster.at(last) : drawn;
        probedInRound[node] = round;
        probe?.(chooser, node);
      }
    }

    return {
      pick(chooser) {
        const pool = poolOf(chooser);
        sendProbes(chooser);
        pool.expire(clock.nowNs - maxAge);
        const best = pool.best(roster);
        const node = best === NONE ? roster.draw(random) : pool.nodes[best];
        if (best !== NONE) pool.counts[best]++;
        pool.thin();
        return node;
      },
      onProbed: (chooser, node, held, latencyNs) => poolOf(chooser).add(node, held, latencyNs, clock.nowNs),
    };
  },
});
