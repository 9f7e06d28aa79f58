// Latencies in whole nanoseconds, counted in 128 bins for each doubling. A bin's middle is within 0.4% of its values.
import { doubled } from '../kernel/arrays';
import type { SparseHistogram } from '../result';
import { ARRIVED_AT_NS, BATCH, FIELDS, NODE, type Notes, TIME_NS } from './notes';

const PAGE_BITS = 7;
const PAGE_SIZE = 1 << PAGE_BITS;
/** One for 0, and one for each doubling up to 2^53. */
const PAGES = 55;

/** A coarse bin is this many bits wider: 8 bins for each doubling, each within 6% of its values. */
export const COARSE_SHIFT = 4;
export const BINS = PAGES * PAGE_SIZE;
export const COARSE_BINS = BINS >> COARSE_SHIFT;
/** The percentiles of a summary. */
export const PERCENTILES = [0.5, 0.95, 0.99, 0.999];

// A float's exponent and leading mantissa bits are exactly the bin number.
const float = new DataView(new ArrayBuffer(8));
const MANTISSA_BITS_DROPPED = 20 - PAGE_BITS;
const EXPONENT_OFFSET = 1022 << PAGE_BITS;

export function binOf(ns: number): number {
  float.setFloat64(0, ns, true);
  return binOfHighWord(float.getInt32(4, true));
}

function binOfHighWord(word: number): number {
  const bin = (word >> MANTISSA_BITS_DROPPED) - EXPONENT_OFFSET;
  // 0 in place of a negative one. A branch would be guessed wrong wherever many times are 0.
  return bin & ~(bin >> 31);
}

/** The smallest value that falls in `bin`, in nanoseconds. */
export function binStart(bin: number): number {
  if (bin < PAGE_SIZE) return bin === 0 ? 0 : 1;
  float.setInt32(0, 0, true);
  float.setInt32(4, (bin + EXPONENT_OFFSET) << MANTISSA_BITS_DROPPED, true);
  return Math.ceil(float.getFloat64(0, true));
}

/** The value that stands for a bin, in nanoseconds. */
export function binMiddle(bin: number, shift = 0): number {
  const start = binStart(bin << shift);
  return (start + Math.max(start, binStart((bin + 1) << shift) - 1)) / 2;
}

export function totalOf({ counts }: SparseHistogram): number {
  return counts.reduce((total, count) => total + count, 0);
}

export function rankOf(share: number, total: number): number {
  // Without the allowance, 0.95 * 100 could round up to rank 96.
  return Math.max(1, Math.ceil(share * total - 1e-6));
}

/** The nearest-rank quantile in nanoseconds, or null for an empty histogram. */
export function quantileOf(histogram: SparseHistogram, share: number, shift = 0): number | null {
  let left = rankOf(share, totalOf(histogram));
  const index = histogram.counts.findIndex((count) => (left -= count) <= 0);
  return index < 0 ? null : binMiddle(histogram.bins[index], shift);
}

export function sparse(dense: ArrayLike<number>, fromBin = 0, toBin = dense.length): SparseHistogram {
  const bins: number[] = [];
  const counts: number[] = [];
  for (let bin = fromBin; bin < toBin; bin++) {
    if (dense[bin] === 0) continue;
    bins.push(bin);
    counts.push(dense[bin]);
  }
  return { bins: new Uint16Array(bins), counts: new Float64Array(counts) };
}

export function mergeHistograms(histograms: readonly SparseHistogram[]): SparseHistogram {
  if (histograms.length === 1) return histograms[0];
  const dense = new Float64Array(histograms.reduce((end, { bins }) => Math.max(end, (bins.at(-1) ?? 0) + 1), 0));
  for (const { bins, counts } of histograms) bins.forEach((bin, index) => (dense[bin] += counts[index]));
  return sparse(dense);
}

/** The histograms of buckets that are twice as wide. */
export function mergedInPairs(byBucket: readonly SparseHistogram[]): SparseHistogram[] {
  return Array.from({ length: Math.ceil(byBucket.length / 2) }, (_, pair) =>
    mergeHistograms(byBucket.slice(2 * pair, 2 * pair + 2)),
  );
}

const NO_VALUES: SparseHistogram = { bins: new Uint16Array(0), counts: new Float64Array(0) };
const SLAB = 2048;

