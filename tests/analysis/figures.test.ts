import { describe, expect, test } from 'vitest';
import { ticksOf } from '../../src/analysis/drawing/axes';
import { buildFigure } from '../../src/analysis/figures/charts';
import { present } from '../../src/analysis/figures/presentation';
import { reportOn } from '../../src/analysis/report';
import { toLatex, toMarkdown } from '../../src/analysis/tables/markup';
import { rowsOf } from '../../src/analysis/tables/table';
import { TABLES } from '../../src/analysis/tables/tables';
import { compared, finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';

const figureOf = (chart, runs, choices?) => buildFigure(chart, ...compared(runs, choices));
const steady = {
  duration: '1024ms',
  drain: true,
  nodes: [{ name: 'a' }, { name: 'b', speed: 2 }],
  workload: { gap: '1ms', cpu: '1ms' },
};
const sweep = finishedRuns({
  duration: '3s',
  drain: true,
  replications: 3,
  nodes: [{ count: 4 }],
  workload: { cpu: exponential('1ms') },
  sweep: { 'dispatcher.policy': ['random', 'round-robin'], 'workload.load': [0.8, 0.4] },
});

describe('a sweep chart', () => {
  test('puts the number on the axis, with a line and intervals for each name', () => {
    const { x, y, lines, note } = figureOf('sweep', sweep, { metric: 'mean' });
    expect([x.label, y.label, y.unit]).toEqual(['Load', 'Mean latency', 'ms']);
    expect(lines.map(({ name, x: loads }) => [name, loads])).toEqual([
      ['random', [0.4, 0.8]],
      ['round-robin', [0.4, 0.8]],
    ]);
    const means = sweep.slice(0, 3).map(({ summary }) => summary.latency.mean * 1000);
    expect(lines[0].y[1]).toBeCloseTo((means[0] + means[1] + means[2]) / 3, 9);
    expect(lines[0].high[1] - lines[0].y[1]).toBeCloseTo(lines[0].y[1] - lines[0].low[1], 9);
    expect(note).toContain('95% intervals over 3 replications');
  });

  test('joins separately queued runs that differ only on the axis', () => {
    const runs = ['500us', '1ms'].flatMap((cpu, index) =>
      finishedRuns({ ...steady, workload: { gap: '1ms', cpu } }, index + 1),
    );
    expect(figureOf('sweep', runs, { metric: 'max' }).lines).toMatchObject([{ x: [0.5, 1], y: [0.5, 1] }]);
  });

  test('has a heat map with a cell for each point', () => {
    const { x, y, cells } = figureOf('sweep-map', sweep);
    expect([x.categories, y.categories, cells.length]).toEqual([['0.4', '0.8'], ['random', 'round-robin'], 4]);
  });

  test('draws the formula between the measured points', () => {
    const runs = finishedRuns({
      duration: '1s',
      nodes: [{}],
      workload: { cpu: exponential('1ms') },
      sweep: { 'workload.load': [0.2, 0.8] },
    });
    const theory = figureOf('sweep', runs, { metric: 'mean', theory: true }).lines[1];
    expect(theory.x.length).toBeGreaterThan(50);
    theory.x.forEach((load, index) => expect(theory.y[index]).toBeCloseTo(1 / (1 - load), 6));
  });
});

describe('time charts', () => {
  const runs = finishedRuns(steady);

  test('show the cluster, each node, or one node', () => {
    const middle = (choices) =>
      figureOf('cpuUtilization', runs, { smoothing: 16, ...choices }).lines.map(({ name, y }) => [
        name,
        Math.round(y[10] * 10) / 10,
      ]);
    expect(middle({})).toEqual([['test', 37.5]]);
    expect(middle({ scope: 'nodes' })).toEqual([
      ['a', 50],
      ['b', 25],
    ]);
    expect(middle({ scope: 'node', node: 'b' })).toEqual([['test', 25]]);
  });

  test('draw a band in place of many lines', () => {
    const { lines, note } = figureOf(
      'cpuQueue',
      finishedRuns({
        ...steady,
        nodes: [
          { name: 'big', count: 300 },
          { name: 'small', count: 5 },
        ],
      }),
      {
        scope: 'nodes',
      },
    );
    expect(lines.map(({ name }) => name)).toEqual(['big', 'small']);
    expect(note).toContain('least to most among nodes');
  });

  test('side by side, panels share their scale; zoom and edits apply', () => {
    const both = [...runs, ...finishedRuns({ ...steady, seed: 2 }, 2)];
    const styles = { latency: { title: 'Mine', series: { '2.0': { name: 'Second', color: '#123456' } } } };
    const [groups, view] = compared(both, { window: [0.1, 0.2], styles });
    const panel = present(buildFigure('latency', groups, view), view, 'latency', '2.0');
    expect(panel).toMatchObject({
      title: 'test #2: Mine',
      x: { min: 0.1, max: 0.2 },
      lines: [{ name: 'Second', color: '#123456' }],
    });
    expect(panel.spanned.map(({ name }) => name)).toEqual(['test #1', 'Second']);
    expect(panel.lines[0].x.length).toBeLessThan(60);
  });

  test('say so when latency leaves out many tasks', () => {
    const lossy = finishedRuns({ ...steady, nodes: [{ queueLimit: 0 }], workload: { gap: '1ms', cpu: '1.5ms' } });
    for (const chart of ['latency', 'cdf', 'tail']) {
      expect(figureOf(chart, lossy)).toMatchObject({
        lines: [{ name: 'test (50% not done)' }],
        note: expect.stringContaining('50.0%'),
      });
    }
  });
});

test('the matrix of moves has the sender in the row', () => {
  const runs = finishedRuns({
    ...steady,
    nodes: [
      { name: 'a', speed: 0.25 },
      { name: 'b', speed: 4 },
    ],
    balancer: { stealing: 'random' },
  });
  const { cells, y } = figureOf('stolen', runs);
  expect(cells.map(({ row, value }) => [y.categories[row], value])).toEqual([
    ['a', runs[0].summary.counters.stolen],
    ['b', 0],
  ]);
});

test('a CDF jumps at a latency that many tasks share', () => {
  const [{ x, y }] = figureOf('cdf', finishedRuns(steady)).lines;
  expect(x.map((ms) => Number(ms.toFixed(1)))).toEqual([0.5, 0.5, 1, 1]);
  expect(y.map(Math.round)).toEqual([0, 50, 50, 100]);
});

test('ticks are round, and cover the data', () => {
  expect(ticksOf({}, [0, 47], 5)).toMatchObject({ min: 0, max: 50, values: [0, 10, 20, 30, 40, 50] });
  expect(ticksOf({ log: true }, [350, 1100], 5)).toMatchObject({ min: 200, max: 2000, values: [200, 500, 1000, 2000] });
  expect(ticksOf({}, [0, 0], 5).max).toBeGreaterThan(0);
  expect(ticksOf({}, [-3, 8], 5).min).toBeLessThanOrEqual(-3);
});

describe('sequence diagrams', () => {
  test('follow a task through the cluster', () => {
    const runs = finishedRuns({
      duration: '3ms',
      drain: true,
      nodes: [{}],
      dispatcher: { network: { latency: '1ms' } },
      workload: { gap: '1ms', cpu: '2ms' },
    });
    const { title, actors, steps, bars } = figureOf('sequence', runs);
    expect(title).toContain('Task 2, the slowest (4.00 ms)');
    expect(actors).toEqual(['dispatcher', 'node']);
    expect(steps.map(({ time, text }) => `${time} ${text}`)).toEqual([
      '2 arrives',
      '2 dispatch · 1.00 ms',
      '3 waiting',
      '4 running',
      '6 leaves',
      '6 completed',
    ]);
    expect(bars.map(({ state, firstStep, lastStep }) => [state, firstStep, lastStep])).toEqual([
      ['waiting', 2, 3],
      ['running', 3, 4],
    ]);
  });

  const crashing = finishedRuns({
    model: 'executors',
    duration: '60s',
    drain: true,
    network: { latency: '10ms', storageLatency: '10ms' },
    clients: [{ gap: '5s', work: '1s' }],
    executors: [{ count: 2, crash: { duringJob: 0.4, downtime: '20s' } }],
  });

  test('show the crash and reboot that delayed a job', () => {
    const { steps, bars } = figureOf('sequence', crashing);
    expect(bars.map(({ state }) => state)).toEqual(expect.arrayContaining(['running', 'failure', 'reboot']));
    expect(steps.map(({ text }) => text)).toEqual(expect.arrayContaining(['crash', 'reboot', 'completed']));
  });

  test('fold status polls that repeat', () => {
    const runs = finishedRuns({
      model: 'executors',
      duration: '2s',
      drain: true,
      clients: [{ gap: '1.5s', work: '10s' }],
      executors: [{}],
    });
    // Ten polls and their answers fall within the job, and two of each are drawn.
    expect(figureOf('sequence', runs).steps.map(({ text }) => text)).toContain('… 16 more like these');
  });

  test('a window shows an outage that began before it', () => {
    const { from, to } = crashing[0].details().series.episodes[0];
    const { steps } = figureOf('sequence', crashing, { follow: { from: from + 1, to: to + 1 } });
    expect(steps.map(({ text }) => text)).toEqual(expect.arrayContaining(['still in failure', 'reboot']));
    expect(steps.every(({ time }) => time >= from + 1 && time <= to + 1)).toBe(true);
  });

  test('both models overlay, with crashes marked and a lane for each executor', () => {
    const { lines, marks } = figureOf('cpuQueue', [...crashing, ...finishedRuns(steady, 2, 'rack')]);
    expect([lines.length, marks.length]).toEqual([2, crashing[0].summary.counters.crashes]);
    expect(figureOf('modes', crashing)).toMatchObject({
      y: { categories: ['executor-0', 'executor-1'] },
      states: ['normal', 'failure', 'reboot'],
    });
  });
});

describe('tables', () => {
  const textsOf = (table) => rowsOf(table).map((cells) => cells.map(({ text }) => text));

  test('a baseline by value sets each point against its twin', () => {
    const table = TABLES.differences(...compared(sweep, { baseline: 'dispatcher.policy=random' }));
    expect(textsOf(table).map((row) => row.slice(0, 2))).toEqual([
      ['round-robin, load 0.8', 'random, load 0.8'],
      ['round-robin, load 0.4', 'random, load 0.4'],
    ]);
    expect(table.columns[2].cells[1].remark).toMatch(/% lower$/);
  });

  test('only the parameters that differ are listed', () => {
    const runs = [
      ...finishedRuns(steady, 1, 'one'),
      ...finishedRuns({ ...steady, duration: '1.024s', seed: 2 }, 2, 'two'),
    ];
    expect(textsOf(TABLES.parameters(...compared(runs)))).toEqual([
      ['one', '1'],
      ['two', '2'],
    ]);
  });

  test('each node has its minimum, mean and maximum', () => {
    expect(textsOf(TABLES.nodes(...compared(finishedRuns(steady))))[1].slice(0, 5)).toEqual([
      'b',
      '511',
      '0',
      '25.0',
      '100',
    ]);
  });

  test('a filter keeps its other choices on offer', () => {
    const { wholeGroups, filters } = reportOn(sweep, compared([], { where: { 'workload.load': '0.4' } })[1]);
    expect(wholeGroups.map(({ name, slot }) => [name, slot])).toEqual([
      ['random, load 0.4', 0],
      ['round-robin, load 0.4', 1],
    ]);
    expect(filters[1]).toEqual({ path: 'workload.load', values: ['0.8', '0.4'] });
  });

  test('a sweep opens against its parameter, unless it is about a fault', () => {
    const faulty = finishedRuns({
      ...steady,
      faults: [{ type: 'crash', node: 'a', at: '100ms', for: '100ms' }],
      sweep: { seed: [1, 2] },
    });
    expect([sweep, faulty].map((runs) => reportOn(runs, compared([])[1]).suggestedTab)).toEqual(['sweep', 'time']);
  });

  test('names stay text in Markdown and LaTeX', () => {
    const table = TABLES.summary(...compared(finishedRuns(steady, 1, '[a]|<b> 5% \\input{x}_$')));
    expect(toMarkdown(table)).toContain('| \\[a\\]\\|\\<b\\> 5% \\\\input{x}\\_\\$ |');
    expect(toLatex(table)).toContain(
      '{[}a]\\textbar{}\\textless{}b\\textgreater{} 5\\% \\textbackslash{}input\\{x\\}\\_\\$ &',
    );
  });
});
