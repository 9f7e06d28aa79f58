import type { SearchSpec } from '../../scenario/search';
import { unique } from '../collections';
import type { Group } from '../groups';
import { phraseOf } from '../labels';
import { metricFor } from '../metrics';
import { nounOf } from '../nouns';
import { answerOf, branchesOf, objectiveOf } from '../search/answers';
import { estimate } from '../statistics/intervals';
import { daggerNote, doubtsAbout, inWordsOf } from './columns';
import { type Column, exactly, numberColumn, type Table, textColumn } from './table';

const NO_SEARCH = 'None of these runs belongs to a search.';
const VERDICTS = { met: 'met', missed: 'missed', overloaded: 'missed: overloaded', close: 'too close to call' };

function valueColumn(title: string, values: (string | number | undefined)[]): Column {
  return {
    ...textColumn(
      title,
      values.map((value) => String(value ?? '–')),
    ),
    isNumeric: true,
  };
}

function wantedBy({ find, parameter }: SearchSpec): string {
  const phrase = phraseOf(parameter);
  const [most, least] = /^(replicas|nodes|cores|threads) /.test(phrase) ? ['Most', 'Fewest'] : ['Largest', 'Smallest'];
  return `${find === 'largest' ? most : least} ${phrase}`;
}

export function answers(groups: readonly Group[]): Table {
  const branches = branchesOf(groups);
  const found = branches.map(answerOf);
  const wanted = unique(branches.map(({ search }) => wantedBy(search)));
  const objectives = unique(branches.map(({ search }) => objectiveOf(search, nounOf(groups))));
  return {
    title: 'Answer',
    columns: [
      textColumn(
        'Search',
        branches.map(({ name }) => name),
      ),
      valueColumn(
        wanted.length === 1 ? wanted[0] : 'Value',
        found.map(({ value }) => value),
      ),
      textColumn(
        'Finding',
        found.map(({ words }) => words),
      ),
    ],
    note: branches.length > 0 ? `Objective: ${objectives.join('; or ')}.` : NO_SEARCH,
  };
}

/** Every value that was tried, in rising order, with the runs that decided it. */
export function steps(groups: readonly Group[]): Table {
  const branches = branchesOf(groups);
  const rows = branches.flatMap((branch) =>
    branch.progress.steps
      .toSorted((a, b) => a.value - b.value)
      .map((step) => ({ ...step, branch, runs: branch.runsAt(step.value).slice(0, step.replications) })),
  );
  const metrics = unique(branches.flatMap(({ search }) => search.limits.map(({ metric }) => metric))).map((id) =>
    metricFor(id, groups),
  );
  const measured = metrics.map((metric): Column => {
    const summaries = rows.map(({ runs }) => runs.map(({ summary }) => summary));
    const column = numberColumn(
      metric.label,
      metric.unit,
      summaries.map((own) => estimate(own.map(metric.of))),
    );
    const cells = column.cells.map((cell, row) => ({
      ...cell,
      caution: doubtsAbout(rows[row].runs, metric) || undefined,
    }));
    return { ...column, cells };
  });
  const parameters = unique(branches.map(({ search }) => search.parameter));
  const note =
    `A value is decided when the 95% intervals lie on one side of the limits. ${daggerNote(measured, groups)}`.trim();
  return {
    title: 'Values tried',
    columns: [
      {
        title: 'Point',
        cells: rows
          .map(({ runs: [{ point }] }) => `${point.experiment}.${point.index}`)
          .map((run) => ({ text: run, run })),
      },
      ...(branches.length > 1
        ? [
            textColumn(
              'Search',
              rows.map(({ branch }) => branch.name),
            ),
          ]
        : []),
      valueColumn(
        parameters.length === 1 ? parameters[0] : 'Value',
        rows.map(({ branch, value }) => branch.search.values[value]),
      ),
      numberColumn(
        'Runs',
        '',
        rows.map(({ replications }) => exactly(replications)),
      ),
      ...inWordsOf(groups, measured),
      textColumn(
        'Objective',
        rows.map(({ verdict }) => VERDICTS[verdict]),
      ),
    ],
    note: branches.length > 0 ? note : NO_SEARCH,
  };
}
