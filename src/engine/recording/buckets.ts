import type { Signal, SignalInfo } from '../result';
import { FIELDS as NOTE_FIELDS, type Notes } from './notes';
import type { Population } from './population';

export const CLUSTER_TRACK = 'cluster';

/**
 * The narrowest bucket width that covers `durationNs` in at most `capacity` buckets. Widths are 1 ms times a power of
 * two, so the buckets of any two runs nest.
 */
export function bucketWidthNs(durationNs: number, capacity: number): number {
  let widthNs = 1e6 / 0x100000;
  while (widthNs * capacity < durationNs) widthNs *= 2;
  return widthNs;
}

/** How many buckets each track may have: fewer with more tracks, to keep a run within its byte budget. Even. */
export function bucketCapacity(tracks: number): number {
  return 2 * Math.min(256, Math.max(32, Math.floor(2048 / tracks)));
}

/** An interval of simulated time that has just ended. It lies within one bucket. */
export interface RecordedInterval {
  bucket: number;
  seconds: number;
  /** Whether it lies between warm-up and duration. */
  isMeasured: boolean;
}

/** Something that the recorder cuts into buckets. */
export interface BucketedSignal {
  readonly buckets: Buckets;
  close(interval: RecordedInterval): void;
}

const COUNT = 0;
const SUM = 1;
const MIN = 2;
const MAX = 3;
const FIELDS = 4;

/** Count, sum, minimum and maximum in each of many cells. */
export class Tallies {
  private readonly cells: Float64Array;

  constructor(size: number) {
    this.cells = new Float64Array(size * FIELDS);
    if (size > 0) this.clear(0);
    for (let cleared = FIELDS; cleared < size * FIELDS; cleared *= 2) this.cells.copyWithin(cleared, 0, cleared);
  }

  add(cell: number, count: number, sum: number, min: number, max: number): void {
    const { cells } = this;
    const at = cell * FIELDS;
    cells[at + COUNT] += count;
    cells[at + SUM] += sum;
    if (min < cells[at + MIN]) cells[at + MIN] = min;
    if (max > cells[at + MAX]) cells[at + MAX] = max;
  }

  /** Adds one field of each note, in order. */
  addEach(cell: number, { values, end }: Notes, field: number): void {
    let sum = this.sum(cell);
    let min = Infinity;
    let max = -Infinity;
    for (let at = field; at < end; at += NOTE_FIELDS) {
      const value = values[at];
      sum += value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    this.add(cell, end / NOTE_FIELDS, 0, min, max);
    this.cells[cell * FIELDS + SUM] = sum;
  }

  /** Adds a cell of `other`, with its values multiplied by `scale`. */
  absorb(cell: number, other: Tallies, from: number, scale = 1): void {
    if (other.count(from) === 0) return;
    this.add(cell, other.count(from), other.sum(from) * scale, other.min(from) * scale, other.max(from) * scale);
  }

  clear(cell: number): void {
    const { cells } = this;
    const at = cell * FIELDS;
    cells[at + COUNT] = 0;
    cells[at + SUM] = 0;
    cells[at + MIN] = Infinity;
    cells[at + MAX] = -Infinity;
  }

  count(cell: number): number {
    return this.cells[cell * FIELDS + COUNT];
  }

  sum(cell: number): number {
    return this.cells[cell * FIELDS + SUM];
  }

  min(cell: number): number {
    return this.cells[cell * FIELDS + MIN];
  }

  max(cell: number): number {
    return this.cells[cell * FIELDS + MAX];
  }

  /** Copies those of so many cells that are not empty. */
  copy(first: number, length: number, to: Pick<Signal, 'count' | 'sum' | 'min' | 'max'>, toFirst: number): void {
    const { count, sum, min, max } = to;
    for (let cell = first, at = toFirst; cell < first + length; cell++, at++) {
      if (this.count(cell) === 0) continue;
      count[at] = this.count(cell);
      sum[at] = this.sum(cell);
      min[at] = this.min(cell);
      max[at] = this.max(cell);
    }
  }

  /** Rounding in the sum must not put the mean of equal values outside their range. */
  mean(cell: number): number {
    return Math.min(this.max(cell), Math.max(this.min(cell), this.sum(cell) / this.count(cell)));
  }
}

/** One signal's buckets: a row for the cluster, and one for each track of a population. */
export class Buckets {
  tallies: Tallies;
  private readonly tracks: Signal['tracks'];
  private readonly rows: number;
  private readonly rowOfMember: Int32Array;

  constructor(
    readonly info: SignalInfo,
    population: Population,
    private readonly capacity: number,
  ) {
    this.tracks = [{ name: CLUSTER_TRACK, members: population.size }, ...population.tracks];
    // Members that have no track share a row that is thrown away.
    this.rows = Math.max(population.size > 0 ? 2 : 1, this.tracks.length);
    this.tallies = new Tallies(this.rows * capacity);
    // One place more than there are members: the last stands for the cluster, in row 0.
    this.rowOfMember = new Int32Array(population.size + 1).fill(1, 0, population.size);
    let first = 0;
    population.tracks.forEach(({ members }, track) => this.rowOfMember.fill(track + 1, first, (first += members)));
  }

  /** `member` is the population's size for the cluster. */
  cell(member: number, bucket: number): number {
    return this.rowOfMember[member] * this.capacity + bucket;
  }

  totalCell(bucket: number): number {
    return bucket;
  }

  /** Merges neighbours in pairs, which frees the later half of each row. */
  coarsen(): void {
    const { capacity } = this;
    const merged = new Tallies(this.rows * capacity);
    for (let cell = 0; cell < this.tracks.length * capacity; cell++) {
      const bucket = cell % capacity;
      merged.absorb(cell - bucket + (bucket >> 1), this.tallies, cell);
    }
    this.tallies = merged;
  }

  toSignal(buckets: number): Signal {
    const { tallies, tracks } = this;
    const size = tracks.length * buckets;
    const [sum, min, max] = [new Float32Array(size), new Float32Array(size), new Float32Array(size)];
    const values = { count: new Float64Array(size), sum, min, max };
    for (let track = 0; track < tracks.length; track++)
      tallies.copy(track * this.capacity, buckets, values, track * buckets);
    const { id, label, unit } = this.info;
    return { id, label, unit, tracks, ...values };
  }
}
