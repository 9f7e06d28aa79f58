import { join, resolve } from 'node:path';
import { counted } from '../../analysis/format';
import { describeParams } from '../../analysis/parameters';
import type { FinishedRun } from '../../analysis/runs';
import type { Experiment } from '../../workbench/api';
import { importBundle } from '../../workbench/bundles/import';
import { differenceOf, queueAgain } from '../../workbench/bundles/verify';
import { WorkbenchError } from '../../workbench/errors';
import { FinishedRuns } from '../../workbench/store/finished-runs';
import type { Workbench } from '../../workbench/workbench';
import { scratchFolder, withWorkbench } from '../host';
import { runToEnd, workersFor } from '../progress';
import { withProgressBar } from '../progress-bar';

const DIFFERENCES_SHOWN = 20;

/** One line for each run that was not reproduced, or a single line if the experiment could not be run again. */
async function differencesOf(workbench: Workbench, { number }: Experiment): Promise<string[]> {
  const { database } = workbench;
  const again = await database.write(() => queueAgain(database, number));
  if (typeof again === 'string') return [again];
  if ((await runToEnd(workbench, again)).cancelled > 0) throw new WorkbenchError('failed', 'Stopped before the end.');

  const runs = new FinishedRuns(database);
  const placeOf = ({ point, replication }: FinishedRun): string => `${point.index}.${replication}`;
  const fresh = new Map(runs.picked([String(again)]).map((run) => [placeOf(run), run]));
  return runs.picked([String(number)]).flatMap((run) => {
    const difference = differenceOf(run, fresh.get(placeOf(run)));
    const name = [describeParams(run.point.params), `replication ${run.replication}`].filter(Boolean).join(', ');
    return difference ? [`${name}: ${difference}`] : [];
  });
}

export function verify(file: string, { jobs }: { jobs?: number }): Promise<void> {
  return withWorkbench({ jobs, workspace: join(scratchFolder(), 'verify.rackbench') }, async (workbench) => {
    const { experiments } = await withProgressBar('Reading', (onProgress) =>
      importBundle(workbench.database, resolve(file), file, onProgress),
    );
    const finished = experiments.filter(({ done }) => done > 0);
    if (finished.length === 0) throw new WorkbenchError('input', `${file} has no finished run to verify.`);
    let faulty = 0;
    for (const experiment of finished) {
      const { name, done, runs, expectedEventsPerRun } = experiment;
      workbench.queue.warmUp(workersFor({ runs: done, events: done * expectedEventsPerRun }, jobs));
      const differences = await differencesOf(workbench, experiment);
      const rest = done < runs ? ` ${runs - done} more had no result to check.` : '';
      console.log(differences.length > 0 ? `${name}: DIFFERS` : `${name}: ${counted(done, 'run')} reproduced.${rest}`);
      for (const line of differences.slice(0, DIFFERENCES_SHOWN)) console.log(`  ${line.replace(/\p{Cc}/gu, ' ')}`);
      if (differences.length > DIFFERENCES_SHOWN) console.log(`  and ${differences.length - DIFFERENCES_SHOWN} more`);
      if (differences.length > 0) faulty++;
    }
    if (faulty > 0)
      throw new WorkbenchError(
        'failed',
        `${faulty} of ${counted(finished.length, 'experiment')} could not be reproduced.`,
      );
  });
}
