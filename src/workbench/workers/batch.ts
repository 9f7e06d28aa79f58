import { type Reply, replyOf } from '../errors';

/**
 * A batch that takes longer has a run that was wrongly expected to be short. It is broken off, so that the others can
 * go on.
 */
const LIMIT_MS = 1000;

/** Runs them in turn, and gives a reply for each that ended in time. The first without one was broken off. */
export async function runBatch<Run, Value>(
  runs: readonly Run[],
  simulate: (run: Run, onProgress: (share: number) => void) => Promise<Value>,
  onProgress: (share: number) => void,
): Promise<Reply<Value>[]> {
  const deadline = performance.now() + LIMIT_MS;
  const replies: Reply<Value>[] = [];
  let isBrokenOff = false;
  const watch = (): void => {
    onProgress(0);
    isBrokenOff = performance.now() > deadline;
    if (isBrokenOff) throw new Error('Out of time.');
  };
  for (const run of runs) {
    const reply = await replyOf(() => simulate(run, watch));
    if (isBrokenOff) break;
    replies.push(reply);
  }
  return replies;
}
