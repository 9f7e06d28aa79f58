import { EventQueue } from './kernel/event-queue';
import { streamsOf } from './kernel/random';
import { InvariantError, RUN_LIMITS, RunLimitError } from './limits';
import { COUNTERS } from './metrics';
import type { Simulation } from './model';
import { MODELS, type Scenario } from './models';
import { Recorder } from './recording/recorder';
import type { OnTime } from './recording/timing-log';
import type { ReplayListener } from './replay/stream';
import { Tracer } from './replay/tracer';
import type { RunResult, Scope } from './result';
import type { TraceSource } from './traces';

export interface RunHooks {
  /** Called often, with the share of the run that is done. The share can decrease if a drain turns out to be long. */
  onProgress?: (share: number) => void;
  /** Makes the run a replay. */
  listener?: ReplayListener;
  /** For a scenario that replays a trace file. */
  traces?: TraceSource;
  /** For the whole system's timings other than latency. */
  onTime?: OnTime;
  /** An even number of buckets for each series. A short run is much quicker with few. */
  buckets?: number;
}

/** A run advances in steps of at most this many events, and its caller can stop between any two. */
const EVENTS_PER_STEP = 1 << 16;

/** Simulates one replication. The result depends on the first two arguments alone. */
export function simulate(scenario: Scenario, replication: number, hooks: RunHooks = {}): RunResult {
  return new Run(scenario, replication, hooks).result();
}

/** One replication, which can be advanced bit by bit. Where it pauses has no effect on its result. */
export class Run {
  isOver = false;
  eventsHandled = 0;

