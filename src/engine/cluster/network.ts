import { type ClusterContext, dispatcherName } from './context';
import { Event } from './events';
import { linkOf, type LinkOptions, perNode } from './options';

export function isIdeal({ latency = 0, bandwidth }: LinkOptions): boolean {
  return latency === 0 && bandwidth === undefined;
}

/** The outgoing links: one for each node, and after those one for each dispatcher. The sender pays. */
export class Network {
  tasksInFlight = 0;

  private readonly latencyNs: Float64Array;
  private readonly nsPerByte: Float64Array;
  private readonly overheadBytes: Float64Array;
  /** Not rounded, so that many short packets add up to the right time. */
  private readonly freeAtNs: Float64Array;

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
  }

  /** Queues packets of one size on a link, and returns when the last of them arrives. */
  transmit(link: number, bytes: number, copies: number): number {
    const startNs = Math.max(this.context.events.nowNs, this.freeAtNs[link]);
    const endNs = startNs + copies * (bytes + this.overheadBytes[link]) * this.nsPerByte[link];
    this.freeAtNs[link] = endNs;
    return Math.round(endNs) + this.latencyNs[link];
  }

  /** When something that is sent now and arrives at `atNs` takes effect: with time slices, at a later boundary. */
  takesEffectAt(atNs: number): number {
    const { events, options } = this.context;
    const sliceNs = options.timeSlice;
    if (sliceNs === undefined) return atNs;
    return Math.max(Math.ceil(atNs / sliceNs), Math.floor(events.nowNs / sliceNs) + 1) * sliceNs;
  }

  sendTask(link: number, task: number, to: number): void {
    const { events, tasks, tracer, names, options } = this.context;
    const atNs = this.takesEffectAt(this.transmit(link, tasks.payloadBytes[task], 1));
    tasks.node[task] = to;
    this.tasksInFlight++;
    events.schedule(atNs, Event.Delivery, task);
    if (!tracer) return;
    const isNode = link < names.length;
    const from = isNode ? names[link] : dispatcherName(options, link - names.length);
    tracer.message(tasks.number[task], isNode ? 'forward' : 'dispatch', from, names[to], atNs);
  }
}
