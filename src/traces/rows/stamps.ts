import type { Timestamp } from '../values/instant';

/** Only this many rows are examined. */
const ROWS_JUDGED = 100_000;

/** Tells whether a file's stamps are too coarse for its gaps. */
export class Stamps {
  private isWhole = true;
  private rows = 0;
  private readonly seconds = new Set<number>();

  add(seconds: Timestamp['seconds'], ns: number): void {
    this.isWhole &&= ns === 0;
    if (!this.isWhole || this.rows === ROWS_JUDGED) return;
    this.rows++;
    this.seconds.add(seconds);
  }

  /**
   * True if every timestamp is a whole second and at least 2% of the rows repeat one. Rows that are all at 0 are an
   * intended burst.
   */
  get areCoarse(): boolean {
    const repeats = this.rows - this.seconds.size;
    const isBurst = this.seconds.size === 1 && this.seconds.has(0);
    return this.isWhole && !isBurst && repeats >= Math.max(2, this.rows / 50);
  }
}
