import type { BatchingOptions } from './options';

type Costs = Pick<BatchingOptions, 'step' | 'perToken' | 'perRequest' | 'perContext'>;

/**
 * When a replica's steps end. It counts what the steps since the replica was last idle have done, in whole numbers, and
 * rounds only the time that follows from those. So many steps at once end exactly when they would one by one.
 */
export class Pace {
  /** Of the step that is under way. */
  endNs = 0;

  private originNs = 0;
  /** What was left of a step when the speed last changed, at speed 1. */
  private carriedNs = 0;
  private steps = 0;
  private tokens = 0;
  private requests = 0;
  private context = 0;

  constructor(
    private readonly costs: Costs,
    private speed: number,
  ) {}

  startAt(nowNs: number): void {
    this.originNs = this.endNs = nowNs;
    this.carriedNs = this.steps = this.tokens = this.requests = this.context = 0;
  }

  /** What is left of the present step goes on at the new speed. */
  setSpeed(speed: number, nowNs: number): void {
    const leftNs = Math.max(0, this.endNs - nowNs) * this.speed;
    this.startAt(nowNs);
    this.speed = speed;
    this.carriedNs = leftNs;
    this.add(0, 0, 0, 0);
  }

  add(steps: number, tokens: number, requests: number, context: number): void {
    this.endNs = this.endWith(steps, tokens, requests, context);
    this.steps += steps;
    this.tokens += tokens;
    this.requests += requests;
    this.context += context;
  }

  /** Adds steps in which each request computes one token. `context` is their sum before the first of those. */
  addDecoding(steps: number, requests: number, context: number): void {
    this.add(steps, steps * requests, steps * requests, contextOver(steps, requests, context));
  }

  endAfterDecoding(steps: number, requests: number, context: number): number {
    return this.endWith(steps, steps * requests, steps * requests, contextOver(steps, requests, context));
  }

  /** The fewest such steps whose last does not end before `nowNs`, which is after `endNs`. At most `most`. */
  stepsUntil(nowNs: number, most: number, requests: number, context: number): number {
    const { step, perToken, perRequest, perContext } = this.costs;
    // n steps take linear × n + square × n².
    const square = (perContext * requests) / 2;
    const linear = step + (perToken + perRequest) * requests + perContext * context + square;
    const workNs = (nowNs - this.endNs) * this.speed;
    let steps = Math.min(most, Math.ceil((2 * workNs) / (linear + Math.sqrt(linear * linear + 4 * square * workNs))));
    while (steps < most && this.endAfterDecoding(steps, requests, context) < nowNs) steps++;
    while (steps > 1 && this.endAfterDecoding(steps - 1, requests, context) >= nowNs) steps--;
    return steps;
  }

  private endWith(steps: number, tokens: number, requests: number, context: number): number {
    const { step, perToken, perRequest, perContext } = this.costs;
    const workNs =
      this.carriedNs +
      step * (this.steps + steps) +
      perToken * (this.tokens + tokens) +
      perRequest * (this.requests + requests) +
      perContext * (this.context + context);
    return this.originNs + Math.floor(workNs / this.speed + 0.5);
  }
}

function contextOver(steps: number, requests: number, context: number): number {
  return steps * context + (requests * steps * (steps + 1)) / 2;
}
