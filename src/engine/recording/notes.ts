// The fields of one note.
export const NODE = 0;
export const TIME_NS = 1;
export const ARRIVED_AT_NS = 2;
export const ENDED_AT_NS = 3;
export const TASK = 4;
export const WAITED_NS = 5;
export const FIELDS = 6;

export const BATCH = 256;

/**
 * Completions that are noted and not measured yet. They are measured in batches, by short loops that call nothing. V8
 * keeps such a loop's arrays in registers, and the cache misses of many nodes overlap instead of following each other.
 */
export class Notes {
  readonly values: Float64Array;
  /** The same memory, for reading a value's bin off its bits. */
  readonly words: Int32Array;
  /** Where the next note goes. */
  end = 0;
  /** Whether all their tasks arrived at or after the warm-up. Whoever measures them sets it first. */
  areAllMeasured = false;

  constructor(capacity = BATCH) {
    this.values = new Float64Array(capacity * FIELDS);
    this.words = new Int32Array(this.values.buffer);
  }
}
