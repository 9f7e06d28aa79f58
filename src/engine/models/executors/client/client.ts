import type { Random } from '../../../kernel/random';
import { RunLimitError } from '../../../limits';
import { Sampler } from '../../../quantities/sampler';
import type { Trace } from '../../../trace-options';
import { replayedAtNs, rowsOf } from '../../../traces';
import { DRAWS_AHEAD, type ExecutorsContext } from '../context';
import type { Job, Submission } from '../job';
import type { Alarm } from '../network/alarms';
import { Kind, type ToClient } from '../network/messages';
import { EXECUTORS_LIMITS } from '../scenario/limits';
import { type ClientOptions, withRoundTripNs } from '../scenario/options';

interface Watch {
  readonly job: Job;
  /** A second id for one submission, caused by a resend. It is polled only so that its executor can release it. */
  readonly isSurplus: boolean;
  state: 'notComputed' | 'noStatusInfo' | 'completed';
}

/** Sends one job at a time until it has an id, and asks about each until it has completed. */
export class Client {
  private readonly name: string;
  private readonly gaps: Sampler;
  private readonly works: Sampler;
  private readonly rows: Trace | undefined;
  private readonly targets: Random;
  private readonly gapAlarm: Alarm;
  private readonly ackAlarm: Alarm;
  private readonly statusAlarm: Alarm;

  private unanswered: Submission | undefined = undefined;
  private target = 0;
  private retriesLeft = 0;
  private lastArrivalNs = 0;
  /** The jobs of notComputed and noStatusInfo, by id. */
  private readonly watches = new Map<number, Watch>();
  /** A job that completes stays here until the next poll passes over it. */
  private notComputed: Watch[] = [];

  constructor(
    private readonly context: ExecutorsContext,
    private readonly index: number,
    private readonly options: ClientOptions,
    /** With a trace, the row of the next job. It starts as this client's place in its entry. */
    private row: number,
  ) {
    const { streams, alarms, names } = context;
    this.name = names.client[index];
    this.gaps = new Sampler(options.gap, streams(`gaps of ${this.name}`), DRAWS_AHEAD);
    this.works = new Sampler(options.work, streams(`work of ${this.name}`), DRAWS_AHEAD);
    this.rows = options.trace && rowsOf(options.trace, context);
    this.targets = streams(`targets of ${this.name}`);
    this.gapAlarm = alarms.create(() => this.onGapOver());
    this.ackAlarm = alarms.create(() => this.onAckTimeout());
    this.statusAlarm = alarms.create(() => this.poll());
    this.startGap();
  }

  receive(message: ToClient): void {
    switch (message.kind) {
      case Kind.Id:
        return this.onId(message.job);
      case Kind.NotCompleted:
        return this.onNotCompleted(message.job);
      case Kind.Completed:
        return this.onCompleted(message.job);
    }
  }

  countOpenJobs(): number {
    return [...this.watches.values()].filter(({ isSurplus }) => !isSurplus).length + (this.unanswered ? 1 : 0);
  }

  private startGap(): void {
    const { events, options } = this.context;
    if (this.rows && this.options.trace) {
      const dueAtNs = replayedAtNs(this.rows.arrivalsNs[this.row] ?? Infinity, this.options.trace);
      if (dueAtNs >= options.duration) return;
      // A row that is overdue, because the previous job was waiting for its id, is sent at once, even in a drain.
      return dueAtNs < events.nowNs ? this.onGapOver() : this.gapAlarm.setIn(dueAtNs - events.nowNs);
    }
    const gapNs = Math.round(this.gaps.next());
    if (events.nowNs + gapNs < options.duration) this.gapAlarm.setIn(gapNs);
  }

