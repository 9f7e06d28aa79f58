import type { RunContext, Simulation } from '../../model';
import { SIGNALS } from '../../recording/signals';
import { Client } from './client/client';
import type { ExecutorsContext } from './context';
import { Executor } from './executor/executor';
import { clientPopulation, Meters } from './meters';
import { Alarms } from './network/alarms';
import { Channels } from './network/channels';
import { Event } from './network/events';
import { Kind, type Message } from './network/messages';
import { type ExecutorsReport, reportOf } from './report';
import { canCrash, type ExecutorsOptions, perMember, STORAGE_SUFFIX } from './scenario/options';
import { JobSlices } from './slices';
import { Storage } from './storage/storage';

/** One run of the executors model: builds the actors, and hands each message to the one that it is for. */
export class System implements Simulation {
  readonly storages: readonly Storage[];
  private readonly executors: readonly Executor[];
  private readonly clients: readonly Client[];
  private readonly context: ExecutorsContext;

  constructor(options: ExecutorsOptions, run: RunContext) {
    const { events, recorder, tracer } = run;
    const clients = clientPopulation(options.clients);
    const executor = recorder.nodes.names;
    const names = { client: clients.names, executor, storage: executor.map((name) => name + STORAGE_SUFFIX) };
    const channels = new Channels(events, options.network, names, tracer);
    const alarms = new Alarms(events, channels);
    const meters = new Meters(recorder, clients);
    if (options.executors.some(canCrash)) recorder.ratio(SIGNALS.retries, () => meters.retries);
    const patienceNs = patienceOf(options);
    const slices = tracer && new JobSlices(tracer, names, events, options);
    const context = { ...run, options, names, channels, alarms, meters, slices, patienceNs };
    this.context = context;
    this.storages = executor.map((_, index) => new Storage(context, index));
    this.executors = perMember(options.executors).map((entry, index) => new Executor(context, index, entry));
    this.clients = options.clients
      .flatMap((entry) => Array.from({ length: entry.count }, (_, place) => ({ entry, place })))
      .map(({ entry, place }, index) => new Client(context, index, entry, place));
  }

  handle(kind: Event, subject: number): void {
    if (kind === Event.Delivery) this.context.channels.deliverBatch(subject, this);
    else this.context.alarms.onEvent(subject);
  }

  receive(message: Message): void {
    switch (message.kind) {
      case Kind.Id:
      case Kind.NotCompleted:
      case Kind.Completed:
        return this.clients[message.to].receive(message);
      case Kind.Write:
      case Kind.ReplayRequest:
        return this.storages[message.to].receive(message);
      case Kind.Replay:
      case Kind.ReplayEnd:
        return this.executors[message.to].receiveFromStorage(message);
      default:
        return this.executors[message.to].receive(message);
    }
  }

  tasksInSystem(): number {
    return this.clients.reduce((total, client) => total + client.countOpenJobs(), 0);
  }

  report(): ExecutorsReport {
    return reportOf(this.context);
  }
}

/**
 * Without a crash, a result is released within one status interval and eight hops: two for an answer that just missed
 * it, four for the next request and its answer, and two for the acknowledgement. So only crashes cause reminders.
 */
function patienceOf({ clients, network }: ExecutorsOptions): number {
  return (
    2 * clients.reduce((longest, { statusInterval }) => Math.max(longest, statusInterval), 0) + 8 * network.latency
  );
}
