import { KeyedSampler } from '../../../quantities/keyed-sampler';
import { Event } from '../events';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import type { Outcome } from '../outcome';
import { type Attempt, DrawPurpose, type Records } from '../records';
import type { Meters } from '../results/meters';
import type { ServicesOptions } from '../scenario/options';
import type { RequestSlices } from '../slices';

/** Where every message takes the same time. */
function fixedLatencyNs({ network: { latency, crossZone } }: ServicesOptions): number | undefined {
  return latency.type === 'constant' && crossZone === undefined ? Math.round(latency.value) : undefined;
}

/** Carries the three messages of an attempt. Each holds the attempt while it is on its way. */
export class Network {
  private readonly withinZone: KeyedSampler;
  private readonly acrossZones: KeyedSampler;
  /** −1 where it is not fixed. */
  private readonly fixedNs: number;
  private readonly zones: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly records: Records,
    private readonly meters: Meters,
    private readonly slices: RequestSlices | undefined,
    options: ServicesOptions,
  ) {
    this.zones = options.zones?.length ?? 1;
    const { latency, crossZone = latency } = options.network;
    this.withinZone = new KeyedSampler(latency, kernel.draws);
    this.acrossZones = new KeyedSampler(crossZone, kernel.draws);
    this.fixedNs = fixedLatencyNs(options) ?? -1;
    if (this.fixedNs >= 0) kernel.events.openLane(this.fixedNs);
  }

  deliver(attempt: Attempt, replica: Replica): void {
    const delayNs = this.delayOf(attempt, DrawPurpose.Delivery, attempt.call.caller, replica);
    this.records.holdAttempt(attempt);
    this.schedule(delayNs, Event.Delivery, attempt.id);
    this.slices?.send(attempt, replica, delayNs);
  }

  /** The reply takes over the visit's hold. */
  reply(attempt: Attempt, replica: Replica, outcome: Outcome, cause: Outcome): void {
    const delayNs = this.delayOf(attempt, DrawPurpose.Reply, attempt.call.caller, replica);
    attempt.outcome = outcome;
    attempt.cause = cause;
    if (attempt.stream !== null) attempt.stream.firstAtNs += delayNs;
    this.schedule(delayNs, Event.Reply, attempt.id);
    this.slices?.reply(attempt, replica, delayNs);
  }

  /** It comes from the caller, or `from` the replica of a tied attempt. It may overtake its attempt. */
  cancel(attempt: Attempt, replica: Replica, mode: 'waiting' | 'always', from: Replica | null): void {
    const { events } = this.kernel;
    const delayNs = this.delayOf(
      attempt,
      DrawPurpose.Cancellation,
      from === null ? attempt.call.caller : from.number,
      replica,
    );
    if (!attempt.isCancelled) attempt.leavesAtNs = attempt.stopsAtNs = Infinity;
    attempt.isCancelled = true;
    if (mode === 'always') attempt.stopsAtNs = events.nowNs + delayNs;
    else attempt.leavesAtNs = Math.min(attempt.leavesAtNs, events.nowNs + delayNs);
    this.records.holdAttempt(attempt);
    this.schedule(delayNs, Event.Cancellation, attempt.id);
    this.slices?.cancel(attempt, replica, from, delayNs);
  }

  /** Counts a message between a replica and the caller or replica with the number `other`, and tells what it takes. */
  transmit(other: number, replica: Replica, subject: number, path: number): number {
    const { zones, meters } = this;
    meters.messages++;
    return (other % zones === replica.zone ? this.withinZone : this.acrossZones).wholeAt(subject, path);
  }

  schedule(delayNs: number, arrival: Event, subject: number): void {
    if (this.fixedNs < 0) this.kernel.events.scheduleAfter(delayNs, arrival, subject);
    else this.kernel.events.post(arrival, subject);
  }

  private delayOf(attempt: Attempt, purpose: DrawPurpose, other: number, replica: Replica): number {
    if (this.fixedNs < 0) return this.transmit(other, replica, attempt.call.request.serial, attempt.pathFor(purpose));
    this.meters.messages++;
    return this.fixedNs;
  }
}