  private onGapOver(): void {
    const { events, recorder, meters, options, names, slices } = this.context;
    const { nowNs } = events;
    if (recorder.tasks.all.inSystem >= EXECUTORS_LIMITS.jobsInSystem) throw tooManyJobs();
    const task = recorder.tasks.arrive();
    const workNs = this.rows?.cpuNs?.[this.row] ?? this.works.next();
    this.row += this.options.count;
    meters.gap.add(this.index, nowNs - this.lastArrivalNs, nowNs >= options.warmup);
    meters.work.add(this.index, workNs, nowNs >= options.warmup);
    this.lastArrivalNs = nowNs;
    this.unanswered = {
      task,
      client: this.index,
      workNs,
      arrivedAtNs: nowNs,
      executions: 0,
      waitsFromNs: undefined,
      waitedNs: 0,
    };
    slices?.arrive(this.unanswered);
    this.target = this.targets.below(names.executor.length);
    this.retriesLeft = this.options.maxRetries;
    this.submit(this.unanswered);
  }

  private submit(submission: Submission): void {
    this.context.slices?.send(submission, this.target);
    this.context.channels.send({ kind: Kind.Submit, from: this.index, to: this.target, submission });
    this.ackAlarm.setIn(withRoundTripNs(this.context.options, this.options.ackTimeout));
  }

  private onAckTimeout(): void {
    const { meters, names, tracer } = this.context;
    const submission = this.unanswered as Submission;
    meters.retries++;
    if (this.retriesLeft > 0) {
      this.retriesLeft--;
    } else if (names.executor.length > 1) {
      this.target = this.targets.belowExcept(names.executor.length, this.target);
      this.retriesLeft = this.options.maxRetries;
      meters.failovers++;
      tracer?.instant(submission.task, this.name, 'fails over');
    }
    this.submit(submission);
  }

  private onId(job: Job): void {
    const isSurplus = job.submission !== this.unanswered;
    const watch: Watch = { job, isSurplus, state: 'notComputed' };
    this.watches.set(job.id, watch);
    this.askAtNextPoll(watch);
    if (isSurplus) return;
    this.unanswered = undefined;
    this.ackAlarm.cancel();
    this.startGap();
  }

  private askAtNextPoll(watch: Watch): void {
    watch.state = 'notComputed';
    // Polls fall on multiples of the interval. No poll is scheduled while there is no job to ask about.
    if (this.notComputed.push(watch) > 1) return;
    const { statusInterval } = this.options;
    this.statusAlarm.setIn(statusInterval - (this.context.events.nowNs % statusInterval));
  }

  private poll(): void {
    const { channels } = this.context;
    for (const watch of this.notComputed) {
      if (watch.state === 'completed') continue;
      watch.state = 'noStatusInfo';
      channels.send({ kind: Kind.Status, from: this.index, to: watch.job.original, job: watch.job });
    }
    this.notComputed = [];
  }

  private onNotCompleted({ id }: Job): void {
    const watch = this.watches.get(id);
    if (watch?.state === 'noStatusInfo') this.askAtNextPoll(watch);
  }

  private onCompleted(job: Job): void {
    const watch = this.watches.get(job.id);
    if (watch) {
      watch.state = 'completed';
      this.watches.delete(job.id);
      if (!watch.isSurplus) this.recordCompletion(job);
    }
    // A repeated report means that the last acknowledgement may have been lost.
    this.context.channels.send({ kind: Kind.Acknowledge, from: this.index, to: job.original, job });
  }

  private recordCompletion(job: Job): void {
    const { events, recorder, meters, options, slices } = this.context;
    const { task, arrivedAtNs, waitedNs } = job.submission;
    recorder.tasks.complete(task, job.actual, arrivedAtNs, waitedNs);
    meters.serviceTime.add(this.index, events.nowNs - arrivedAtNs, arrivedAtNs >= options.warmup);
    slices?.complete(job);
  }
}

function tooManyJobs(): RunLimitError {
  return new RunLimitError(
    `The executors are overloaded: over ${EXECUTORS_LIMITS.jobsInSystem.toLocaleString('en')} jobs are unfinished. ` +
      'Lower the load or the crash rates, or shorten the run.',
  );
}
