// Latencies in whole nanoseconds, counted in 128 bins for each doubling. A bin's middle is within 0.4% of its values.
import { doubled } from '../kernel/arrays';
import type { SparseHistogram } from '../result';

const PAGE_BITS = 7;
const PAGE_SIZE = 1 << PAGE_BITS;
/** One for 0, and one for each doubling up to 2^53. */
const PAGES = 55;
const BATCH = 256;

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
  return Math.max(0, (float.getInt32(4, true) >> MANTISSA_BITS_DROPPED) - EXPONENT_OFFSET);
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

/**
 * Counts in coarse bins, and is emptied at every cut. A typed array with memory of its own costs more than all else in a
 * cut, so what it hands out are parts of a few long ones.
 */
export class CoarseHistogram {
  private readonly counts = new Uint32Array(COARSE_BINS);
  /** The bins in use are 0 and those between these two. */
  private lowest = COARSE_BINS;
  private highest = 0;
  private slab = NO_VALUES;
  private slabUsed = 0;

  /** Takes a fine bin. */
  add(bin: number): void {
    const coarse = bin >> COARSE_SHIFT;
    if (this.counts[coarse]++ > 0 || coarse === 0) return;
    this.lowest = Math.min(this.lowest, coarse);
    this.highest = Math.max(this.highest, coarse);
  }

  take(): SparseHistogram {
    const { counts, lowest, highest } = this;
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

/** Many histograms in one store, where each takes memory only for the doublings that it has met. */
export class Histograms {
  /** For each row and doubling, where its page starts in `counts`. 0 means that it has none yet. */
  private readonly pageStarts: Int32Array;
  private counts = new Uint32Array(PAGE_SIZE * 32);
  private end = PAGE_SIZE;
  /** The page and the bin of each value that is not counted yet. */
  private readonly noted = new Int32Array(2 * BATCH);
  private notedLength = 0;

  constructor(readonly rows: number) {
    this.pageStarts = new Int32Array(rows * PAGES);
  }

  add(row: number, bin: number): void {
    if (this.rows === 1) {
      const page = bin >> PAGE_BITS;
      const start = this.pageStarts[page] || this.openPage(page);
      return void this.counts[start + (bin & (PAGE_SIZE - 1))]++;
    }
    this.noted[this.notedLength] = row * PAGES + (bin >> PAGE_BITS);
    this.noted[this.notedLength + 1] = bin & (PAGE_SIZE - 1);
    this.notedLength += 2;
    if (this.notedLength === 2 * BATCH) this.countNoted();
  }

  /** The sum of the rows from `first` up to but not including `end`. */
  read(first: number, end: number): SparseHistogram {
    this.countNoted();
    const dense = new Float64Array(BINS);
    let [fromBin, toBin] = [BINS, 0];
    for (let page = first * PAGES; page < end * PAGES; page++) {
      const start = this.pageStarts[page];
      if (start === 0) continue;
      const firstBin = (page % PAGES) * PAGE_SIZE;
      for (let bin = 0; bin < PAGE_SIZE; bin++) dense[firstBin + bin] += this.counts[start + bin];
      fromBin = Math.min(fromBin, firstBin);
      toBin = Math.max(toBin, firstBin + PAGE_SIZE);
    }
    return sparse(dense, fromBin, toBin);
  }

  /** As `quantileOf`, for rising `shares` of one row that holds `total` values, without copying the row. */
  quantiles(row: number, total: number, shares: readonly number[]): number[] {
    this.countNoted();
    const { counts, pageStarts } = this;
    const found: number[] = [];
    let rank = rankOf(shares[0], total);
    let seen = 0;
    for (let page = 0; page < PAGES && seen < total; page++) {
      const start = pageStarts[row * PAGES + page];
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

  /** In loops this short, the cache misses of many rows overlap instead of following each other. */
  private countNoted(): void {
    const { noted, notedLength, pageStarts } = this;
    for (let at = 0; at < notedLength; at += 2) noted[at] = pageStarts[noted[at]] || this.openPage(noted[at]);
    const { counts } = this;
    for (let at = 0; at < notedLength; at += 2) counts[noted[at] + noted[at + 1]]++;
    this.notedLength = 0;
  }

  private openPage(page: number): number {
    if (this.end === this.counts.length) this.counts = doubled(this.counts);
    this.pageStarts[page] = this.end;
    this.end += PAGE_SIZE;
    return this.pageStarts[page];
  }
}
