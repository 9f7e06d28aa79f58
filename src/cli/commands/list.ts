import { describeParams } from '../../analysis/parameters';
import { missingShardsNote } from '../../analysis/shards';
import { OVERLOADED } from '../../analysis/statistics/diagnosis';
import { withCaution } from '../../analysis/tables/columns';
import { type Column, exactly, numberColumn, textColumn } from '../../analysis/tables/table';
import { FILE_LIMITS } from '../../scenario/limits';
import type { Experiment, Headline } from '../../workbench/api';
import { existing, withWorkbench, type WorkspaceFlags } from '../host';
import { printTable } from '../terminal';

function overloadNote(rows: Headline[]): string {
  return rows.some(({ isOverloaded }) => isOverloaded) ? `† ${OVERLOADED}` : '';
}

function headlineColumns(rows: Headline[]): Column[] {
  const latency = (title: string, key: 'mean' | 'p99'): Column => {
    const { cells, ...column } = numberColumn(
      title,
      's',
      rows.map((row) => exactly(row[key])),
    );
    return { ...column, cells: cells.map((cell, at) => withCaution(cell, rows[at].isOverloaded ? OVERLOADED : '')) };
  };
  return [
    latency('Mean latency', 'mean'),
    latency('p99 latency', 'p99'),
    numberColumn(
      'Failed or unfinished',
      'share',
      rows.map(({ lost }) => exactly(lost)),
    ),
    numberColumn(
      'CPU utilization',
      'share',
      rows.map(({ utilization }) => exactly(utilization)),
    ),
  ];
}

function statesOf(experiment: Experiment): string {
  const states = (['done', 'running', 'queued', 'failed', 'cancelled'] as const).filter(
    (state) => experiment[state] > 0,
  );
  const counts = states.map((state) => `${experiment[state]} ${state}`).join(', ');
  return [counts, missingShardsNote(experiment)].filter(Boolean).join('. ');
}

/** The experiments, or with a number that experiment's sweep points. */
export function list(experiment: number | undefined, flags: WorkspaceFlags & { json?: boolean }): Promise<void> {
  return withWorkbench(existing(flags), async (workbench) => {
    const limit = FILE_LIMITS.runs;
    if (experiment !== undefined) {
      await workbench.call('experiments.get', { experiment });
      const points = await workbench.call('points.list', { experiment, limit });
      if (flags.json) return console.log(JSON.stringify({ version: 1, points }));
      const columns = [
        textColumn(
          'Point',
          points.map(({ point }) => `${experiment}.${point}`),
        ),
        textColumn(
          'Parameters',
          points.map(({ params }) => describeParams(params)),
        ),
        numberColumn(
          'Runs done',
          '',
          points.map(({ done }) => exactly(done)),
        ),
      ];
      return printTable({ title: '', columns: [...columns, ...headlineColumns(points)], note: overloadNote(points) });
    }
    const { rows } = await workbench.call('experiments.list', { limit, isDescending: false });
    if (flags.json) return console.log(JSON.stringify({ version: 1, experiments: rows }));
    if (rows.length === 0) return console.log('This workspace has no runs yet. Make one with `rackbench run FILE`.');
    const columns = [
      textColumn(
        '#',
        rows.map(({ number }) => String(number)),
      ),
      textColumn(
        'Name',
        rows.map(({ name }) => name),
      ),
      textColumn('Runs', rows.map(statesOf)),
    ];
    const saved = (await workbench.call('comparisons.list', {})).map(({ name }) => name).join(', ');
    printTable({
      title: '',
      columns: [...columns, ...headlineColumns(rows)],
      note: [overloadNote(rows), saved && `Saved comparisons: ${saved}`].filter(Boolean).join('\n'),
    });
  });
}
