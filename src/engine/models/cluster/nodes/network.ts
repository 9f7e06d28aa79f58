import { NumberRecords } from '../../../kernel/records';
import { NO_TASK } from '../../../replay/stream';
import { type ClusterContext, dispatcherName } from '../context';
import { Event } from '../events';
import { linkOf, type LinkOptions, perNode } from '../scenario/options';

export function isIdeal({ latency = 0, bandwidth }: LinkOptions): boolean {
  return latency === 0 && bandwidth === undefined;
}

const FROM = 0;
const TO = 1;
const VALUE = 2;
const FIELDS = 3;

/**
 * The outgoing links: one for each node, followed by one for each dispatcher. A packet occupies only its sender's link.
 */
export class Network {
  tasksInFlight = 0;
  /** The message that `openMessage` read last. */
  readonly message = { from: 0, to: 0, value: 0 };

  private readonly latencyNs: Float64Array;
  private readonly messages = new NumberRecords(
    FIELDS,
    'The network is overloaded with messages. Raise its bandwidth.',
  );
  private readonly nsPerByte: Float64Array;
  private readonly overheadBytes: Float64Array;
  /** Not rounded, so that many short packets add up to the right time. */
  private readonly freeAtNs: Float64Array;
  /** A running mean of the payloads that each link has carried. */
  private readonly usualBytes: Float64Array;

  constructor(private readonly context: ClusterContext) {
    const { options, names } = context;
    const perLink = (pick: (link: LinkOptions) => number): Float64Array => {
      const values = new Float64Array(names.length + options.dispatcher.count).fill(pick(options.dispatcher.network));
      values.set(perNode(options, (node) => pick(linkOf(options, node))));
      return values;
    };
    this.latencyNs = perLink(({ latency = 0 }) => latency);
    this.nsPerByte = perLink(({ bandwidth = Infinity }) => 1e9 / bandwidth);
    this.overheadBytes = perLink(({ packetOverhead = 0 }) => packetOverhead);
    this.freeAtNs = perLink(() => 0);
    this.usualBytes = perLink(() => 0);
  }

  /** Queues packets of one size on a link, and returns how long it is until the last of them arrives. */
  transmit(link: number, bytes: number, copies: number): number {
    const startNs = Math.max(this.context.events.nowNs, this.freeAtNs[link]);
    const endNs = startNs + copies * (bytes + this.overheadBytes[link]) * this.nsPerByte[link];
    this.freeAtNs[link] = endNs;
    return Math.round(endNs) + this.latencyNs[link] - this.context.events.nowNs;
  }

  /** How long a task like the link's recent ones would take from now until it arrives. */
  expectedTripNs(link: number): number {
    const backlogNs = Math.max(0, this.freeAtNs[link] - this.context.events.nowNs);
    const sendingNs = (this.usualBytes[link] + this.overheadBytes[link]) * this.nsPerByte[link];
    return Math.round(backlogNs + sendingNs) + this.latencyNs[link];
  }

  /** How long it is until something that is sent now takes effect: with time slices, at a later boundary. */
  delayOf(tripNs: number): number {
    const sliceNs = this.context.options.timeSlice;
    if (sliceNs === undefined) return tripNs;
    const { nowNs } = this.context.events;
    return Math.max(Math.ceil((nowNs + tripNs) / sliceNs), Math.floor(nowNs / sliceNs) + 1) * sliceNs - nowNs;
  }

  sendTask(link: number, task: number, to: number, arrival: Event.Delivery | Event.StolenDelivery): void {
    const { events, tasks, tracer, names, options } = this.context;
    const delayNs = this.delayOf(this.transmit(link, tasks.payloadBytes[task], 1));
    this.usualBytes[link] += (tasks.payloadBytes[task] - this.usualBytes[link]) / 8;
    tasks.node[task] = to;
    this.tasksInFlight++;
    events.scheduleAfter(delayNs, arrival, task);
    if (!tracer) return;
    const isNode = link < names.length;
    const from = isNode ? names[link] : dispatcherName(options, link - names.length);
    const kind = arrival === Event.StolenDelivery ? 'stolen' : isNode ? 'forward' : 'dispatch';
    tracer.flow(tasks.number[task], kind, from, names[to], delayNs);
  }

  /** Sends a packet without payload from a node. It carries one whole number in its header. */
  sendMessage(from: number, to: number, value: number, arrival: Event): void {
    const { events, tracer, names, options } = this.context;
    const delayNs = this.delayOf(this.transmit(from, 0, 1));
    const message = this.messages.take();
    const { values } = this.messages;
    values[message * FIELDS + FROM] = from;
    values[message * FIELDS + TO] = to;
    values[message * FIELDS + VALUE] = value;
    events.scheduleAfter(delayNs, arrival, message);
    if (!tracer) return;
    const receiver = arrival === Event.DispatcherMessage ? dispatcherName(options, to) : names[to];
    tracer.flow(NO_TASK, arrival === Event.StealRequest ? 'steal request' : 'notice', names[from], receiver, delayNs);
  }

  openMessage(message: number): void {
    const { values } = this.messages;
    this.message.from = values[message * FIELDS + FROM] | 0;
    this.message.to = values[message * FIELDS + TO] | 0;
    this.message.value = values[message * FIELDS + VALUE] | 0;
    this.messages.release(message);
  }
}
