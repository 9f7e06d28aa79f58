import { branch, type PathDraws } from '../../../kernel/path-draws';
import { asCount, type Distribution } from '../../../quantities/distribution';
import { KeyedSampler } from '../../../quantities/keyed-sampler';
import type { RouteBuilder } from '../calls/routes';
import type { StepOptions } from '../scenario/step-options';
import { GIVE_UP, Op, Step, SUCCEED } from './step';

/** Where to go after a success, and after a failure. */
type Exits = readonly [next: Step, otherwise: Step];

const END: Exits = [SUCCEED, GIVE_UP];

// Branches of a step's place for its own draws. Those from 0 up lead to the steps inside it.
const CHANCE = -1;
const TIMES = -2;
const REPLICAS = -3;
const SCALE = -4;

/** Turns the steps of one service into linked entries, from the last to the first. */
export class Compiler {
  private scales: Step['scales'] = null;

  constructor(
    private readonly draws: PathDraws,
    private readonly routes: RouteBuilder,
    /** The service's own list, which gains an entry for each `cache` step. */
    private readonly cacheSizes: number[],
    private readonly queueNames: readonly string[],
  ) {}

  /** Returns the first step. */
  endpoint(steps: StepOptions[]): Step {
    return this.list(steps, 0, END);
  }

  private list(steps: StepOptions[], place: number, [next, otherwise]: Exits): Step {
    return steps.reduceRight((after, step, index) => this.step(step, branch(place, index), [after, otherwise]), next);
  }

  private step(step: StepOptions, place: number, [next, otherwise]: Exits): Step {
    const { chance = 1, optional, scale } = step;
    const outer = this.scales;
    if (scale) this.scales = [...(outer ?? []), [this.sampler(scale), branch(place, SCALE)]];
    const first = this.repeated(step, place, [next, optional ? next : otherwise]);
    this.scales = outer;
    return chance === 1 ? first : entry(Op.Chance, branch(place, CHANCE), [first, next], { chance });
  }

  private repeated(step: StepOptions, place: number, exits: Exits): Step {
    const { times, atOnce = 1, need = 0 } = step;
    if (!times) return this.held(step, place, exits);
    return entry(Op.Repeat, branch(place, TIMES), exits, {
      amount: this.sampler(asCount(times)),
      parts: [this.held(step, place, END)],
      atOnce: atOnce === Infinity ? 0 : atOnce,
      need: step.parallel || step.to ? 0 : need,
    });
  }

  private held(step: StepOptions, place: number, exits: Exits): Step {
    const { hold: pool, perKey: isPerKey = false } = step;
    if (pool === undefined) return this.once(step, place, exits);
    const [next, otherwise] = exits.map((exit) => new Step(Op.Release, place, exit));
    return entry(Op.Acquire, place, [this.once(step, place, [next, otherwise]), exits[1]], { pool, isPerKey });
  }

  private once(step: StepOptions, place: number, exits: Exits): Step {
    const { cpu, wait, fail, steps, parallel, oneOf, cache, publish, need = 0 } = step;
    const { scales } = this;
    const each = (parts: StepOptions[], partExits: Exits): Step[] =>
      parts.map((part, index) => this.step(part, branch(place, index), partExits));
    if (cpu === 'trace') return entry(Op.TraceCpu, place, exits, { scales });
    if (cpu) return entry(Op.Cpu, place, exits, { amount: this.sampler(cpu), scales });
    if (wait) return entry(Op.Wait, place, exits, { amount: this.sampler(wait), scales });
    if (step.generate) return entry(Op.Generate, place, exits);
    if (fail === 'trace') return entry(Op.TraceFail, place, exits);
    if (fail !== undefined) return entry(Op.Fail, place, exits, { chance: fail });
    if (publish !== undefined) return entry(Op.Publish, place, exits, { queue: this.queueNames.indexOf(publish) });
    if (steps) return this.list(steps, place, exits);
    if (parallel) return entry(Op.Parallel, place, exits, { parts: each(parallel, END), need });
    if (oneOf) return entry(Op.OneOf, place, exits, { parts: each(oneOf, exits), bounds: boundsOf(oneOf) });
    if (cache) {
      const number = { cache: this.cacheSizes.push(cache.size) - 1 };
      const miss = this.list(cache.miss, place, [entry(Op.Store, place, exits, number), exits[1]]);
      return entry(Op.Lookup, place, [exits[0], miss], number);
    }
    const route = this.routes.routeOf(step);
    const op = step.await === false ? Op.Send : Op.Call;
    if (!step.to) return entry(op, place, exits, { route });
    return entry(Op.ToAll, branch(place, REPLICAS), exits, { route, parts: [entry(op, place, END, { route })], need });
  }

  private sampler(distribution: Distribution): KeyedSampler {
    return new KeyedSampler(distribution, this.draws);
  }
}

function entry(op: Op, place: number, [next, otherwise]: Exits, fields: Partial<Step> = {}): Step {
  return Object.assign(new Step(op, place, next), { otherwise }, fields);
}

function boundsOf(parts: StepOptions[]): number[] {
  const total = parts.reduce((sum, { weight = 1 }) => sum + weight, 0);
  let before = 0;
  return parts.map(({ weight = 1 }) => (before += weight) / total);
}