/** The times of one log: those of the whole run in fine bins, and those since the last cut in coarse ones. */
export class Histogram {
  private readonly fine = new Uint32Array(BINS);
  private readonly coarse = new Uint32Array(COARSE_BINS);
  /** The coarse bins in use are 0 and those between these two. */
  private lowest = COARSE_BINS;
  private highest = 0;
  private slab = NO_VALUES;
  private slabUsed = 0;

  /** Tasks that arrived before `warmupNs` count only in the coarse bins. */
  addEach({ values, words, end }: Notes, field: number, warmupNs: number): void {
    const { fine, coarse } = this;
    let { lowest, highest } = this;
    for (let at = 0; at < end; at += FIELDS) {
      const bin = binOfHighWord(words[((at + field) << 1) | 1]);
      const wide = bin >> COARSE_SHIFT;
      if (values[at + ARRIVED_AT_NS] >= warmupNs) fine[bin]++;
      coarse[wide]++;
      if (wide > highest) highest = wide;
      // Unsigned, so that bin 0 is never the lowest.
      if ((wide - 1) >>> 0 < lowest) lowest = wide;
    }
    this.lowest = lowest;
    this.highest = highest;
  }

  whole(): SparseHistogram {
    return sparse(this.fine);
  }

  /**
   * Empties the coarse bins. A typed array with memory of its own costs more than all else in a cut, so what this hands
   * out are parts of a few long ones.
   */
  take(): SparseHistogram {
    const { coarse: counts, lowest, highest } = this;
    if (highest === 0 && counts[0] === 0) return NO_VALUES;
    if (this.slabUsed + COARSE_BINS > this.slab.bins.length) {
      this.slab = { bins: new Uint16Array(SLAB), counts: new Float64Array(SLAB) };
      this.slabUsed = 0;
    }
    const { slab, slabUsed: first } = this;
    for (let bin = 0; bin <= highest; bin = Math.max(bin + 1, lowest)) {
      if (counts[bin] === 0) continue;
      slab.bins[this.slabUsed] = bin;
      slab.counts[this.slabUsed++] = counts[bin];
      counts[bin] = 0;
    }
    this.lowest = COARSE_BINS;
    this.highest = 0;
    return { bins: slab.bins.subarray(first, this.slabUsed), counts: slab.counts.subarray(first, this.slabUsed) };
  }
}

/** For each note of a batch, the place of its count. */
const places = new Int32Array(BATCH);

/** The latencies of each node, which takes memory only for the doublings that it has met. */
export class NodeHistograms {
  /** For each node and doubling, where its page starts in `counts`. 0 means that it has none yet. */
  private readonly pageStarts: Int32Array;
  private counts = new Uint32Array(PAGE_SIZE * 32);
  private used = PAGE_SIZE;

  constructor(nodes: number) {
    this.pageStarts = new Int32Array(nodes * PAGES);
  }

  addEach({ values, words, end }: Notes, warmupNs: number): void {
    const { pageStarts } = this;
    let { used } = this;
    let found = 0;
    for (let at = 0; at < end; at += FIELDS) {
      if (values[at + ARRIVED_AT_NS] < warmupNs) continue;
      const bin = binOfHighWord(words[((at + TIME_NS) << 1) | 1]);
      const page = (values[at + NODE] | 0) * PAGES + (bin >> PAGE_BITS);
      if (pageStarts[page] === 0) pageStarts[page] = (used += PAGE_SIZE) - PAGE_SIZE;
      places[found++] = pageStarts[page] | (bin & (PAGE_SIZE - 1));
    }
    this.used = used;
    while (used > this.counts.length) this.counts = doubled(this.counts);
    const { counts } = this;
    for (let at = 0; at < found; at++) counts[places[at]]++;
  }

  /** As `quantileOf`, for rising `shares` of one node that has `total` values. */
  quantiles(node: number, total: number, shares: readonly number[]): number[] {
    const { counts, pageStarts } = this;
    const found: number[] = [];
    let rank = rankOf(shares[0], total);
    let seen = 0;
    for (let page = 0; page < PAGES && seen < total; page++) {
      const start = pageStarts[node * PAGES + page];
      for (let bin = 0; start > 0 && bin < PAGE_SIZE; bin++) {
        seen += counts[start + bin];
        while (seen >= rank) {
          found.push(binMiddle(page * PAGE_SIZE + bin));
          if (found.length === shares.length) return found;
          rank = rankOf(shares[found.length], total);
        }
      }
    }
    return found;
  }
}
