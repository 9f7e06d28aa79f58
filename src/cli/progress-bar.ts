import { SingleBar } from 'cli-progress';
import type { OnProgress } from '../traces/source';

/** It is drawn on a terminal, and printed every ten seconds in a log. */
export function progressBar(format: string): SingleBar {
  return new SingleBar({
    format,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
}

/** Shows the progress of `work`, if it takes long enough to notice. */
export async function withProgressBar<Result>(
  label: string,
  work: (onProgress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const bar = progressBar(`${label} {bar} {percentage}%`);
  const showsAt = Date.now() + (process.stderr.isTTY ? 500 : 10_000);
  try {
    return await work((share) => {
      if (bar.isActive) bar.update(share);
      else if (Date.now() > showsAt) bar.start(1, share);
    });
  } finally {
    bar.stop();
  }
}
