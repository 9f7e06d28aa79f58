// Tells the recorder of each recorded visit's start and end, so that a recording gets the figures of any other run.
import type { RunContext, Simulation } from '../../model';
import type { Ledger } from '../../recording/ledger';
import { SIGNALS } from '../../recording/signals';
import type { TaskLog } from '../../recording/task-log';
import type { TimingLog } from '../../recording/timing-log';
import { usageOf } from '../../resources';
import type { ModelReport } from '../../result';
import { FIRST_TOKEN, TOKEN_GAP } from '../../timings';
import { isFailure, serverIn, tokenGapNs, type Trace } from '../../trace-options';
import { rowsOf } from '../../traces';
import { type MeasuredOptions, recordedIn } from './options';

const BEGIN = 0;
const END = 1;

export class RecordingPlayer implements Simulation {
  private readonly rows: Trace;
  private readonly visits: TaskLog;
  private readonly clients: readonly Ledger[];
  private readonly services: readonly Ledger[];
  /** By replica. */
  private readonly serviceOf: Ledger[];
  /** The numbers of the requests that are under way, by row. */
  private readonly underWay = new Map<number, number>();
  /** For a model server's benchmark, which has one client and one service: the logs of those and of the whole. */
  private readonly tokenTimes: { first: TimingLog; gap: TimingLog }[];
  private nextRow = 0;

  constructor(
    private readonly options: MeasuredOptions,
    private readonly context: RunContext,
  ) {
    const { recorder } = context;
    const { clients, services } = recordedIn(options);
    this.rows = rowsOf(options.recording.trace, context);
    this.visits = recorder.logVisits();
    this.clients = recorder.scopes.slice(0, clients.length);
    this.services = recorder.scopes.slice(clients.length);
    this.serviceOf = services.flatMap(({ replicas }, index) => Array<Ledger>(replicas).fill(this.services[index]));
    for (const ledger of [recorder, ...recorder.scopes]) ledger.ratio(SIGNALS.failures, () => ledger.tasks.all.failed);
    this.tokenTimes = (this.rows.firstTokenNs ? [recorder, ...recorder.scopes] : []).map((ledger) => ({
      first: ledger.timing(FIRST_TOKEN),
      gap: ledger.timing(TOKEN_GAP),
    }));
    this.scheduleNext();
  }

  handle(kind: number, subject: number): void {
    if (kind === END) return this.end(subject);
    this.begin(this.nextRow++);
    this.scheduleNext();
  }

  tasksInSystem(): number {
    return this.underWay.size;
  }

  hasAbandonedWork(): boolean {
    return this.services.some(({ tasks }) => tasks.all.inSystem > 0);
  }

  report(): ModelReport {
    const { nodes, scopes } = this.context.recorder;
    return {
      counters: {},
      cluster: usageOf(0),
      nodes: nodes.names.map((name, node) => this.visits.nodeSummary(node, name, usageOf(node))),
      scopes: scopes.map(() => ({ counters: {}, cluster: usageOf(0) })),
    };
  }

  private scheduleNext(): void {
    const { events } = this.context;
    const atNs = this.rows.arrivalsNs[this.nextRow];
    if (atNs < this.options.duration) events.scheduleBesideHeap(atNs - events.nowNs, BEGIN);
  }

  /** The inverse of `placeOf`. A visit that was called by another service has no client. */
  private placeAt(row: number): { replica: number; client: Ledger | undefined } {
    const place = serverIn(this.rows.outcomes?.[row] ?? 0);
    const { length } = this.serviceOf;
    return { replica: place % length, client: this.clients[Math.floor(place / length)] };
  }

  private begin(row: number): void {
    const { events, recorder } = this.context;
    const { replica, client } = this.placeAt(row);
    this.serviceOf[replica].tasks.arrive();
    client?.tasks.arrive();
    if (client) this.underWay.set(row, recorder.tasks.arrive());
    events.scheduleAfter(this.rows.cpuNs?.[row] ?? 0, END, row);
  }

  private end(row: number): void {
    const { recorder } = this.context;
    const { replica, client } = this.placeAt(row);
    const [arrivedAtNs, request] = [this.rows.arrivalsNs[row], this.underWay.get(row) ?? 0];
    const hasFailed = isFailure(this.rows.outcomes?.[row] ?? 0);
    this.underWay.delete(row);
    for (const { tasks } of [this.serviceOf[replica], ...(client ? [client, recorder] : [])]) {
      if (hasFailed) tasks.fail(arrivedAtNs);
      else tasks.complete(request, 0, arrivedAtNs);
    }
    if (!hasFailed) this.visits.complete(request, replica, arrivedAtNs);
    for (const { first, gap } of this.tokenTimes) {
      const gapNs = tokenGapNs(this.rows, row);
      first.add(this.rows.firstTokenNs?.[row] ?? 0, arrivedAtNs);
      if (gapNs >= 0) gap.add(gapNs, arrivedAtNs);
    }
  }
}
