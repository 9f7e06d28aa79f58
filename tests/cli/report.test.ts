import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { markdownOf } from '../../src/analysis/document/markdown';
import { shop } from '../support/shop';
import { commandLine, openWorkbench, QUICK } from '../support/workbench';

const HOSTILE = '</title><script>alert("1")</script>';
const SWEEP = `name: '${HOSTILE}'\n${QUICK}replications: 2\nsweep: { workload.load: [0.5, 1.4] }\n`;

function reported() {
  const line = commandLine();
  line.rackbench('run', line.write('s.yaml', SWEEP), '--set', 'seed=7');
  const report = (name, ...flags) => {
    expect(line.rackbench('export', '1', '--baseline', '1', '-o', name, ...flags)).toMatchObject({
      status: 0,
      stderr: '',
    });
    return readFileSync(join(line.folder, name), 'utf8');
  };
  return { ...line, report };
}

test("an HTML report stands alone, and users' text stays text", () => {
  const html = reported().report('r.html', '--title', HOSTILE, '--note', `Use <b>half</b>.`);
  expect(html).not.toMatch(/<script|<b>|\b(src|href)=/);
  expect(html).toContain('<h1>&#60;/title&#62;&#60;script&#62;');
  expect(html.match(/<svg/g)).toHaveLength(2);
  for (const text of [
    'Difference from the baseline',
    'load 1.4: The backlog keeps growing',
    'workload.load',
    'seed: 7',
  ])
    expect(html).toContain(text);
});

test('Markdown has its figures beside it, and its own commands give its numbers again', () => {
  const { report, folder, bin } = reported();
  const markdown = report('my (1).md');
  expect(readdirSync(join(folder, 'my (1).figures'))).toEqual(['sweep.svg', 'tail.svg']);
  expect(markdown).toContain('](<my%20(1).figures/sweep.svg>)');

  const again = commandLine();
  const [, file, scenario] = /### (\S+\.yaml)\n\n```yaml\n(.*?)```/s.exec(markdown);
  again.write(file, scenario);
  for (const command of /```sh\n(.*?)\n```/s.exec(markdown)[1].replace('again.html', 'again.md').split('\n'))
    execFileSync(process.execPath, [bin, ...command.split(' ').slice(1)], { cwd: again.folder, stdio: 'ignore' });
  const tablesOf = (text) => text.match(/^\|.*/gm);
  expect(tablesOf(readFileSync(join(again.folder, 'again.md'), 'utf8'))).toEqual(tablesOf(markdown));
});

test('a report has the figures that were edited under other scopes, metrics and nodes', async () => {
  const { workbench, submit, until } = await openWorkbench();
  workbench.queue.start();
  await until(await submit(JSON.stringify(shop('random', { sweep: { traffic: [0.5, 1] } }))), ({ done }) => done === 4);
  const edits = [
    ['latency', { part: { kind: 'service', name: 'app' }, scope: 'cluster' }, 'Of app'],
    ['latency', { part: { kind: 'service', name: 'db' }, scope: 'cluster' }, 'Of db'],
    ['cpuQueue', { part: null, scope: 'node', node: 'app-1' }, 'Of one node'],
    ['sweep', { part: null, metric: 'mean' }, 'Of the mean'],
    ['latency', { part: { kind: 'service', name: 'gone' } }, 'Of nothing'],
  ];
  const view = { picks: ['1'], figures: edits.map(([chart, of, title]) => ({ chart, of, title })) };
  const { base64, warnings } = await workbench.call('export.render', { view, kind: 'report', format: 'md' });
  expect(atob(base64).match(/(?<=!\[)Of [^\]]*/g)).toEqual(['Of app', 'Of db', 'Of one node', 'Of the mean']);
  expect(warnings).toEqual([expect.stringContaining('A figure of the chart latency is left out')]);
});

test('a report has the edited figures of a saved comparison, and replays those of time spent', async () => {
  const { rackbench, write, env } = commandLine();
  rackbench(
    'run',
    write(
      's.yaml',
      'model: services\nduration: 1s\nclients: [{ rate: 100/s, call: s }]\nservices: [{ name: s, steps: [{ cpu: 1ms }] }]',
    ),
  );
  const { workbench } = await openWorkbench(env.RACKBENCH_WORKSPACE);
  await workbench.call('comparisons.save', {
    name: 'Why',
    view: { picks: ['1'], tab: 'breakdown', styles: { cdf: { title: 'My CDF' } } },
  });
  const { stdout, stderr } = rackbench('export', '--comparison', 'Why', '--format', 'html');
  expect(stderr).toBe('');
  expect(stdout).toContain('<h1>Why</h1>');
  expect(stdout.match(/(?<=<figure role="img" aria-label=")[^"]*/g)).toEqual(
    expect.arrayContaining([expect.stringMatching(/time/i), 'My CDF']),
  );
});

test("users' text cannot become Markdown", () => {
  const blocks = [
    { kind: 'paragraph', text: '# a\n- b\n\n    1. ![c](d) <i>' },
    { kind: 'code', language: 'yaml', text: '```\n# e' },
  ];
  expect(markdownOf({ title: 'x\ny #', blocks }, String)).toBe(
    '# x y \\#\n\n\\# a\\\n\\- b\n\n1\\. !\\[c\\](d) \\<i\\>\n\n````yaml\n```\n# e\n````\n',
  );
});

test('an export is about the first token only where what it shows has tokens', () => {
  const { rackbench, write } = commandLine();
  const clients = [
    { name: 'chat', users: 2, call: 'llm', tokens: { prompt: 100, output: 10 } },
    { name: 'pages', users: 1, call: 'web' },
  ];
  const services = [
    { name: 'llm', batching: { step: '10ms' } },
    { name: 'web', steps: [{ cpu: '5ms' }] },
  ];
  const scenario = { model: 'services', duration: '1s', clients, services, sweep: { 'services.llm.speed': [1, 2] } };
  rackbench('run', write('s.json', JSON.stringify(scenario)));
  for (const [flags, heading] of [
    [[], 'p99 first-token time'],
    [['--client', 'chat'], 'p99 first-token time'],
    [['--client', 'pages'], 'p99 latency'],
    [['--service', 'web'], 'p99 latency'],
  ])
    for (const what of ['--chart=sweep', '--table=summary'])
      expect(rackbench('export', '1', what, '--format', 'csv', ...flags).stdout).toContain(heading);
});
