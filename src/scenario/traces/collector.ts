// Holds the rows that are kept, and sorts them, at eight bytes for each value.
import type { Trace } from '../../engine/trace-options';

export type Field = Exclude<keyof Trace, 'arrivalsNs'>;

const BLOCK_BITS = 16;
const BLOCK = 1 << BLOCK_BITS;

/** A list of numbers that grows by blocks, since doubling would hold three times its size at once. */
export class NumberList {
  length = 0;
  private blocks: Float64Array[] = [];

  push(value: number): void {
    const at = this.length++ & (BLOCK - 1);
    if (at === 0) this.blocks.push(new Float64Array(BLOCK));
    this.blocks[this.blocks.length - 1][at] = value;
  }

  /** Gives up the numbers as one array, in `order` if there is one. */
  take(order?: Uint32Array): Float64Array {
    const { blocks, length } = this;
    const values = new Float64Array(length);
    for (let index = 0; index < length; index++) {
      const from = order ? order[index] : index;
      values[index] = blocks[from >>> BLOCK_BITS][from & (BLOCK - 1)];
    }
    this.blocks = [];
    this.length = 0;
    return values;
  }
}

/** Empties the lists into a trace. The arrivals may count from any instant. */
export function sortedTrace(arrivals: NumberList, fields: readonly (readonly [Field, NumberList])[]): Trace {
  const arrivalsNs = arrivals.take();
  const order = sortStably(arrivalsNs);
  const [firstNs] = arrivalsNs;
  for (let index = 0; index < arrivalsNs.length; index++) arrivalsNs[index] -= firstNs;
  const trace: Trace = { arrivalsNs };
  for (const [field, list] of fields) trace[field] = list.take(order);
  return trace;
}

/**
 * Sorts `keys` in place, and returns where each came from, or nothing if they were in order. It is a merge sort, as the
 * built-in sort with a comparison copies the array into the heap and is several times slower.
 */
function sortStably(keys: Float64Array): Uint32Array | undefined {
  let sorted = 1;
  while (sorted < keys.length && keys[sorted - 1] <= keys[sorted]) sorted++;
  if (sorted >= keys.length) return undefined;

  const order = new Uint32Array(keys.length);
  for (let index = 0; index < order.length; index++) order[index] = index;
  const leftKeys = new Float64Array(keys.length >> 1);
  const leftOrder = new Uint32Array(keys.length >> 1);

  function sort(start: number, end: number): void {
    if (end - start < 2) return;
    const middle = (start + end) >> 1;
    sort(start, middle);
    sort(middle, end);
    if (keys[middle - 1] <= keys[middle]) return;
    const count = middle - start;
    for (let index = 0; index < count; index++) {
      leftKeys[index] = keys[start + index];
      leftOrder[index] = order[start + index];
    }
    for (let left = 0, right = middle, to = start; left < count; to++) {
      if (right < end && keys[right] < leftKeys[left]) {
        keys[to] = keys[right];
        order[to] = order[right++];
      } else {
        keys[to] = leftKeys[left];
        order[to] = leftOrder[left++];
      }
    }
  }

  sort(0, keys.length);
  return order;
}
