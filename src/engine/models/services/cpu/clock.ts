import type { Pool } from '../../../kernel/pool';
import { NO_TIMER, type Timer } from '../../../kernel/timers';
import type { Dispenser } from '../dispenser';
import { Event } from '../events';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import { ByRank } from '../replicas/wait-queues';
import type { Meters } from '../results/meters';
import type { Tenant } from './host';
import type { Pauses } from './pauses';
import type { Quota } from './quota';

/** Use is recorded in steps of about a millionth of a core, whose sums are exact, so that a level returns to 0. */
const GRAIN = 1 << 20;

/** A discipline's timer, on its replica's clock. Its `rank` is the reading at which it rings. */
export class Alarm {
  kind = Event.CpuEnds;
  subject = 0;
  rank = 0;
  ticket = 0;
  heapPlace = 0;

  constructor(readonly id: number) {}
}

/** The real time that a running step has lost, by cause. `shared` is to other replicas, or to idle use. */
export type LostTime = Record<'throttled' | 'paused' | 'shared', number>;

/**
 * The clock of a replica that may get less CPU than it wants. It shows how much of a core each running step has had:
 * it stands still while the replica is throttled or paused, and runs at half speed while each step gets half a core.
 *
 * The replica's discipline reads this clock and sets its timers on it, and so needs to know nothing of limits, hosts or
 * pauses. A change of speed then moves one real timer, however many steps are running.
 */
export class CpuClock implements Dispenser, Tenant {
  isDue = false;
  /** Its busy cores, or 0 while it may not run. */
  demand = 0;
  readonly weight: number;

  private readonly alarms = new ByRank<Alarm>();
  private readonly lost: LostTime = { throttled: 0, paused: 0, shared: 0 };
  private readonly idle: number;
  private nextTicket = 0;
  private isRunning = false;
  private isPaused = false;
  private timer = NO_TIMER;
  private timerAtNs = Infinity;
  private alarmAtNs = Infinity;
  // These have held since `readAtNs`.
  private readAtNs = 0;
  private readingNs = 0;
  private busy = 0;
  private granted = 0;
  private rate = 0;
  private recorded = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly meters: Meters,
    private readonly pool: Pool<Alarm>,
    private readonly replica: Replica,
    private readonly quota: Quota | null,
    private readonly pauses: Pauses | null,
  ) {
    const { request = 1, idle = 0 } = replica.service.options.cpu ?? {};
    this.weight = request;
    this.idle = idle;
  }

  get nowNs(): number {
    this.catchUp();
    return this.readingNs;
  }

  /** Real time less this clock's. Over the time that a step runs, it grows by what the step has lost. */
  get lagNs(): number {
    return this.kernel.events.nowNs - this.nowNs;
  }

  lostSoFar(): LostTime {
    this.catchUp();
    return { ...this.lost };
  }

  set(delayNs: number, kind: Event, subject: number): Timer {
    const alarm = this.pool.take();
    alarm.kind = kind;
    alarm.subject = subject;
    alarm.rank = this.nowNs + delayNs;
    alarm.ticket = this.nextTicket++;
    this.alarms.push(alarm);
    this.kernel.agenda.add(this);
    return alarm.id;
  }

  scheduleAfter(delayNs: number, kind: Event, subject: number): void {
    this.set(delayNs, kind, subject);
  }

  cancel(timer: Timer): void {
    if (timer === NO_TIMER) return;
    this.catchUp();
    this.take(this.pool.at(timer));
  }

  /** For `Event.CpuClock`. Returns the alarm that is due, if one is. Read it before setting another. */
  ring(): Alarm | null {
    this.timer = NO_TIMER;
    this.timerAtNs = Infinity;
    this.catchUp();
    this.kernel.agenda.add(this);
    const alarm = this.alarms.head();
    if (alarm === null || this.kernel.events.nowNs < this.alarmAtNs) return null;
    this.readingNs = alarm.rank;
    this.take(alarm);
    return alarm;
  }

  /** A replica runs from when it is ready until it is gone, except while it is down. */
  setRunning(isRunning: boolean): void {
    if (isRunning === this.isRunning) return;
    const { nowNs } = this.kernel.events;
    const { host } = this.replica;
    this.catchUp();
    this.isRunning = isRunning;
    if (host) host.idle += (isRunning ? 1 : -1) * (Math.round(this.idle * GRAIN) / GRAIN);
    if (isRunning) this.quota?.restart(nowNs);
    if (isRunning) this.pauses?.restart(nowNs);
    this.handOut();
  }

  /** Works out what the replica wants, now that its busy cores, its pool or its pause may have changed. */
  handOut(): void {
    const { quota, pauses, replica, isRunning, demand: before } = this;
    const { nowNs } = this.kernel.events;
    this.catchUp();
    quota?.refill(nowNs);
    if (isRunning) pauses?.update(nowNs);
    const isPaused = isRunning && pauses !== null && pauses.isPaused;
    if (isPaused !== this.isPaused) this.meters.addPaused(replica, isPaused ? 1 : -1);
    this.isPaused = isPaused;
    this.busy = isRunning ? replica.busy : 0;
    this.demand = isPaused || quota?.isEmpty ? 0 : this.busy;
    if (replica.host !== null) replica.host.update(this, before);
    else this.grant(quota ? this.demand : Math.min(this.demand, replica.cores - this.idle));
  }

  grant(cores: number): void {
    this.catchUp();
    this.granted = cores;
    this.rate = cores === 0 ? 0 : cores / this.demand;
    const used = Math.round((cores + (this.isRunning ? this.idle : 0)) * GRAIN) / GRAIN;
    if (used !== this.recorded) this.meters.addBusy(this.replica, used - this.recorded);
    this.recorded = used;
    this.planTimer();
  }

  private take(alarm: Alarm): void {
    this.alarms.remove(alarm);
    this.pool.release(alarm);
    this.kernel.agenda.add(this);
  }

  private catchUp(): void {
    const elapsedNs = this.kernel.events.nowNs - this.readAtNs;
    if (elapsedNs === 0) return;
    this.readAtNs += elapsedNs;
    if (this.busy === 0) return;
    const ranNs = Math.min(Math.round(elapsedNs * this.rate), (this.alarms.head()?.rank ?? Infinity) - this.readingNs);
    this.readingNs += ranNs;
    if (this.demand > 0) this.lost.shared += elapsedNs * (1 - this.rate);
    else this.lost[this.isPaused ? 'paused' : 'throttled'] += elapsedNs;
    this.quota?.spend(elapsedNs * this.granted);
    this.pauses?.spend(elapsedNs * this.granted);
  }

  private planTimer(): void {
    const { events, timers } = this.kernel;
    const { quota, pauses, granted } = this;
    const { nowNs } = events;
    const leftNs = (this.alarms.head()?.rank ?? Infinity) - this.readingNs;
    this.alarmAtNs = leftNs === 0 ? nowNs : nowNs + Math.round(leftNs / this.rate);
    const changesAtNs = Math.min(
      this.alarmAtNs,
      quota !== null && this.busy > 0 ? quota.changesAtNs(nowNs, granted) : Infinity,
      pauses !== null && this.isRunning ? pauses.changesAtNs(nowNs, granted) : Infinity,
    );
    // Rounding can overdraw a pool by a nanosecond, which puts its end in the past.
    const atNs = Math.max(nowNs, changesAtNs);
    if (atNs === this.timerAtNs) return;
    timers.cancel(this.timer);
    this.timerAtNs = atNs;
    this.timer = atNs === Infinity ? NO_TIMER : timers.set(atNs - nowNs, Event.CpuClock, this.replica.id);
  }
}
