import { UNSET } from '../../../kernel/pool';
import type { KeyedSampler } from '../../../quantities/keyed-sampler';
import type { Route } from '../calls/route';

export enum Op {
  Cpu,
  TraceCpu,
  Wait,
  Generate,
  Call,
  /** A call that is not awaited. */
  Send,
  /** Goes to `next` with its chance, and to `otherwise` if not. */
  Chance,
  Fail,
  TraceFail,
  OneOf,
  /** Goes to `next` on a hit, and to `otherwise` on a miss. */
  Lookup,
  Store,
  Publish,
  /** These two lie around the steps of a `hold`. */
  Acquire,
  Release,
  /** These three start strands of their own: one for each part, each repetition, or each replica. */
  Parallel,
  Repeat,
  ToAll,
  /** These two end the strand. */
  Succeed,
  GiveUp,
}

/** One entry of the compiled table. Lists, `optional` and the like have become the links between entries. */
export class Step {
  /** Where a failure leads. */
  otherwise: Step = UNSET;
  /** The work, the wait, or the number of repetitions. */
  amount: KeyedSampler = UNSET;
  /** The `scale` of each step that it lies in, with the place of its draw. Null where there is none. */
  scales: readonly (readonly [KeyedSampler, number])[] | null = null;
  chance = 0;
  /** The first step of each part. */
  parts: Step[] = UNSET;
  /** For `OneOf`, the chance of each part and all before it. */
  bounds: number[] = UNSET;
  /** 0 stands for all. */
  need = 0;
  atOnce = 0;
  route: Route = UNSET;
  /** The number of the cache among those of its service. */
  cache = 0;
  /** The number of the queue that it publishes to. */
  queue = 0;
  /** For `Acquire`. */
  pool = '';
  isPerKey = false;

  /** `place` tells the step from every other of its endpoint, for its draws. */
  constructor(
    readonly op: Op,
    readonly place: number,
    readonly next: Step,
  ) {}
}

export const SUCCEED = new Step(Op.Succeed, 0, UNSET);
export const GIVE_UP = new Step(Op.GiveUp, 0, UNSET);
