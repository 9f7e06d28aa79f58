import TinyQueue from 'tinyqueue';

/** A request's time among the decoders. At the end of step s, it has computed `offset` + s tokens. */
export interface Seat<Request> {
  /** Null once it has left. */
  request: Request | null;
  readonly offset: number;
  readonly lastStep: number;
  readonly order: number;
}

const soonestFirst = (one: Seat<unknown>, other: Seat<unknown>): number =>
  one.lastStep - other.lastStep || one.order - other.order;

/**
 * The running requests that compute one token in every step. Nothing is done for each of them as steps pass: their
 * tokens, their need of blocks and their ends all follow from the number of the step.
 */
export class Decoders<Request> {
  size = 0;

  private offsets = 0;
  private seated = 0;
  /** By the step's number modulo the block size: how many of them begin a new block in that step. */
  private readonly beginning: Int32Array;
  /** A seat that was left early stays until it comes to the top. */
  private readonly byEnd = new TinyQueue<Seat<Request>>([], soonestFirst);

  constructor(private readonly block: number) {
    this.beginning = new Int32Array(block);
  }

  /** The request has `computed` tokens at the end of `step`, and leaves when it has `lastToken`. */
  add(request: Request, step: number, computed: number, lastToken: number): Seat<Request> {
    const offset = computed - step;
    const seat = { request, offset, lastStep: lastToken - offset, order: this.seated++ };
    this.count(seat, 1);
    this.byEnd.push(seat);
    return seat;
  }

  remove(seat: Seat<Request>): void {
    seat.request = null;
    this.count(seat, -1);
    while (this.byEnd.peek()?.request === null) this.byEnd.pop();
  }

  /** The one that ends first. */
  get first(): Seat<Request> | undefined {
    return this.byEnd.peek();
  }

  contextAt(step: number): number {
    return this.offsets + this.size * step;
  }

  beginsBlockIn(step: number, seat: Seat<Request>): boolean {
    return step % this.block === this.phaseOf(seat);
  }

  /** The blocks that they begin in so many steps after `step`. */
  blocksIn(step: number, steps: number): number {
    const { beginning, block } = this;
    let blocks = Math.floor(steps / block) * this.size;
    for (let left = steps % block, phase = step % block; left > 0; left--) {
      if (++phase === block) phase = 0;
      blocks += beginning[phase];
    }
    return blocks;
  }

  /** For how many steps after `step` so many blocks are enough. There is at least one decoder. */
  stepsWith(step: number, blocks: number): number {
    const { beginning, block, size } = this;
    let steps = Math.floor(blocks / size) * block;
    for (let left = blocks % size, phase = step % block; ; steps++) {
      if (++phase === block) phase = 0;
      if ((left -= beginning[phase]) < 0) return steps;
    }
  }

  private count(seat: Seat<Request>, change: 1 | -1): void {
    this.size += change;
    this.offsets += change * seat.offset;
    this.beginning[this.phaseOf(seat)] += change;
  }

  private phaseOf({ offset }: Seat<Request>): number {
    const { block } = this;
    return (((1 - offset) % block) + block) % block;
  }
}
