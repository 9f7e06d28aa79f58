import { Records } from '../kernel/records';
import type { Level } from '../recording/level';
import type { Board } from './board';
import type { ClusterContext } from './context';
import { Event } from './events';
import type { Network } from './network';
import type { ClusterOptions } from './options';
import type { Scheduler } from './scheduler';
import { NONE } from './task-pool';

/** How many copies of each heartbeat there are: one for every other node and every dispatcher that reads them. */
export function heartbeatCopies({ dispatcher }: ClusterOptions, nodes: number): number {
  return nodes - 1 + (dispatcher.view === 'heartbeat' ? dispatcher.count : 0);
}

const SENDER = 0;
const WAITING = 1;
const RUNNING = 2;
const EXECUTION_NS = 3;
const SENT_AT_NS = 4;
const NEXT = 5;
const FIELDS = 6;

/** A node's measured execution time is a mean over about this many of its latest tasks. */
const TASKS_REMEMBERED = 500;

/** Sends each node's load to all the others. */
export class Heartbeats {
  copiesSent = 0;
  /** How long the slowest heartbeat of the latest round takes. */
  longestDelayNs = 0;
  /** Each node's busy core time per finished task, as of the latest round. 0 until it has finished one. */
  readonly executionNs: Float64Array;

  private readonly copies: number;
  private readonly availability: Level;
  private readonly busyAtLastRound: Float64Array;
  private readonly executedAtLastRound: Float64Array;
  private readonly recentBusyNs: Float64Array;
  private readonly recentTasks: Float64Array;
  private lastRoundAtNs = 0;
  /** Reports on their way, chained where they arrive together. */
  private readonly reports = new Records(
    FIELDS,
    'The network is overloaded with heartbeats. Raise its bandwidth or `heartbeat.interval`.',
  );

  constructor(
    private readonly context: ClusterContext,
    private readonly scheduler: Scheduler,
    private readonly network: Network,
    private readonly board: Board,
  ) {
    const { options, names, recorder } = context;
    this.copies = heartbeatCopies(options, names.length);
    this.availability = recorder.level({ id: 'availability', label: 'Availability', unit: 'cores' });
    this.executionNs = new Float64Array(names.length);
    this.busyAtLastRound = new Float64Array(names.length);
    this.executedAtLastRound = new Float64Array(names.length);
    this.recentBusyNs = new Float64Array(names.length);
    this.recentTasks = new Float64Array(names.length);
    const { cores, speeds } = scheduler.cpu;
    cores.forEach((count, node) => this.availability.set(node, count * speeds[node]));
  }

  sendAll(): void {
    const { events, options, names, living } = this.context;
    const { network } = this;
    // With time slices, what arrives before the next boundary is read at this one.
    const readNowBelowNs = options.timeSlice ?? 1;
    let last = NONE;
    let lastDelayNs = 0;
    this.longestDelayNs = 0;
    for (let node = 0; node < names.length; node++) {
      this.measure(node);
      if (!living.has(node)) continue;
      const tripNs = network.transmit(node, options.heartbeat.size, this.copies);
      const report = this.writeReport(node);
      if (tripNs < readNowBelowNs) {
        this.onArrival(report);
        continue;
      }
      const delayNs = network.delayOf(tripNs);
      if (delayNs === lastDelayNs) this.reports.values[last * FIELDS + NEXT] = report;
      else events.scheduleAfter(delayNs, Event.HeartbeatArrival, report);
      last = report;
      lastDelayNs = delayNs;
      if (delayNs > this.longestDelayNs) this.longestDelayNs = delayNs;
    }
    this.copiesSent += living.size * this.copies;
    this.lastRoundAtNs = events.nowNs;
  }

  onArrival(first: number): void {
    const { board, reports } = this;
    const { values } = reports;
    for (let report = first; report !== NONE;) {
      const at = report * FIELDS;
      const sender = values[at + SENDER] | 0;
      board.post(sender, values[at + WAITING], values[at + RUNNING]);
      board.executionNs[sender] = values[at + EXECUTION_NS];
      board.sentAtNs[sender] = values[at + SENT_AT_NS];
      board.heardAtNs[sender] = this.context.events.nowNs;
      reports.release(report);
      report = values[at + NEXT] | 0;
    }
  }

  /** Availability is (1 − CPU utilization since the last round) × cores × speed, and 0 while the node is down. */
  private measure(node: number): void {
    const { events, living } = this.context;
    const { cores, speeds, running } = this.scheduler.cpu;
    const busyEverNs = running.areaOf(node);
    const busyNs = busyEverNs - this.busyAtLastRound[node];
    this.busyAtLastRound[node] = busyEverNs;
    const idleCores = Math.max(0, cores[node] - busyNs / (events.nowNs - this.lastRoundAtNs));
    this.availability.set(node, living.has(node) ? idleCores * speeds[node] : 0);

    const finished = this.scheduler.cpu.finished[node] - this.executedAtLastRound[node];
    this.executedAtLastRound[node] += finished;
    const kept = TASKS_REMEMBERED / (TASKS_REMEMBERED + finished);
    this.recentBusyNs[node] = this.recentBusyNs[node] * kept + busyNs;
    this.recentTasks[node] = this.recentTasks[node] * kept + finished;
    if (this.recentTasks[node] > 0)
      this.executionNs[node] = Math.max(1, this.recentBusyNs[node] / this.recentTasks[node]);
  }

  private writeReport(node: number): number {
    const report = this.reports.take();
    const { values } = this.reports;
    const at = report * FIELDS;
    values[at + SENDER] = node;
    values[at + WAITING] = this.scheduler.waiting(node);
    values[at + RUNNING] = this.scheduler.running(node);
    values[at + EXECUTION_NS] = this.executionNs[node];
    values[at + SENT_AT_NS] = this.context.events.nowNs;
    values[at + NEXT] = NONE;
    return report;
  }
}
