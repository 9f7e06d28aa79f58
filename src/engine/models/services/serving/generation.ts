import type { Seat } from './decoders';
import type { Extent, Prompt } from './prompt';

/** One `generate` step on one replica. `Owner` is the strand that waits for it. */
export class Generation<Owner> {
  /** While it has a `seat`, these two are as of when it took that. */
  output = 0;
  computed = 0;
  firstTokenAtNs = 0;
  hasBeenAdmitted = false;

  /** What it holds. Null while it waits. */
  extents: Extent[] | null = null;
  seat: Seat<Generation<Owner>> | null = null;

  // Among the waiting or the running requests.
  previous: Generation<Owner> | null = null;
  next: Generation<Owner> | null = null;

  constructor(
    /** Null once it is cancelled. */
    public owner: Owner | null,
    readonly prompt: Prompt,
    readonly outputExtent: Extent,
  ) {}

  get known(): number {
    return this.prompt.tokens + this.output;
  }
}
