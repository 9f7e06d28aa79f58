import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCsv, readPdf, readPngSize } from '../support/files';
import { commandLine, QUICK } from '../support/workbench';

const INI = `[General]
sim-time-limit = 20s
**.C = 1
**.E = 2
**.client[*].sendingTime = 1s
**.client[*].jobComplexity = \${0.5s, 1s}
[Config Once]
[Config Twice]
repeat = 2
`;

test('run prints the documented JSON, applies --set, and with --no-save makes no workspace', () => {
  const { rackbench, write, folder } = commandLine();
  const { stdout, status } = rackbench(
    'run',
    write('s.yaml', QUICK),
    '--json',
    '--no-save',
    '--set',
    'nodes.b.speed=2',
    '--set',
    'workload.cpu=1ms',
  );
  const { version, runs } = JSON.parse(stdout);
  expect([status, version, readdirSync(folder)]).toEqual([0, 1, ['s.yaml']]);
  expect(runs).toMatchObject([
    {
      params: {},
      replication: 0,
      fingerprint: expect.stringMatching(/^[0-9a-f]{16}$/),
      wallSeconds: expect.any(Number),
      counters: { forwarded: 0, stolen: 0, retries: 0, duplicates: 0, crashes: 0, messages: 0 },
      nodes: [
        { name: 'a', latency: { min: 0.001 }, cpuUtilizationRange: [0, 1] },
        { name: 'b', latency: { min: 0.0005 }, ioQueue: { final: 0 } },
      ],
    },
  ]);
});

test('bad input exits with 2 and says why', () => {
  const { rackbench, write, folder } = commandLine();
  write('s.yaml', QUICK);
  for (const [args, message] of [
    [['run', 'missing.yaml'], 'missing.yaml:1:1: there is no such file'],
    [['run', '.'], 'folder'],
    [['run', write('big.yaml', '#'.repeat(2e6))], 'limit of 1 MB'],
    [['run', write('utf16.yaml', Buffer.from(`\ufeff${QUICK}`, 'utf16le'))], 'UTF-8'],
    [['run', 's.yaml', '--jobs', '0'], 'whole number'],
    [['run', 's.yaml', '--set', 'seed'], 'PATH=VALUE'],
    [
      ['validate', 's.yaml', write('bad.yaml', `${QUICK}sead: 1`)],
      'bad.yaml:4:1: unknown key `sead`; did you mean `seed`?',
    ],
    [['list', '--workspace', 'typo.rackbench'], 'no workspace'],
    [['export', '9'], 'No finished run'],
  ]) {
    expect(rackbench(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(existsSync(join(folder, 'typo.rackbench'))).toBe(false);
});

test('a run that outgrows a limit fails with 1, and names the cause', () => {
  const { rackbench, write } = commandLine();
  const overloaded = write('s.yaml', 'duration: 1h\nnodes: [{}]\nworkload: { gap: 100us, cpu: 1d }');
  expect(rackbench('run', overloaded, '--no-save')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The cluster is overloaded'),
  });
});

test('an omnetpp.ini runs and converts to the same sweep', () => {
  const { rackbench, write } = commandLine();
  write('omnetpp.ini', INI);
  expect(rackbench('run', 'omnetpp.ini')).toMatchObject({ status: 2, stderr: expect.stringMatching(/Once.*Twice/) });
  expect(rackbench('convert', 'omnetpp.ini', '--config', 'Twice', '-o', 's.yaml').status).toBe(0);
  const prints = (...args) =>
    JSON.parse(rackbench('run', ...args, '--json', '--no-save').stdout).runs.map(({ fingerprint }) => fingerprint);
  const direct = prints('omnetpp.ini', '--config', 'Twice');
  expect(direct).toHaveLength(4);
  expect(prints('s.yaml')).toEqual(direct);
});

test('saved runs are listed and exported, and their names stay text', async () => {
  const { rackbench, write, folder } = commandLine();
  const [formula, markup] = ['=1+1', '<img src=x>'];
  const [{ nodes }] = JSON.parse(
    rackbench('run', write('a.yaml', `name: "${formula}"\n${QUICK}`), '--json').stdout,
  ).runs;
  rackbench('run', write('b.yaml', `name: "${markup}"\nseed: 5\n${QUICK.replace('0.5', '0.7')}`));
  expect(JSON.parse(rackbench('list', '--json').stdout).experiments).toMatchObject([
    { number: 1, name: formula },
    { number: 2, name: markup, done: 1 },
  ]);
  const exported = (name, ...flags) => {
    expect(rackbench('export', '1', markup, '-o', name, ...flags)).toMatchObject({ status: 0, stderr: '' });
    return join(folder, name);
  };

  const summary = readCsv(exported('summary.csv'));
  expect(summary.find(({ node, metric }) => node === 'b' && metric === 'latency.mean')).toMatchObject({
    run: '1.0.0',
    name: `'${formula}`,
    'workload.load': '0.5',
    seed: '1',
    value: String(nodes[1].latency.mean),
    unit: 's',
  });
  const series = readCsv(exported('series.csv', '--data', 'series')).filter(
    ({ run, node, signal }) => run === '1.0.0' && node === 'a' && signal === 'latency',
  );
  expect(series).toHaveLength(500);
  expect(series.reduce((total, { count }) => total + Number(count), 0)).toBe(nodes[0].completed);
  expect(series.find(({ count }) => count === '0').mean).toBe('');

  const svg = readFileSync(exported('figure.svg', '--chart', 'queue'), 'utf8');
  for (const text of ['width="504pt"', '>=1+1<', '>&lt;img src=x&gt;<', '>Time (s)<', '>CPU queue (tasks)<'])
    expect(svg).toContain(text);
  expect(readPngSize(exported('figure.png', '--size', 'slide', '--dpi', '144'))).toEqual([1920, 1080]);
  const pdf = await readPdf(exported('figure.pdf', '--size', 'column', '--chart', 'tail'));
  expect(pdf).toMatchObject({
    size: [240, 190],
    hasOnlyEmbeddedFonts: true,
    hasImage: false,
    text: expect.stringContaining(markup),
  });
  expect(rackbench('export', '1', '2', '--table', 'differences', '--baseline', '1', '--format', 'md').stdout).toContain(
    'noise unknown',
  );
  expect(rackbench('export', '1', '--title', '负载', '-o', 'glyphs.pdf').stderr).toContain('no glyph for 负 载');
  expect(rackbench('export', '1', '2', '--chart', 'sweep', '--x', 'workload.lod').stderr).toContain(
    'did you mean `workload.load`',
  );
});
