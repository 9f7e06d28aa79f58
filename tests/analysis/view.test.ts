import { describe, expect, test } from 'vitest';
import { comparison, renumbered } from '../../src/analysis/comparison';
import { buildFigure } from '../../src/analysis/figures/charts';
import { withEdits } from '../../src/analysis/figures/edits';
import { present } from '../../src/analysis/figures/presentation';
import { readoutAt } from '../../src/analysis/figures/readout';
import { estimate } from '../../src/analysis/statistics/intervals';
import { figureRows } from '../../src/analysis/tables/csv-rows';
import { checkChoices } from '../../src/analysis/unmet';
import { showing } from '../../src/analysis/view';
import { finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';

function shown(chart, runs, choices = {}, only?) {
  const { groups, view } = showing(runs, comparison.parse(choices));
  return present(buildFigure(chart, groups, view), view, chart, only);
}

/** The figures after edits in the dialog of one. */
function edited(chart, runs, edits, choices = {}) {
  return withEdits(showing(runs, comparison.parse(choices)).view, chart, edits);
}

const base = { duration: '300ms', drain: true, nodes: [{ name: 'n', count: 4 }] };
const workload = { load: 0.5, cpu: exponential('100us') };
const plain = finishedRuns({ ...base, workload }, 2, 'plain');
const sweep = finishedRuns({
  ...base,
  workload,
  sweep: { 'dispatcher.policy': ['random', 'shortest-queue'], 'workload.load': [0.3, 0.85] },
});
const policy = (name) => ({ 'dispatcher.policy': name });

describe('a view', () => {
  test('keeps the choices that the runs offer, and no others', () => {
    const choices = {
      where: { 'workload.load': '0.3' },
      scope: 'node',
      node: 'n-1',
      focus: '1.2',
      baseline: '1.0',
      sideBySide: true,
      window: [0.1, 0.2],
    };
    expect(showing(sweep, comparison.parse(choices)).view).toMatchObject(choices);

    const others = finishedRuns(
      { duration: '50ms', nodes: [{ count: 2 }], workload, sweep: { 'workload.load': [0.6] } },
      3,
    );
    const chosen = comparison.parse({
      ...choices,
      tab: 'search',
      theory: true,
      signals: ['cpuQueue', 'gone'],
      metric: 'worstP99',
      part: { kind: 'service', name: 'web' },
    });
    const resolved = showing(others, chosen);
    expect(resolved.view).toMatchObject({
      scope: 'cluster',
      focus: '3.0',
      baseline: null,
      sideBySide: false,
      window: null,
      tab: 'time',
      theory: false,
      signals: ['cpuQueue'],
      metric: 'p99',
      part: null,
    });
    expect([resolved.view.where, resolved.groups.length]).toEqual([{}, 1]);
    expect(showing(others, resolved.view).view).toEqual(resolved.view);
  });

  test('is refused by an export where a choice that would change its meaning cannot be met', () => {
    const check = (choices, chart = 'latency') => {
      const chosen = comparison.parse(choices);
      return checkChoices(chosen, showing(sweep, chosen), { chart });
    };
    expect(() => check({ where: { 'workload.load': '0.4' } })).toThrow('No chosen run has workload.load=0.4');
    expect(() => check({ scope: 'node', node: 'n-9' })).toThrow('a node named n-9');
    expect(() => check({ part: { kind: 'service', name: 'web' } })).toThrow('the service web');
    expect(() => check({ metric: 'worstP99' }, 'sweep')).toThrow('Set `window`');
    expect(check({ theory: true })).toEqual([expect.stringContaining('No formula')]);
  });

  test('offers no parameter in which only two models differ', () => {
    const executors = { model: 'executors', duration: '5s', clients: [{ gap: '1s', work: '1s' }], executors: [{}] };
    const runs = [...plain, ...finishedRuns(executors, 3)];
    expect(showing(runs, comparison.parse({})).offer.factors).toEqual([]);
    expect(() => shown('sweep', runs)).toThrow('different models');
  });
});

describe('edits', () => {
  test('keep the unit that a title names, whatever the filter', () => {
    const figures = edited('sweep', sweep, { y: { label: 'Tail latency (µs)' } });
    for (const name of ['random', 'shortest-queue']) {
      const { y, lines } = shown('sweep', sweep, { figures, where: policy(name) });
      const own = sweep.filter(({ point }) => point.params['dispatcher.policy'] === name);
      expect([y.unit, lines[0].y]).toEqual([
        'µs',
        own.map(({ summary }) => expect.closeTo(summary.latency.p99 * 1e6, 6)),
      ]);
    }
    expect(shown('sweep', sweep, { where: policy('random') }).y.unit).toBe('ms');
  });

  test.each([
    ['Latency [us]', 'µs'],
    ['Latency in seconds', 's'],
    ['Latency (ns, log scale)', 'ns'],
    ['Latency of 1 s tasks (p99)', 'ms'],
  ])('the title "%s" is drawn in %s, with its range', (label, unit) => {
    const figures = edited('sweep', sweep, { y: { label, max: 20, unit: 'ms' } });
    const max = { ns: 2e7, µs: 2e4, ms: 20, s: 0.02 }[unit];
    expect(shown('sweep', sweep, { figures }).y).toMatchObject({ unit, max });
  });

  test('belong to the metric and the parameter that they describe', () => {
    const figures = edited('sweep', sweep, { title: 'Tails', x: { label: 'Busy' }, y: { label: 'Tail', max: 9 } });
    const titles = (choices) => {
      const { title, x, y } = shown('sweep', sweep, { figures, ...choices });
      return [title, x.title, y.title, y.max];
    };
    expect(titles({})).toEqual(['Tails', 'Busy', 'Tail', 9]);
    expect(titles({ metric: 'cpuUtilization' })).toEqual([
      'CPU utilization against load',
      'Busy',
      undefined,
      undefined,
    ]);
    expect(titles({ x: 'dispatcher.policy' })).toEqual(['p99 latency against dispatcher policy', undefined, 'Tail', 9]);
  });

  test('stay with their line under a filter, beside another experiment, and in another workspace', () => {
    const { key } = shown('sweep', sweep).lines[1];
    const styles = { sweep: { series: { [key]: { name: 'JSQ', color: '#123456' } } } };
    const renamed = (runs, view) => shown('sweep', runs, view).lines.filter(({ color }) => color);
    const expected = [{ name: 'JSQ', y: shown('sweep', sweep).lines[1].y }];
    expect(renamed(sweep, { styles, where: policy('shortest-queue') })).toMatchObject([{ name: 'JSQ' }]);
    expect(renamed(sweep, { styles, where: policy('random') })).toEqual([]);
    const other = finishedRuns({ ...base, seed: 7, workload }, 5);
    expect(renamed([...other, ...sweep], { styles })).toMatchObject([{ name: 'JSQ' }]);
    const moved = sweep.map((run) => ({ ...run, point: { ...run.point, experiment: 9 } }));
    expect(renamed(moved, renumbered(comparison.parse({ styles }), new Map([[1, 9]])))).toMatchObject(expected);
  });

  test('cannot rename away the tasks that a line leaves out', () => {
    const lossy = finishedRuns({ ...base, nodes: [{ queueLimit: 0 }], workload: { gap: '1ms', cpu: '1.5ms' } });
    for (const name of ['Mine', 'Mine (13% not done)']) {
      const styles = { cdf: { series: { '1.0': { name } } } };
      expect(shown('cdf', lossy, { styles }).lines[0].name).toBe('Mine (50% not done)');
    }
  });

  test('a range that ends before it starts is refused, and a CSV keeps to one that is not', () => {
    const ranged = (min, max) => shown('cpuQueue', plain, { figures: edited('cpuQueue', plain, { x: { min, max } }) });
    expect(ranged(40, 10).x).toMatchObject({ min: 0, problem: 'The range must end above its start.' });
    const times = [...figureRows(ranged(10, 40))].slice(1).map((row) => row[1]);
    expect([Math.min(...times), Math.max(...times)]).toEqual([10.5, 39.5]);
  });
});

describe('figures', () => {
  test('count the points that a range hides, and name a filter in their CSV', () => {
    const figures = edited('sweep', sweep, { y: { min: 1e6, unit: 'ms' } });
    expect(shown('sweep', sweep, { figures }).note).toContain('Outside the range that was set: 4 of 4 points.');
    const [header, row] = figureRows(shown('sweep', sweep, { where: policy('random') }));
    expect([header.at(-1), row.at(-1)]).toEqual(['Dispatcher policy', 'random']);
  });

  test('under a filter keep the names and colours of their lines', () => {
    const lines = (chart) => shown(chart, sweep, { where: policy('shortest-queue') }).lines;
    expect(lines('sweep')).toMatchObject([{ name: 'shortest-queue', slot: 1 }]);
    expect(lines('cpuQueue')).toMatchObject([
      { name: 'shortest-queue, load 0.3', slot: 1 },
      { name: 'shortest-queue, load 0.85', slot: 1 },
    ]);
  });

  test('give two nodes of one run different keys', () => {
    const { lines } = shown('cpuQueue', [...plain, ...finishedRuns({ ...base, workload }, 3)], { scope: 'nodes' });
    expect(new Set(lines.map(({ slot, marker }) => `${slot} ${marker}`)).size).toBe(8);
  });

  test('name the line that is closest to the pointer', () => {
    const figure = shown('sweep', sweep);
    expect(figure.lines.length).toBeGreaterThan(1);
    for (const line of figure.lines) expect(readoutAt(figure, 0.84, line.y[1]).nearest).toBe(line);
  });

  test('draw a short and a long run in the same buckets', () => {
    const lasting = (duration, number) =>
      finishedRuns({ duration, nodes: [{}], workload: { load: 0.8, cpu: '9ms' } }, number);
    const { lines, note } = shown('cpuQueue', [...lasting('500ms', 1), ...lasting('50s', 2)]);
    expect(lines[0].x.slice(0, 3)).toEqual(lines[1].x.slice(0, 3));
    // The same seed makes the same queue.
    expect(lines[0].y.slice(0, 3)).toEqual(lines[1].y.slice(0, 3).map((y) => expect.closeTo(y, 4)));
    expect(note).toContain('buckets of 128 ms');
  });

  test('fold replications into the interval that all of them at once would give', () => {
    const runs = finishedRuns({ ...base, replications: 5, workload });
    const [line] = shown('cpuQueue', runs).lines;
    const { mean, margin } = estimate(
      shown('cpuQueue', runs, { groupReplications: false }).lines.map(({ y }) => y[40]),
    );
    expect([line.y[40], line.high[40]]).toEqual([expect.closeTo(mean, 9), expect.closeTo(mean + margin, 9)]);
  });

  test('name the runs that lack a signal or a node', () => {
    const [run] = finishedRuns({ ...base, nodes: [{ name: 'big' }], workload }, 3, 'older');
    const { series } = run.details();
    const signals = series.signals.filter(({ id }) => id !== 'cpuUtilization');
    const runs = [...plain, { ...run, details: () => ({ ...run.details(), series: { ...series, signals } }) }];
    expect(shown('cpuUtilization', runs).note).toContain('not recorded in “older”');
    expect(shown('cpuQueue', runs, { scope: 'node', node: 'big' }).note).toContain('no node named big in “plain”');
  });

  test.each(['sweep', 'cdf', 'latency'])('%s lists each value of a formula once', (chart) => {
    const queue = { ...base, nodes: [{}], replications: 2, workload, sweep: { 'workload.load': [0.2, 0.5, 0.8] } };
    const runs = finishedRuns(queue);
    const rows = [...figureRows(shown(chart, runs, { theory: true }))].filter(([name]) => name.includes('formula'));
    expect(rows.length).toBeGreaterThan(5);
    expect(new Set(rows.map(([name, x]) => `${name} ${x}`)).size).toBe(rows.length);
    expect(shown('completed', runs, { theory: true }).warnings).toEqual([
      expect.stringContaining('No queueing formula'),
    ]);
  });
});
