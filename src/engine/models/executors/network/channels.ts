import type { EventQueue } from '../../../kernel/event-queue';
import { RUN_LIMITS, RunLimitError } from '../../../limits';
import type { Tracer } from '../../../replay/tracer';
import { EXECUTORS_LIMITS } from '../scenario/limits';
import type { ExecutorsOptions } from '../scenario/options';
import { Event } from './events';
import { Fifo } from './fifo';
import { KINDS, labelOf, type Message, type Role, taskOf } from './messages';

export type Names = Record<Role, readonly string[]>;

/** The messages in flight that share one latency, and therefore arrive in the order in which they were sent. */
class Lane {
  /** A null begins each batch. */
  readonly messages = new Fifo<Message | null>();
  /** When the batch that still takes messages arrives. */
  openUntilNs = -1;

  constructor(
    readonly index: number,
    readonly latencyNs: number,
  ) {}
}

/**
 * All the reliable, ordered channels. Messages that are sent one after another for one instant share an event, since a
 * status poll sends thousands at once. The order is still exactly that of one event each.
 */
export class Channels {
  private readonly sent: Float64Array;
  private readonly lanes: Lane[];
  private readonly laneOfKind: Lane[];
  private delivered = 0;

  constructor(
    private readonly events: EventQueue,
    { latency, storageLatency }: ExecutorsOptions['network'],
    private readonly names: Names,
    private readonly tracer: Tracer | undefined,
  ) {
    const network = new Lane(0, latency);
    const storage = storageLatency === latency ? network : new Lane(1, storageLatency);
    this.lanes = [network, storage];
    this.laneOfKind = Object.values(KINDS).map(({ from, to }) => ([from, to].includes('storage') ? storage : network));
    this.sent = new Float64Array(this.laneOfKind.length);
  }

  send(message: Message): void {
    const { kind } = message;
    const lane = this.laneOfKind[kind];
    const atNs = this.events.nowNs + lane.latencyNs;
    if (lane.openUntilNs !== atNs) {
      lane.openUntilNs = atNs;
      lane.messages.push(null);
      this.events.schedule(atNs, Event.Delivery, lane.index);
    }
    lane.messages.push(message);
    this.sent[kind]++;
    if (lane.messages.length > EXECUTORS_LIMITS.messagesInFlight) throw tooManyInFlight();
    this.tracer?.flow(
      taskOf(message),
      labelOf(message),
      this.names[KINDS[kind].from][message.from],
      this.names[KINDS[kind].to][message.to],
      lane.latencyNs,
    );
  }

  /** Call when another event is scheduled for `atNs`, so that later messages cannot overtake it. */
  closeBatchesAt(atNs: number): void {
    for (const lane of this.lanes) if (lane.openUntilNs === atNs) lane.openUntilNs = -1;
  }

  deliverBatch(laneIndex: number, receiver: { receive(message: Message): void }): void {
    const lane = this.lanes[laneIndex];
    const { messages } = lane;
    if (lane.openUntilNs === this.events.nowNs) lane.openUntilNs = -1;
    messages.shift();
    for (let message = messages.head; message; message = messages.head) {
      messages.shift();
      receiver.receive(message);
      this.delivered++;
    }
    // The run loop counts only batches.
    if (this.delivered > 2 * RUN_LIMITS.events) {
      throw new RunLimitError('The run took twice the limit of events. Lower the crash rates or the load.');
    }
  }

  /** `messages`, and `messages.ID` for each kind. */
  counters(): { messages: number } & Record<string, number> {
    const byKind = Object.values(KINDS).map(({ id }, kind): [string, number] => [`messages.${id}`, this.sent[kind]]);
    return { messages: this.sent.reduce((total, count) => total + count, 0), ...Object.fromEntries(byKind) };
  }
}

function tooManyInFlight(): RunLimitError {
  return new RunLimitError(
    `Over ${EXECUTORS_LIMITS.messagesInFlight.toLocaleString('en')} messages are in flight. ` +
      'Lower the load, the latencies or the number of executors.',
  );
}
