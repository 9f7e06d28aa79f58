import { doubled } from '../kernel/arrays';
import { RUN_LIMITS, RunLimitError } from '../limits';
import type { Level } from '../recording/level';
import type { ClusterContext } from './context';
import { Event } from './events';
import type { Network } from './network';
import type { ClusterOptions } from './options';
import type { View } from './policies/policy';
import type { Scheduler } from './scheduler';
import { NONE } from './task-pool';

/** How many copies of each heartbeat there are: one for every other node and every dispatcher that reads them. */
export function heartbeatCopies({ dispatcher }: ClusterOptions, nodes: number): number {
  return nodes - 1 + (dispatcher.view === 'heartbeat' ? dispatcher.count : 0);
}

/** The last heartbeat from each node. A heartbeat reaches all receivers together, so one board serves them all. */
export class Board implements View {
  private readonly waitingTasks: Float64Array;
  private readonly runningTasks: Float64Array;
  private readonly isHeard: Uint8Array;
  private unheard: number;

  constructor(nodes: number) {
    this.waitingTasks = new Float64Array(nodes);
    this.runningTasks = new Float64Array(nodes);
    this.isHeard = new Uint8Array(nodes);
    this.unheard = nodes;
  }

  post(node: number, waiting: number, running: number): void {
    this.waitingTasks[node] = waiting;
    this.runningTasks[node] = running;
    this.unheard -= 1 - this.isHeard[node];
    this.isHeard[node] = 1;
  }

  waiting(node: number): number {
    return this.waitingTasks[node];
  }

  running(node: number): number {
    return this.runningTasks[node];
  }

  knowsPeersOf(node: number): boolean {
    return this.unheard === 1 - this.isHeard[node];
  }
}

const SENDER = 0;
const WAITING = 1;
const RUNNING = 2;
const NEXT = 3;
const FIELDS = 4;

/** Sends each node's load to all the others. */
export class Heartbeats {
  copiesSent = 0;

  private readonly copies: number;
  private readonly availability: Level;
  private readonly busyAtLastRound: Float64Array;
  private lastRoundAtNs = 0;
  /** Reports on their way, chained where they arrive together. The free ones form a chain too. */
  private reports = new Int32Array(64 * FIELDS);
  private firstFree = NONE;
  private used = 0;

  constructor(
    private readonly context: ClusterContext,
    private readonly scheduler: Scheduler,
    private readonly network: Network,
    private readonly board: Board,
  ) {
    const { options, names, recorder } = context;
    this.copies = heartbeatCopies(options, names.length);
    this.availability = recorder.level({ id: 'availability', label: 'Availability', unit: 'cores' });
    this.busyAtLastRound = new Float64Array(names.length);
    const { cores, speeds } = scheduler.cpu;
    cores.forEach((count, node) => this.availability.set(node, count * speeds[node]));
  }

  sendAll(): void {
    const { events, options, names } = this.context;
    const { scheduler, network } = this;
    // With time slices, what arrives before the next boundary is read at this one.
    const readNowBeforeNs = events.nowNs + (options.timeSlice ?? 1);
    let last = NONE;
    let lastAtNs = -1;
    for (let node = 0; node < names.length; node++) {
      this.measureAvailability(node);
      const arrivesAtNs = network.transmit(node, options.heartbeat.size, this.copies);
      const atNs = arrivesAtNs < readNowBeforeNs ? events.nowNs : network.takesEffectAt(arrivesAtNs);
      if (atNs === events.nowNs) {
        this.board.post(node, scheduler.waiting(node), scheduler.running(node));
        continue;
      }
      const report = this.writeReport(node);
      if (atNs === lastAtNs) this.reports[last * FIELDS + NEXT] = report;
      else events.schedule(atNs, Event.HeartbeatArrival, report);
      last = report;
      lastAtNs = atNs;
    }
    this.copiesSent += names.length * this.copies;
    this.lastRoundAtNs = events.nowNs;
  }

  onArrival(first: number): void {
    const { reports } = this;
    for (let report = first; report !== NONE;) {
      const at = report * FIELDS;
      const next = reports[at + NEXT];
      this.board.post(reports[at + SENDER], reports[at + WAITING], reports[at + RUNNING]);
      reports[at + NEXT] = this.firstFree;
      this.firstFree = report;
      report = next;
    }
  }

  /** (1 − CPU utilization since the last round) × cores × speed. */
  private measureAvailability(node: number): void {
    const { cores, speeds, running } = this.scheduler.cpu;
    const busy = running.areaOf(node);
    const busyCores = (busy - this.busyAtLastRound[node]) / (this.context.events.nowNs - this.lastRoundAtNs);
    this.busyAtLastRound[node] = busy;
    this.availability.set(node, Math.max(0, cores[node] - busyCores) * speeds[node]);
  }

  private writeReport(node: number): number {
    let report = this.firstFree;
    if (report === NONE) {
      if (this.used * FIELDS === this.reports.length) this.grow();
      report = this.used++;
    } else {
      this.firstFree = this.reports[report * FIELDS + NEXT];
    }
    const at = report * FIELDS;
    this.reports[at + SENDER] = node;
    this.reports[at + WAITING] = this.scheduler.waiting(node);
    this.reports[at + RUNNING] = this.scheduler.running(node);
    this.reports[at + NEXT] = NONE;
    return report;
  }

  private grow(): void {
    if (this.used >= RUN_LIMITS.pendingEvents) {
      throw new RunLimitError(
        'The network is overloaded with heartbeats. Raise its bandwidth or `heartbeat.interval`.',
      );
    }
    this.reports = doubled(this.reports);
  }
}
