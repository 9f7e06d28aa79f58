import { NumberRecords } from '../../../kernel/records';
import type { ClusterContext } from '../context';
import { Event } from '../events';
import type { Network } from '../nodes/network';
import type { Scheduler } from '../nodes/scheduler';
import type { ClusterOptions } from '../scenario/options';
import { NONE } from '../tasks/task-pool';
import type { Board } from './board';
import { CapacityGauges } from './capacity-gauges';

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

/** Sends each node's load to all the others. */
export class Heartbeats {
  copiesSent = 0;
  /** How long the slowest heartbeat of the latest round takes. */
  longestDelayNs = 0;
  readonly gauges: CapacityGauges;

  private readonly copies: number;
  /** Reports on their way, chained where they arrive together. */
  private readonly reports = new NumberRecords(
    FIELDS,
    'The network is overloaded with heartbeats. Raise its bandwidth or `heartbeat.interval`.',
  );

  constructor(
    private readonly context: ClusterContext,
    private readonly scheduler: Scheduler,
    private readonly network: Network,
    private readonly board: Board,
  ) {
    this.copies = heartbeatCopies(context.options, context.names.length);
    this.gauges = new CapacityGauges(context, scheduler.cpu);
  }

  sendAll(): void {
    const { events, options, names, living } = this.context;
    const { network } = this;
    // With time slices, what arrives before the next boundary is read at this one.
    const readNowBelowNs = options.timeSlice ?? 1;
    let last = NONE;
    let lastDelayNs = 0;
    this.longestDelayNs = 0;
    this.gauges.measureAll();
    for (let node = 0; node < names.length; node++) {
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

  private writeReport(node: number): number {
    const report = this.reports.take();
    const { values } = this.reports;
    const at = report * FIELDS;
    values[at + SENDER] = node;
    values[at + WAITING] = this.scheduler.waiting(node);
    values[at + RUNNING] = this.scheduler.running(node);
    values[at + EXECUTION_NS] = this.gauges.executionNs[node];
    values[at + SENT_AT_NS] = this.context.events.nowNs;
    values[at + NEXT] = NONE;
    return report;
  }
}
