import type { z } from 'zod';
import type { EventQueue } from '../../../../kernel/event-queue';
import type { Timers } from '../../../../kernel/timers';
import type { Dispenser } from '../../dispenser';
import type { Work } from '../work';
import type { WaitQueue } from '../wait-queues';

/** Shares out one replica's cores among the strands that are at a `cpu` step. */
export interface Discipline {
  /** The strand's `workNs` is set. Its visit may be turned away, and so end, before this returns. */
  add(work: Work): void;
  /** Takes a strand off its core before its work is done. */
  remove(work: Work): void;
  /** Takes a strand out of the queue, in a discipline that has one. */
  withdraw?(work: Work): void;
  /** For `Event.CpuEnds`. */
  onTimer(work: Work): void;
  /** For `Event.SwitchEnds`. */
  onSwitched?(): void;
  /** What is running does the rest of its work at this speed. */
  setSpeed(speed: number): void;
  /** The time on a core that a running strand has had, and that its visit's `cpuNs` does not include yet. */
  unchargedNs(work: Work): number;
}

/** All that a discipline can see and do. */
export interface CpuPort {
  /** On a replica with a `CpuClock`, `events` and `timers` are that clock, so all times are CPU times. */
  readonly kernel: {
    events: Pick<EventQueue, 'nowNs' | 'scheduleAfter'>;
    timers: Pick<Timers, 'set' | 'cancel'>;
    agenda: { add(dispenser: Dispenser): void };
  };
  /** The discipline keeps `busy`, the number of cores in use. */
  readonly replica: { readonly id: number; readonly cores: number; readonly fullSpeed: number; busy: number };
  /** Whether a step on a core can ever be removed, or have its speed changed. */
  readonly isInterruptible: boolean;
  /** Ask before giving a strand a core. If the answer is no, its visit has ended. */
  admits(work: Work): boolean;
  onQueued(work: Work): void;
  onDequeued(work: Work): void;
  onStarted(work: Work): void;
  onFinished(work: Work): void;
  /** Call once `busy` has settled, so that a core which only changes hands costs nothing. */
  recordBusy(): void;
  /** Where strands share cores, those beyond the number of cores count as queued. */
  addQueued(change: number): void;
  /** In place of `onStarted`, for a strand that shares the cores with others. */
  onShareBegan(work: Work): void;
  /** A strand that shared the cores leaves them, with this much time on one. */
  onShareEnded(work: Work, coreNs: number): void;
}

/** One value of a service's `discipline`. */
export interface DisciplineKind<Schema extends z.ZodObject = z.ZodObject> {
  schema: Schema;
  create(port: CpuPort, options: z.output<Schema>): Discipline;
  /** The order in which visits get a thread, where that is not the oldest first. */
  threadQueue?(): WaitQueue;
}

export function disciplineKind<Schema extends z.ZodObject>(kind: DisciplineKind<Schema>): DisciplineKind<Schema> {
  return kind;
}
