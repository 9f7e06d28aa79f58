import { RUN_LIMITS, RunLimitError } from '../limits';
import { doubled } from './arrays';

/** Short-lived records of a few numbers each, for events that carry more than their subject can hold. */
export class NumberRecords {
  /** Field `f` of record `r` is at `r * fields + f`. Replaced when the pool grows, so never hold it across `take`. */
  values: Float64Array;
  private firstFree = -1;
  private used = 0;

  constructor(
    private readonly fields: number,
    private readonly overflowMessage: string,
  ) {
    this.values = new Float64Array(64 * fields);
  }

  take(): number {
    const record = this.firstFree;
    if (record >= 0) {
      this.firstFree = this.values[record * this.fields] | 0;
      return record;
    }
    if (this.used * this.fields === this.values.length) {
      if (this.used >= RUN_LIMITS.pendingEvents) throw new RunLimitError(this.overflowMessage);
      this.values = doubled(this.values);
    }
    return this.used++;
  }

  release(record: number): void {
    this.values[record * this.fields] = this.firstFree;
    this.firstFree = record;
  }
}