  private readonly events = new EventQueue();
  private readonly recorder: Recorder;
  private readonly tracer: Tracer | undefined;
  private readonly simulation: Simulation;
  private readonly scopes: Scope[];
  /** As they were at `duration`, once a drain has begun. */
  private beforeDrain: { events: number; tasks: number } | undefined = undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly replication: number,
    private readonly hooks: RunHooks = {},
  ) {
    const { events } = this;
    const { listener, traces = missingRows } = hooks;
    const model = MODELS[scenario.model];
    this.scopes = model.scopes?.of(scenario) ?? [];
    const window = scenario.window ?? model.defaultWindowNs?.(scenario);
    const recorder = new Recorder(events, { ...scenario, window }, model.nodes(scenario), this.scopes, hooks.buckets);
    const tracer = listener && new Tracer(events, listener);
    const streams = streamsOf(scenario.seed, replication);
    recorder.onTime = hooks.onTime;
    this.recorder = recorder;
    this.tracer = tracer;
    this.simulation = this.namingTheSeed(() => model.start(scenario, { events, recorder, traces, streams, tracer }));
    if (listener?.onCounter) recorder.reportCounters(listener.onCounter.bind(listener));
  }

  get nowNs(): number {
    return this.events.nowNs;
  }

  /** The share that is done. In a drain, each remaining task is assumed to cost as many events as earlier tasks did. */
  get progress(): number {
    const { beforeDrain, eventsHandled } = this;
    if (!beforeDrain) return this.events.nowNs / this.scenario.duration;
    const left = this.recorder.tasks.all.inSystem;
    const eventsPerTask = (eventsHandled - beforeDrain.events) / Math.max(1, beforeDrain.tasks - left);
    return (eventsHandled + 1) / (eventsHandled + 1 + left * eventsPerTask);
  }

  /** Handles every event up to and including `untilNs`, and none after it. */
  advanceTo(untilNs: number): void {
    const { events, recorder } = this;
    while (!this.isOver && (events.isDueBy(untilNs) || recorder.nextCutNs <= untilNs)) this.step(untilNs);
  }

  /** `goesOn` is asked before each step, so the run may pass the point at which it became false by one step. */
  advanceWhile(goesOn: () => boolean): void {
    while (!this.isOver && goesOn()) this.step(Infinity);
  }

  /** Finishes the run if it is not over yet. Call it once. */
  result(): RunResult {
    this.advanceTo(Infinity);
    return this.namingTheSeed(() => this.assembleResult());
  }

  private step(untilNs: number): void {
    this.namingTheSeed(() => (this.beforeDrain ? this.stepOfDrain(untilNs) : this.stepBeforeDrain(untilNs)));
    if (this.eventsHandled > 2 * RUN_LIMITS.events) {
      throw new RunLimitError('The run took twice the limit of events. Tasks may be circling between nodes.');
    }
    if (this.isOver) this.tracer?.onRunEnd();
    this.hooks.onProgress?.(this.progress);
  }

  private stepBeforeDrain(untilNs: number): void {
    const { events, recorder, scenario } = this;
    const cutNs = recorder.nextCutNs;
    // An event exactly on a boundary belongs to the interval that begins there, except at the run's last instant.
    const lastNs = cutNs === scenario.duration ? cutNs : Math.ceil(cutNs) - 1;
    this.eventsHandled += this.handleThrough(Math.min(lastNs, untilNs));
    if (cutNs > untilNs || events.isDueBy(lastNs)) return;
    this.cutAt(cutNs);
    if (cutNs < scenario.duration) return;
    if (scenario.drain) this.beforeDrain = { events: this.eventsHandled, tasks: recorder.tasks.all.inSystem };
    this.isOver = !scenario.drain || !this.isBusy();
  }

  private handleThrough(lastNs: number): number {
    const { events, simulation } = this;
    let handled = 0;
    for (; handled < EVENTS_PER_STEP && events.takeBy(lastNs); handled++)
      simulation.handle(events.kind, events.subject);
    return handled;
  }

  private stepOfDrain(untilNs: number): void {
    const { events, recorder, simulation } = this;
    const cutNs = recorder.nextCutNs;
    if (!events.isDueBy(Infinity)) {
      simulation.onStall?.();
      throw new InvariantError(`${recorder.tasks.all.inSystem} tasks are left with nothing to move them.`);
    }
    if (events.nextAtNs > Number.MAX_SAFE_INTEGER) {
      throw new RunLimitError('Draining would take over 104 simulated days. Bound the task times or turn `drain` off.');
    }
    const lastNs = Math.min(cutNs, untilNs);
    for (let left = EVENTS_PER_STEP; left > 0 && this.isBusy() && events.takeBy(lastNs); left--) {
      simulation.handle(events.kind, events.subject);
      this.eventsHandled++;
    }
    this.isOver = !this.isBusy();
    if (this.isOver) this.cutAt(events.nowNs);
    else if (cutNs <= untilNs && !events.isDueBy(cutNs)) this.cutAt(cutNs);
  }

  private isBusy(): boolean {
    return this.recorder.tasks.all.inSystem > 0 || this.simulation.hasAbandonedWork?.() === true;
  }

  private cutAt(atNs: number): void {
    this.events.nowNs = atNs;
    this.recorder.cut();
  }

  private namingTheSeed<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InvariantError)) throw error;
      const run = `seed ${this.scenario.seed}, replication ${this.replication}`;
      throw new Error(`Broken invariant with ${run}: ${error.message}`, { cause: error });
    }
  }

  private assembleResult(): RunResult {
    const { recorder } = this;
    const { tasks } = recorder;
    const found = this.simulation.tasksInSystem();
    if (found !== tasks.all.inSystem)
      throw new InvariantError(`${found} tasks are in the system, but ${tasks.all.inSystem} should be.`);
    const {
      fingerprint = recorder.fingerprint.toString(),
      counters,
      cluster,
      values,
      scopes: accounts,
      ...members
    } = this.simulation.report();
    const scopes = accounts?.map((account, index) => ({
      ...this.scopes[index],
      ...recorder.scopes[index].figures(),
      ...account,
    }));
    return {
      summary: {
        fingerprint,
        ...recorder.figures(),
        counters: MODELS[this.scenario.model].isMeasured ? counters : withCommonCounters(counters),
        cluster,
        ...(values && { values }),
        events: this.eventsHandled,
        ...(scopes && { scopes }),
      },
      members,
      ...recorder.recorded(),
    };
  }
}

/** Version 1 of the JSON output has these counters for every simulated run, with 0 where a model has no such thing. */
function withCommonCounters(own: Record<string, number>): Record<string, number> {
  const missing = Object.keys(COUNTERS).filter((id) => !(id in own));
  return { ...Object.fromEntries(missing.map((id) => [id, 0])), ...own };
}

function missingRows(): never {
  throw new InvariantError('the rows of its trace were not given.');
}
