import { Ending } from '../../../balancing/policy';
import { SIGNALS } from '../../../recording/signals';
import type { ClusterContext } from '../context';
import { canFail } from '../scenario/options';
import { Timeouts } from './timeouts';

export interface ClientHooks {
  /** Hands a new attempt to the dispatchers. */
  resend(attempt: number): void;
  /** An attempt has ended. The ending is absent if the attempt was lost in a silent crash. */
  onEnd(attempt: number, ending: Ending | undefined): void;
}

/** The client that waits for tasks. It is told how each attempt ends, and decides the task's outcome. */
export class Client {
  /** These two count attempts, of which a task may have several. */
  rejected = 0;
  lostInCrashes = 0;
  readonly timeouts: Timeouts | undefined;
  /** For each node, the silent crashes in force. */
  readonly silences: Int32Array;

  constructor(
    private readonly context: ClusterContext,
    private readonly hooks: ClientHooks,
  ) {
    const { options, recorder, names } = context;
    const { timeout } = options.workload;
    this.silences = new Int32Array(names.length);
    recorder.measureWaiting();
    this.timeouts = timeout === undefined ? undefined : new Timeouts(context, timeout, hooks.resend);
    if (canFail(options)) recorder.ratio(SIGNALS.failures, () => recorder.tasks.all.failed);
    if (timeout !== undefined) recorder.ratio(SIGNALS.retries, () => this.timeouts?.retries ?? 0);
  }

  onCompleted(node: number, attempt: number): void {
    const { tasks, recorder, slices } = this.context;
    const isFirst = this.timeouts === undefined || this.timeouts.settles(attempt);
    if (isFirst) {
      recorder.tasks.complete(tasks.number[attempt], node, tasks.arrivedAtNs[attempt], tasks.waitedNs[attempt]);
    }
    slices?.endAttempt(attempt, node, isFirst ? 'completed' : 'discarded', false);
    this.hooks.onEnd(attempt, Ending.Answered);
    tasks.release(attempt);
  }

  onRejected(node: number, attempt: number): void {
    this.rejected++;
    this.drop(node, attempt, 'rejected');
  }

  onLost(node: number, attempt: number): void {
    this.lostInCrashes++;
    this.drop(node, attempt, 'lost');
  }

  private drop(node: number, attempt: number, how: 'rejected' | 'lost'): void {
    const { tasks, recorder, slices } = this.context;
    const isSilent = how === 'lost' && this.silences[node] > 0;
    if (isSilent) this.timeouts?.onVanished(attempt);
    const hasFailed = !isSilent && (this.timeouts === undefined || this.timeouts.dooms(attempt));
    if (hasFailed) recorder.tasks.fail(tasks.arrivedAtNs[attempt]);
    if (isSilent) slices?.vanish(attempt, node);
    else slices?.endAttempt(attempt, node, how, hasFailed);
    this.hooks.onEnd(attempt, isSilent ? undefined : how === 'lost' ? Ending.Lost : Ending.Rejected);
    tasks.release(attempt);
  }
}
