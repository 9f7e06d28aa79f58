import type { Clock } from '../../kernel/event-queue';
import type { Slice } from '../../replay/stream';
import type { Tracer } from '../../replay/tracer';
import type { Job, Submission } from './job';
import type { Names } from './network/channels';
import { type ExecutorsOptions, perMember } from './scenario/options';

/** `down` is a job that waits in the storage of a crashed executor, and `polling` a result that waits for its client. */
type Activity = 'queue' | 'cpu' | 'down' | 'polling';

/**
 * Writes the slices of each job in a replay. Each time that a client sends a job is an attempt, whose time counts
 * against the entry of `executors` where it ran.
 */
export class JobSlices {
  private readonly calls = new WeakMap<Submission, Slice>();
  /** The attempts that made each of a submission's ids. */
  private readonly attempts = new WeakMap<Submission, Map<number, Slice>>();
  /** For each executor, the open activity of each job that it holds, by id. */
  private readonly held: Map<number, Slice>[];
  private readonly groups: string[];

  constructor(
    private readonly tracer: Tracer,
    private readonly names: Names,
    private readonly clock: Clock,
    private readonly options: ExecutorsOptions,
  ) {
    this.held = names.executor.map(() => new Map());
    this.groups = perMember(options.executors).map(({ name }) => name);
  }

  arrive(submission: Submission): void {
    const { tracer } = this;
    const call = tracer.begin(tracer.beginTask(submission.task), 'call', '', this.names.client[submission.client]);
    tracer.instant(submission.task, this.names.client[submission.client], 'arrives');
    if (call) this.calls.set(submission, call);
  }

  send(submission: Submission, executor: number): void {
    const call = this.calls.get(submission);
    if (!call) return;
    const previous = call.children.at(-1);
    if (previous) {
      previous.outcome = 'timeout';
      // Unless a crashed executor ignored this attempt, its id may still arrive and be the one that the client uses.
      if (previous.children.length === 0 && previous.fromNs < this.sentAtNs()) this.tracer.end(previous, 'timeout');
    }
    const attempt = this.tracer.begin(call, 'attempt', previous ? 'retry' : 'first', this.names.executor[executor]);
    (attempt as Slice).service = this.groups[executor];
  }

  /** An executor has given an id to the attempt that has just reached it. */
  accept({ submission, id }: Job): void {
    const attempt = this.calls.get(submission)?.children.findLast(({ fromNs }) => fromNs <= this.sentAtNs());
    if (attempt) this.attempts.set(submission, (this.attempts.get(submission) ?? new Map()).set(id, attempt));
  }

  /** Null where the executor has passed the job on, or forgets it. */
  activity({ submission, id }: Job, executor: number, name: Activity | null): void {
    const held = this.held[executor];
    const previous = held.get(id);
    const track = name === 'queue' || name === 'cpu' ? this.names.executor[executor] : undefined;
    const next = name && this.tracer.activity(this.attempts.get(submission)?.get(id), previous, name, track);
    if (next) held.set(id, next);
    else held.delete(id);
    this.tracer.end(previous);
  }

  /** Call after the tracer has been told of the mode. */
  crash(executor: number): void {
    const held = this.held[executor];
    for (const [id, activity] of held) held.set(id, this.tracer.activity(activity.parent, activity, 'down') as Slice);
  }

  complete(job: Job): void {
    const { tracer } = this;
    const attempt = this.attempts.get(job.submission)?.get(job.id);
    const call = attempt?.parent;
    if (!attempt || !call) return;
    Object.assign(attempt, { service: this.groups[job.actual], track: this.names.executor[job.actual] });
    this.activity(job, job.actual, null);
    tracer.instant(call.task, this.names.client[job.submission.client], 'completed');
    for (const slice of [attempt, call, call.parent]) tracer.end(slice);
  }

  /** When a message that arrives now was sent. */
  private sentAtNs(): number {
    return this.clock.nowNs - this.options.network.latency;
  }
}
