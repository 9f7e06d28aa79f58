import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { inLatex, latexWarnings } from '../../src/analysis/tables/latex';
import { cellText, toLatex } from '../../src/analysis/tables/markup';
import { rowsOf } from '../../src/analysis/tables/table';
import { TABLES } from '../../src/analysis/tables/tables';
import { exportGroups } from '../../src/workbench/exports/export';
import { compared, finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';

const queue = (load, replications) => ({
  duration: '2s',
  replications,
  nodes: [{}],
  workload: { load, cpu: exponential('0.2ms') },
});
const [steady, overloaded] = [finishedRuns(queue(0.5, 10), 1, 'ρ ≥ 0.5 → μ'), finishedRuns(queue(1.3, 3), 2, 'over')];
const both = [...steady, ...overloaded];

describe('differences', () => {
  const against = (baseline, runs = both) => TABLES.differences(...compared(runs, { baseline }));

  test('say how many replications they use', () => {
    const table = against('1.0');
    expect([table.columns.at(-1).title, rowsOf(table)[0].at(-1).text]).toEqual(['Replications used', '3 of 10']);
    expect(table.note).toContain('Only the replications that a run and its baseline both have');
    expect(against('1.0', [...steady.slice(0, 3), ...overloaded]).columns.at(-1).title).toBe('CPU queue');
  });

  test('give a large rise as a multiple', () => {
    const remarks = ['1.0', '2.0'].map((baseline) => against(baseline).columns[2].cells[0].remark);
    expect(remarks).toEqual([expect.stringMatching(/^higher, \d{3} times the baseline$/), '99.8% lower']);
  });

  test.each([
    ['1.0', /^The backlog keeps growing/],
    ['2.0', /^Baseline: The backlog keeps growing/],
  ])('keep the dagger of an overloaded run, against %s', (baseline, caution) => {
    const table = against(baseline);
    const [mean] = table.columns[2].cells;
    expect([mean.caution, cellText(mean)]).toEqual([expect.stringMatching(caution), expect.stringContaining('†')]);
    expect(table.note).toContain('† Overloaded');
  });
});

// What pdflatex sets and refuses here was found by compiling with TeX Live 2022.
describe('LaTeX', () => {
  test('explains its signs in the table, in ASCII alone', () => {
    const source = toLatex(TABLES.summary(...compared(both))).replace(/^%.*/gm, '');
    expect(source).toContain(String.raw`$\rho$ $\geq$ 0.5 $\rightarrow$ $\mu$ &`);
    const note = [...source.matchAll(/\\footnotesize (.*)\} \\\\/g)].map(([, line]) => line).join(' ');
    expect(note).toContain(String.raw`$\pm$ their 95\% intervals. $\dagger$ Overloaded`);
    expect(source).toMatch(/^[\n -~]*$/);
  });

  test('goes on below with the columns that a page has no room for, and loses none', () => {
    const table = TABLES.summary(...compared(both));
    const source = toLatex(table);
    expect(/^\\begin\{tabular\}\{(\w+)\}/m.exec(source)[1].length).toBeLessThan(6);
    expect(source.match(/^\\begin\{tabular\}/gm)).toHaveLength(1);
    expect(table.columns.length).toBeGreaterThan(6);
    for (const { cells } of table.columns) expect(source).toContain(inLatex(cells[1].text));
  });

  test('keeps what TeX would join, curl or end', () => {
    expect(inLatex('--set "a"\n\nb x²')).toBe(String.raw`-{}-set \texttt{"}a\texttt{"} b x$^2$`);
  });

  test('warns of what pdflatex cannot set', () => {
    expect(latexWarnings(inLatex('Überlast, Łódź, cafe\u0301, λ'))).toEqual([]);
    expect(latexWarnings(inLatex('负 ж þ ą'))).toEqual([expect.stringContaining('cannot set 负 ж þ ą.')]);
  });
});

test.each([
  [{ kind: 'table', table: 'summary' }, '\ufeffRun'],
  [{ kind: 'data', data: 'summary' }, 'run,'],
  [{ kind: 'data', data: 'series' }, 'run,'],
])('only a table has a byte-order mark: %j', async (request, start) => {
  const [groups, view] = compared(steady.slice(0, 1));
  const { stream } = exportGroups(groups, { ...request, view, format: 'csv' });
  expect((await buffer(stream)).toString().slice(0, 4)).toBe(start);
});

test('an export warns of a run that a correction touches', () => {
  const [run] = steady;
  const [groups, view] = compared([{ ...run, summary: { ...run.summary, outdated: 'It has changed.' } }]);
  const { warnings } = exportGroups(groups, { kind: 'data', data: 'summary', view, format: 'csv' });
  expect(warnings).toEqual(['ρ ≥ 0.5 → μ: It has changed.']);
});

test('the summary has the worst window only where a run has one', () => {
  const hasWorst = (runs) => TABLES.summary(...compared(runs)).columns.some(({ title }) => /worst window/.test(title));
  expect([steady, finishedRuns({ ...queue(0.5, 1), window: '1s' })].map(hasWorst)).toEqual([false, true]);
});
