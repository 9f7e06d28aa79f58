import { z } from 'zod';
import { delay, section } from '../options';

export const profileOption = z
  .array(
    section({
      at: delay().describe('When the change begins.'),
      factor: z
        .number()
        .min(0)
        .max(1e6)
        .describe('What the arrival rate is multiplied by from then on. 0 stops arrivals.'),
      over: delay().prefault(0).describe('The length of a straight ramp from the previous factor. 0 makes a step.'),
    }),
  )
  .max(10_000);

export type ProfileOptions = z.output<typeof profileOption>;

/** A time interval in which the factor is linear. */
interface Piece {
  fromNs: number;
  toNs: number;
  factor: number;
  slope: number;
  /** The integral of the factor from time 0 until `fromNs`. */
  areaNs: number;
}

/**
 * The factor on the arrival rate over time. Gaps are drawn as if there were no profile, and then the time axis is
 * rescaled, so that Poisson arrivals stay Poisson and regular ones stay regular.
 */
export class Profile {
  /** When the latest task would arrive without the profile. */
  plainNs = 0;
  /** When it arrives with it, as of the last `advance`. Infinity for never. */
  reachedAtNs = 0;

  private readonly pieces: Piece[] = [];
  private current = 0;

  constructor(changes: ProfileOptions) {
    let fromNs = 0;
    let factor = 1;
    let areaNs = 0;
    const extend = (toNs: number, toFactor: number): void => {
      if (toNs > fromNs) {
        this.pieces.push({ fromNs, toNs, factor, slope: (toFactor - factor) / (toNs - fromNs), areaNs });
        areaNs += ((factor + toFactor) / 2) * (toNs - fromNs);
        fromNs = toNs;
      }
      factor = toFactor;
    };
    for (const change of changes) {
      extend(change.at, factor);
      extend(change.at + change.over, change.factor);
    }
    extend(Infinity, factor);
  }

  /** Brings `reachedAtNs` up to `plainNs`. They are fields because large numbers are boxed when they cross a call. */
  advance(): void {
    const { pieces, plainNs } = this;
    while (this.current + 1 < pieces.length && pieces[this.current + 1].areaNs <= plainNs) this.current++;
    const { fromNs, factor, slope, areaNs } = pieces[this.current];
    const leftNs = plainNs - areaNs;
    // The root of factor × t + slope × t² / 2 = left, in the form that stays exact as the slope nears 0.
    const divisor = factor + Math.sqrt(Math.max(0, factor * factor + 2 * slope * leftNs));
    if (divisor > 0) this.reachedAtNs = fromNs + Math.round((2 * leftNs) / divisor);
    else this.reachedAtNs = slope > 0 ? fromNs : Infinity;
  }

  meanOver(fromNs: number, toNs: number): number {
    let mean = 0;
    for (let index = this.pieceAt(fromNs); index < this.pieces.length && this.pieces[index].fromNs < toNs; index++) {
      const piece = this.pieces[index];
      const startNs = Math.max(fromNs, piece.fromNs);
      const endNs = Math.min(toNs, piece.toNs);
      mean += factorAt(piece, (startNs + endNs) / 2) * ((endNs - startNs) / (toNs - fromNs));
    }
    return mean;
  }

  /** The smallest and the largest factor. */
  rangeOver(fromNs: number, toNs: number): [number, number] {
    const ends = this.pieces
      .filter((piece) => piece.fromNs < toNs && piece.toNs > fromNs)
      .flatMap((piece) => [
        factorAt(piece, Math.max(fromNs, piece.fromNs)),
        factorAt(piece, Math.min(toNs, piece.toNs)),
      ]);
    return [Math.min(...ends), Math.max(...ends)];
  }

  private pieceAt(atNs: number): number {
    let low = 0;
    for (let high = this.pieces.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (this.pieces[middle].toNs > atNs) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

function factorAt({ fromNs, factor, slope }: Piece, atNs: number): number {
  return Math.max(0, factor + slope * (atNs - fromNs));
}
