import { binOf, rankOf } from '../recording/histogram';
import type { Journey } from './journey';

/** The mean time that the critical path spent in one part of one service. */
export interface TimeSpent {
  service: string;
  part: string;
  seconds: number;
}

/** Of the successful tasks that arrived at or after the warm-up. Each list adds up to its tasks' mean latency. */
export interface Breakdown {
  all: TimeSpent[];
  /** The slowest 1%, and at least one. */
  slowest: TimeSpent[];
}

const SLOWEST = 0.01;

interface Sums {
  count: number;
  /** By the number of a service's part. */
  ns: number[];
}

/**
 * Adds up critical paths for each bin of latency, so that its memory does not grow with the run. Of the bin in which the
 * slowest 1% begin, whose latencies are within 0.8% of each other, it takes the share that belongs to them.
 */
export class BreakdownSums {
  private readonly places: { service: string; part: string }[] = [];
  private readonly numbers = new Map<string, Map<string, number>>();
  private readonly bins = new Map<number, Sums>();

  add({ fromNs, toNs, spans }: Journey): void {
    const bin = binOf(toNs - fromNs);
    const sums = this.bins.get(bin) ?? { count: 0, ns: [] };
    this.bins.set(bin, sums);
    sums.count++;
    for (const { service, segments } of spans) {
      for (const segment of segments) {
        if (!segment.isCritical) continue;
        const number = this.numberOf(service, segment.part);
        sums.ns[number] = (sums.ns[number] ?? 0) + segment.toNs - segment.fromNs;
      }
    }
  }

  /** Entries stand in the order in which they were first met. */
  result(): Breakdown {
    const falling = [...this.bins].sort(([a], [b]) => b - a).map(([, sums]) => sums);
    const total = falling.reduce((sum, { count }) => sum + count, 0);
    return { all: this.meanOf(falling, total), slowest: this.meanOf(falling, rankOf(SLOWEST, total)) };
  }

  private meanOf(falling: Sums[], tasks: number): TimeSpent[] {
    const shares = this.places.map((place) => ({ ...place, seconds: 0 }));
    let left = tasks;
    for (const { count, ns } of falling) {
      const taken = Math.min(left, count);
      ns.forEach((sum, number) => (shares[number].seconds += (sum * (taken / count)) / tasks / 1e9));
      left -= taken;
    }
    return shares.filter(({ seconds }) => seconds > 0);
  }

  private numberOf(service: string, part: string): number {
    const parts = this.numbers.get(service) ?? new Map<string, number>();
    const number = parts.get(part) ?? this.places.push({ service, part }) - 1;
    this.numbers.set(service, parts.set(part, number));
    return number;
  }
}
