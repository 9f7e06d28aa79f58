import { join } from 'node:path';
import { SingleBar } from 'cli-progress';
import { comparison } from '../../analysis/comparison';
import { counted, formatWait } from '../../analysis/format';
import { describeParams, type FinishedRun } from '../../analysis/groups';
import { reportOn } from '../../analysis/report';
import type { Table } from '../../analysis/tables/table';
import { simulate } from '../../engine/run';
import { scenarioOf } from '../../scenario/point';
import type { Experiment } from '../../workbench/api';
import { WorkbenchError } from '../../workbench/errors';
import { getExperiment } from '../../workbench/store/experiments';
import { FinishedRuns } from '../../workbench/store/finished-runs';
import type { Workbench } from '../../workbench/workbench';
import { scratchFolder, withWorkbench, type WorkspaceFlags } from '../host';
import { loadScenario, type ScenarioFlags } from '../scenario-input';
import { printTable } from '../terminal';

interface RunFlags extends ScenarioFlags, WorkspaceFlags {
  json?: boolean;
  save: boolean;
}

const CAUTIONS_SHOWN = 10;

export async function run(file: string, flags: RunFlags): Promise<void> {
  const input = await loadScenario(file, flags);
  if (!input) return;
  const workspace = flags.save ? flags.workspace : join(scratchFolder(), 'unsaved.rackbench');
  await withWorkbench({ ...flags, workspace }, async (workbench) => {
    workbench.queue.warmUp(input.plan.points.length * input.plan.replications);
    const { number } = await workbench.call('experiments.submit', {
      text: input.text,
      name: input.name,
      overrides: flags.set,
    });
    const experiment = await runToEnd(workbench, number);

    const runs = new FinishedRuns(workbench.database).picked([String(number)]);
    if (flags.json) printJson(runs);
    else if (runs.length > 0) printTables(runs);
    if (flags.save)
      console.error(
        `Saved as experiment ${number}${experiment.reused > 0 ? `; reused ${counted(experiment.reused, 'earlier run')}` : ''}.`,
      );

    for (const { params, replication, error } of await workbench.call('runs.list', {
      experiment: number,
      state: 'failed',
    })) {
      console.error(
        `error: ${[describeParams(params), `replication ${replication}`].filter(Boolean).join(', ')}: ${error}`,
      );
    }
    if (experiment.done < experiment.runs) {
      throw new WorkbenchError(
        'failed',
        `Of ${counted(experiment.runs, 'run')}, ${experiment.failed} failed and ${experiment.cancelled} were cancelled.`,
      );
    }
  });
}

/** Shows progress on a terminal, and every ten seconds in a log. Ctrl+C cancels the runs that are left. */
async function runToEnd(workbench: Workbench, number: number): Promise<Experiment> {
  const bar = new SingleBar({
    format: '{bar} {percentage}%  {done} of {runs} runs  {left} left',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  const cancel = (): void => void workbench.call('queue.cancel', { experiment: number });
  const startedAt = Date.now();
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    workbench.queue.start(number);
    for (;;) {
      const entry = workbench.queue.entryOf(getExperiment(workbench.database, number));
      if (entry.queued + entry.running === 0) return entry;
      const shown = { done: entry.done, runs: entry.runs, left: formatWait(entry.secondsLeft) };
      if (bar.isActive) bar.update(entry.progress, shown);
      else if (process.stderr.isTTY || Date.now() - startedAt > 10_000) bar.start(1, entry.progress, shown);
      await new Promise<void>((resolve) => {
        const unsubscribe = workbench.onChange(() => resolve(void unsubscribe()));
      });
    }
  } finally {
    bar.stop();
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}

/** One run to a line, so that no single string has to hold a large experiment. */
function printJson(runs: FinishedRun[]): void {
  process.stdout.write('{"version":1,"runs":[');
  runs.forEach(({ point, replication, summary, details }, index) => {
    // The workspace cannot hold every node of a very large cluster, but the run gives the same figures again.
    const { members } = details().areMembersFolded ? simulate(scenarioOf(point.settings), replication) : details();
    const run = { params: point.params, replication, ...summary, ...members };
    process.stdout.write(`${index > 0 ? ',' : ''}\n${JSON.stringify(run)}`);
  });
  process.stdout.write('\n]}\n');
}

function printTables(runs: FinishedRun[]): void {
  const { tables, cautions, groupCount } = reportOn(runs, comparison.parse({}));
  const only = (table: Table, titles: RegExp): Table => ({
    ...table,
    columns: table.columns.filter(({ section, title }) => titles.test(section ? `${section} ${title}` : title)),
  });
  const summary = only(tables.summary, /^(Runs?|Mean latency|p(50|99) latency|Failed.*|CPU.*)$/);
  const hasDagger = summary.columns.some(({ cells }) => cells.some(({ caution }) => caution));
  printTable(hasDagger ? summary : { ...summary, note: summary.note.replace(/ ?†.*/, '') });
  if (groupCount === 1 && tables.nodes.columns[0].cells.length <= 32) {
    console.log();
    printTable({
      ...only(tables.nodes, /^(Node|Completed|CPU utilization mean|(CPU queue|Latency) (mean|max))$/),
      note: '',
    });
  }
  const doubts = cautions.filter(({ kind }) => groupCount === 1 || kind !== 'warm-up');
  for (const { group, text } of doubts.slice(0, CAUTIONS_SHOWN))
    console.error(`warning: ${groupCount > 1 ? `${group}: ` : ''}${text}`);
  if (doubts.length > CAUTIONS_SHOWN) console.error(`warning: and ${doubts.length - CAUTIONS_SHOWN} more like these`);
}
