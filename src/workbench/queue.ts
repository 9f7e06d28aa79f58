import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { sum } from 'd3-array';
import type { Experiment, QueueEntry, QueueState, Topic } from './api';
import { Batching } from './batching';
import { type Reply, replyOf, toFailure } from './errors';
import * as claims from './store/claims';
import type { Database } from './store/database';
import { rehearseStep } from './store/designs';
import { getSetting, setSetting } from './store/documents';
import { selectExperiments } from './store/experiments';
import type { JobResult } from './workers/jobs';
import { type StartProcess, Worker } from './workers/worker';

const TICK_MS = 500;
/** Until a run has been timed on this machine. */
const USUAL_EVENTS_PER_SECOND = 5e6;
const ENDED_SHOWN = 50;
/** Work that was expected to be brief gets every worker once it has taken this long. */
const BRIEF_MS = 3000;

type Ending = Reply<JobResult<'simulate'>>;

interface Slot {
  worker: Worker;
  /** One run, or a batch of short ones, which has no progress. */
  work?: { ids: number[]; progress: number; startedAt: number };
}

/** An owner is `host/pid/id`. One on this machine whose process is gone need not be waited for. */
function isKnownDead(owner: string): boolean {
  const [host, pid] = owner.split('/');
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Keeps a pool of workers busy with the workspace's queued runs. Several hosts may do so at once. */
export class Queue {
  eventsPerSecond: number;
  /** Why the workspace could not be written. No run starts while this is set. */
  problem: string | null = null;

  private readonly owner = `${hostname()}/${process.pid}/${randomUUID()}`;
  private readonly batching = new Batching();
  private readonly slots: Slot[];
  private timer: NodeJS.Timeout | undefined;
  /** The one experiment that this host runs, or null for all. */
  private only: number | null = null;
  private brief = { workers: 0, until: 0 };

  constructor(
    private readonly database: Database,
    startProcess: StartProcess,
    workers: number,
    private readonly changed: (...topics: Topic[]) => void,
  ) {
    this.slots = Array.from({ length: workers }, () => ({ worker: new Worker(startProcess) }));
    this.eventsPerSecond = Number(getSetting(database, 'eventsPerSecond') ?? USUAL_EVENTS_PER_SECOND);
  }

  /** Until this is called, the queue runs nothing. */
  start(only: number | null = null): void {
    this.only = only;
    this.timer ??= setInterval(() => void this.tick(), TICK_MS);
    void this.tick();
  }

  /** Starts as many workers as the coming work seems to need. The others join only if it outlasts `BRIEF_MS`. */
  warmUp(workers: number): void {
    this.brief = { workers, until: performance.now() + BRIEF_MS };
    for (const { worker } of this.slots.slice(0, workers)) worker.start();
  }

  /** Runs that were under way are queued again. */
  async stop(): Promise<void> {
    const wasStarted = this.timer !== undefined;
    clearInterval(this.timer);
    this.timer = undefined;
    for (const slot of this.slots) this.abandon(slot);
    if (!wasStarted) return;
    // If this fails, the next host frees them.
    await this.database
      .write(() => claims.listRunning(this.database).forEach(({ id }) => claims.release(this.database, id, this.owner)))
      .catch(this.halt);
  }

  /** Renews this host's claims, frees those of dead hosts, drops cancelled work and starts new work. */
  async tick(): Promise<void> {
    const { database, owner } = this;
    const orphans = (): claims.RunningRun[] =>
      claims
        .listRunning(database)
        .filter((run) =>
          run.owner === owner
            ? this.progressOf(run.id) === undefined
            : run.leaseUntil < Date.now() || isKnownDead(run.owner),
        );
    try {
      if (this.slots.some(({ work }) => work) || orphans().length > 0) {
        await database.write(() => {
          for (const run of orphans()) claims.release(database, run.id, run.owner);
          for (const slot of this.slots) {
            const { ids = [], progress = 0 } = slot.work ?? {};
            // A batch is stopped only when all of its runs have been cancelled.
            const kept = ids.filter((id) => claims.renew(database, id, owner, progress));
            if (slot.work && kept.length === 0) this.abandon(slot);
          }
        });
        this.changed('queue');
      }
      await this.fill();
    } catch (error) {
      this.halt(error);
    }
  }

  get isPaused(): boolean {
    return this.problem !== null || getSetting(this.database, 'isQueuePaused') === true;
  }

  /** Whether every worker has a run. */
  get isFull(): boolean {
    return this.slots.every(({ work }) => work);
  }

  /** Call inside a write. */
  setPaused(isPaused: boolean): void {
    setSetting(this.database, 'isQueuePaused', isPaused);
    this.problem = null;
  }

  /** How far a run has come, if it is running here. */
  progressOf(id: number): number | undefined {
    return this.slots.find(({ work }) => work?.ids.includes(id))?.work?.progress;
  }

  state(): QueueState {
    const { database } = this;
    const active = selectExperiments(database, 'WHERE queued + running > 0 ORDER BY position, number');
    const ended = selectExperiments(
      database,
      'WHERE queued + running = 0 AND NOT isCleared AND NOT isDeleted ORDER BY number DESC LIMIT ?',
      ENDED_SHOWN,
    );
    const running = claims.listRunning(database);
    return {
      isPaused: this.isPaused,
      problem: this.problem,
      workers: this.slots.length,
      eventsPerSecond: this.eventsPerSecond,
      active: active.map((experiment) => this.entryOf(experiment, running)),
      ended: ended.map((experiment) => this.entryOf(experiment, running)),
    };
  }

  entryOf(experiment: Experiment, running = claims.listRunning(this.database)): QueueEntry {
    const { number, queued, done, failed, runs } = experiment;
    const own = running.filter((run) => run.experiment === number);
    const started = sum(own, (run) => this.progressOf(run.id) ?? run.progress);
    // A run that is well under way says more about its experiment than the machine's usual speed does.
    const timed = this.slots.find(
      ({ work }) => work && work.progress > 0.02 && own.some(({ id }) => id === work.ids[0]),
    )?.work;
    const secondsPerRun =
      timed && runs <= this.slots.length
        ? (Date.now() - timed.startedAt) / 1000 / timed.progress
        : experiment.expectedEventsPerRun / this.eventsPerSecond;
    const left = (experiment.isPaused || this.isHeld ? 0 : queued) + own.length;
    return {
      ...experiment,
      progress: (done + failed + started) / runs,
      secondsLeft: ((left - started) * secondsPerRun) / Math.max(1, Math.min(left, this.slots.length)),
    };
  }

  /** A command that waits for its own experiment is not held up by the app's pause. */
  private get isHeld(): boolean {
    return this.only === null ? this.isPaused : this.problem !== null;
  }

  private mayStart(): boolean {
    return this.timer !== undefined && !this.isHeld;
  }

  private async fill(): Promise<void> {
    const { database } = this;
    if (!this.mayStart() || this.isFull || claims.nextInLine(database, this.only).length === 0) return;
    await database.write(() => this.startRuns());
    this.changed('queue');
  }

  /** Call inside a write. */
  private startRuns(): void {
    const { database, owner, only, brief } = this;
    const slots = performance.now() < brief.until ? this.slots.slice(0, brief.workers) : this.slots;
    for (const slot of slots) {
      if (slot.work || !this.mayStart()) continue;
      const batch = this.batching.take((count) => claims.nextInLine(database, only, count), slots.length);
      if (batch.length > 0)
        void this.execute(
          slot,
          batch.map((run) => claims.claim(database, run, owner)),
        );
    }
  }

  private async execute(slot: Slot, batch: claims.Claim[]): Promise<void> {
    const work = { ids: batch.map(({ id }) => id), progress: 0, startedAt: Date.now() };
    slot.work = work;
    const endings = await this.simulate(slot.worker, batch, (progress) => {
      work.progress = progress;
      this.changed('queue');
    });
    const finished = endings.flatMap((ending, at) => (ending.ok ? [{ ...batch[at], ...ending.value }] : []));
    // If this fails, so does the write that repeats it.
    if (slot.work === work) await replyOf(() => rehearseStep(this.database, batch[0].experiment, finished));
    // If the work was abandoned meanwhile, its runs are no longer this host's, and their results are dropped.
    if (slot.work !== work) return;
    try {
      await this.database.write(() => {
        this.end(batch, endings);
        if (slot.work === work) slot.work = undefined;
        // The worker goes on while these results are still being committed.
        this.startRuns();
      });
    } catch (error) {
      this.halt(error);
    }
    this.changed('queue', 'runs');
  }

  /** How the runs ended, in their order. Of a batch, the last may be missing. */
  private async simulate(
    worker: Worker,
    batch: claims.Claim[],
    onProgress: (share: number) => void,
  ): Promise<Ending[]> {
    const runs = batch.map((claim) => ({ ...claim, workspace: this.database.file }));
    if (runs.length === 1) return [await replyOf(() => worker.run('simulate', runs[0], onProgress))];
    const reply = await replyOf(() => worker.run('simulateBatch', { runs }));
    // After a crash, any run may be at fault. After a timeout, it is the first one that did not end.
    const suspects = reply.ok ? batch.slice(reply.value.length, reply.value.length + 1) : batch;
    for (const claim of suspects) this.batching.isolate(claim);
    return reply.ok ? reply.value : [];
  }

  /** Call inside a write. The runs that have no ending are queued again. */
  private end(batch: claims.Claim[], endings: Ending[]): void {
    const { database, owner } = this;
    for (const [index, claim] of batch.entries()) {
      const ending = endings.at(index);
      if (!ending) {
        claims.release(database, claim.id, owner);
      } else if (ending.ok) {
        const { expectedEvents, summary } = ending.value;
        claims.finish(database, claim, owner, ending.value);
        this.batching.learn(claim, 1000 * summary.wallSeconds);
        this.learnSpeed(expectedEvents, summary.wallSeconds);
      } else {
        claims.fail(database, claim.id, owner, ending.error.message);
      }
    }
    setSetting(database, 'eventsPerSecond', this.eventsPerSecond);
  }

  /** The runs under way could not be saved either, so they go back to the queue as soon as that can be written. */
  private readonly halt = (error: unknown): void => {
    this.problem = toFailure(error).message;
    for (const slot of this.slots) if (slot.work) this.abandon(slot);
    this.changed('queue');
  };

  private learnSpeed(events: number, seconds: number): void {
    // A short run is mostly set-up, and so counts for little.
    const weight = seconds / (seconds + 1);
    this.eventsPerSecond =
      1 / ((1 - weight) / this.eventsPerSecond + (weight * seconds) / Math.max(events, seconds * 1e4));
  }

  private abandon(slot: Slot): void {
    slot.work = undefined;
    void slot.worker.stop();
  }
}
