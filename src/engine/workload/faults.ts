// When faults begin and end. What a fault does to a node is up to each model.
import type { EventQueue } from '../kernel/event-queue';
import type { Episodes } from '../recording/episodes';
import type { Episode } from '../result';
import type { FaultTimes } from './fault-options';

const EPISODES = { crash: 'failure', slowdown: 'slowdown', errors: 'errors' } as const;

type Typed = FaultTimes & { type: keyof typeof EPISODES };

/** One entry of `faults`, for a set of nodes that always fail together. */
export interface PlannedFault<Options> {
  options: Options;
  nodes: readonly number[];
  /** Where it strikes only some of its nodes, such as those that are on one machine at the time. */
  strikes?: (node: number) => boolean;
  /** Called when it begins (1) or ends (−1), before any node is told. */
  onChange?: (change: 1 | -1) => void;
  /** These draw `every` and `for` in whole nanoseconds, given how many times the fault has begun before. */
  gapNs?: (begun: number) => number;
  lengthNs?: (begun: number) => number;
}

export interface FaultTarget<Options> {
  /** A fault has begun (1) or ended (−1) at a node. `inForce` counts those of its type that the node has now. */
  apply(node: number, options: Options, change: 1 | -1, inForce: number): void;
  /** A fault at a node that does not exist yet leaves no mark on charts. */
  exists?(node: number): boolean;
}

/** A fault that recurs can overlap itself, so `inForce` is a count. */
type Scheduled<Options> = PlannedFault<Options> & { begun: number; inForce: number };

/** Schedules faults and marks their episodes, of which overlapping faults make one. None begins at or after `durationNs`. */
export class FaultSchedule<Options extends Typed> {
  /** How many crashes are scheduled and have not begun. */
  crashesAhead = 0;
  private readonly faults: Scheduled<Options>[] = [];
  /** The faults with `strikes` that are in force, each with the nodes that it has struck. */
  private readonly struck = new Map<Scheduled<Options>, Set<number>>();
  private readonly inForce = new Map<`${Episode['kind']} ${number}`, { count: number; episode: number }>();

  /** The model passes events of the two `kinds` on to `onBegin` and `onEnd`. */
  constructor(
    private readonly events: EventQueue,
    private readonly kinds: { begins: number; ends: number },
    private readonly durationNs: number,
    private readonly episodes: Episodes,
    private readonly target: FaultTarget<Options>,
  ) {}

  add(fault: PlannedFault<Options>): void {
    const id = this.faults.push({ ...fault, begun: 0, inForce: 0 }) - 1;
    if (fault.options.at === undefined) this.repeat(id);
    else this.schedule(id, fault.options.at);
  }

  onBegin(id: number): void {
    const fault = this.faults[id];
    if (fault.options.type === 'crash') this.crashesAhead--;
    this.change(fault, 1);
    if (fault.lengthNs) this.events.scheduleAfter(fault.lengthNs(fault.begun), this.kinds.ends, id);
    fault.begun++;
    this.repeat(id);
  }

  onEnd(id: number): void {
    this.change(this.faults[id], -1);
  }

  /** Call when a node has moved, so that the faults at its old place let go of it, and those at its new place strike it. */
  reconsider(node: number): void {
    for (const [fault, nodes] of this.struck) {
      const isStruck = fault.strikes?.(node) === true;
      if (isStruck === nodes.has(node)) continue;
      if (isStruck) nodes.add(node);
      else nodes.delete(node);
      for (let left = fault.inForce; left > 0; left--) this.changeAt(node, fault.options, isStruck ? 1 : -1);
    }
  }

  private repeat(id: number): void {
    const { gapNs, begun } = this.faults[id];
    if (gapNs) this.schedule(id, this.events.nowNs + Math.max(1, gapNs(begun)));
  }

  private schedule(id: number, atNs: number): void {
    if (atNs >= this.durationNs) return;
    this.events.schedule(atNs, this.kinds.begins, id);
    if (this.faults[id].options.type === 'crash') this.crashesAhead++;
  }

  private change(fault: Scheduled<Options>, change: 1 | -1): void {
    const { struck } = this;
    const { options, nodes, strikes } = fault;
    if (strikes && !struck.has(fault)) struck.set(fault, new Set(nodes.filter(strikes)));
    const reached = [...(struck.get(fault) ?? nodes)];
    fault.inForce += change;
    if (fault.inForce === 0) struck.delete(fault);
    fault.onChange?.(change);
    for (const node of reached) this.changeAt(node, options, change);
  }

  private changeAt(node: number, options: Options, change: 1 | -1): void {
    const { inForce, episodes, target } = this;
    const kind = EPISODES[options.type];
    const key = `${kind} ${node}` as const;
    const own = inForce.get(key) ?? {
      count: 0,
      episode: target.exists?.(node) === false ? -1 : episodes.begin(node, kind),
    };
    own.count += change;
    if (own.count > 0) inForce.set(key, own);
    else {
      episodes.end(own.episode);
      inForce.delete(key);
    }
    target.apply(node, options, change, own.count);
  }
}

/**
 * The product of slowdown factors, computed from the sum of their logarithms so that it cannot overflow. It is capped
 * at e^40, at which a task outlasts any run; the cap keeps every speed finite and above 0.
 */
export function slowdownOf(logarithm: number): number {
  return Math.exp(Math.max(-40, Math.min(40, logarithm)));
}
