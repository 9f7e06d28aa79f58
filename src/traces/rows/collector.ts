// Holds the rows that are kept, and sorts them, at eight bytes for each value.
import { type Trace, TRACE_LIMITS } from '../../engine/trace-options';
import { rearranged, sortStably } from '../../engine/workload/sorting';

export type TraceField = Exclude<keyof Trace, 'arrivalsNs'>;

export interface Rows extends Trace {
  /** From each row's arrival until it reached its server, and the part of that in the proxy's queue. */
  leadsNs?: Float64Array;
  queuedNs?: Float64Array;
  /** For a load test, the number of the simulated user who sent each row. */
  users?: Float64Array;
}

const BYTES = Float64Array.BYTES_PER_ELEMENT;
const BLOCK = 1 << 16;

/** A list of numbers that grows in place, since each copy of a long one would be held until it is collected. */
export class NumberList {
  length = 0;
  private readonly buffer = new ArrayBuffer(0, { maxByteLength: (TRACE_LIMITS.rows + BLOCK) * BYTES });
  private readonly room = new Float64Array(this.buffer);

  get values(): Float64Array {
    return this.room.subarray(0, this.length);
  }

  push(value: number): void {
    if (this.length % BLOCK === 0) this.buffer.resize((this.length + BLOCK) * BYTES);
    this.room[this.length++] = value;
  }
}

/** Sorts the lists by arrival into a trace, reusing their memory. Arrivals are shifted to start at 0. */
export function sortedTrace(arrivals: NumberList, fields: readonly (readonly [keyof Rows, NumberList])[]): Rows {
  const arrivalsNs = arrivals.values;
  const order = sortStably(arrivalsNs);
  const [firstNs] = arrivalsNs;
  for (let index = 0; index < arrivalsNs.length; index++) arrivalsNs[index] -= firstNs;
  const trace: Rows = { arrivalsNs };
  for (const [field, { values }] of fields) trace[field] = order ? rearranged(values, order) : values;
  return trace;
}

/** Gives back the memory of what `sortedTrace` made, which an idle process would not collect. */
export function releaseRows(rows: Partial<Rows>): void {
  for (const values of Object.values(rows) as (Float64Array<ArrayBuffer> | undefined)[])
    if (values?.buffer.resizable) values.buffer.resize(0);
}
