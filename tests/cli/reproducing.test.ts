// Every example's report has commands that run, and give its numbers again.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { parseDocument } from 'yaml';
import { SUGGESTED } from '../../src/analysis/comparison';
import { startChildProcess } from '../../src/cli/host';
import { listExamples } from '../../src/workbench/examples';
import { PATHS } from '../../src/workbench/paths';
import { Workbench } from '../../src/workbench/workbench';
import { planOf } from '../support/examples';
import { commandLine, scratchFolder } from '../support/workbench';

const { folder: home, remove } = scratchFolder();
const [original, other] = await Promise.all(
  ['original', 'other'].map((name) =>
    Workbench.open({ workspace: join(home, `${name}.rackbench`), workers: 1, startProcess: startChildProcess }),
  ),
);
original.queue.start();
other.queue.start();
afterAll(() => Promise.all([original.close(), other.close()]).then(remove));

const EVENTS = 5e4;

/** The same sweep, clients and faults, with fewer events. */
async function shortened(text) {
  const { points, replications, search } = await planOf(text);
  const document = parseDocument(text);
  const [{ scenario, outline }] = points;
  const share = EVENTS / outline.expectedEvents / (search ? 10 : points.length);
  if (replications > 2 && !search) document.set('replications', 2);
  // Runs this short leave nearly every step too close to call, so each would take the most replications.
  if (search?.maxReplications > 6) document.setIn(['search', 'maxReplications'], 6);
  if (search?.kind === 'cheapest') document.setIn(['search', 'maxRuns'], 60);
  if (share < 1 && !outline.isUnsteady && document.has('duration') && !scenario.window)
    for (const key of ['duration', 'warmup']) document.set(key, `${Math.round(scenario[key] * share)}ns`);
  return document.toString();
}

async function reportIn(workbench, text) {
  const { number } = await workbench.call('experiments.submit', { text, name: 'example' });
  await vi.waitUntil(async () => (await workbench.call('queue.state', {})).active.length === 0, 200_000);
  const view = { picks: [String(number)], unchosen: SUGGESTED };
  const { base64 } = await workbench.call('export.render', { view, kind: 'report', format: 'md' });
  return Buffer.from(base64, 'base64').toString();
}

function reportOfCommands(commands, file, scenario, hasTraces) {
  const { folder, write, bin } = commandLine();
  write(file, scenario);
  if (hasTraces) cpSync(join(PATHS.examples, 'traces'), join(folder, 'traces'), { recursive: true });
  for (const command of commands.replace('again.html', 'again.md').split('\n')) {
    const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    execFileSync(process.execPath, [bin, ...words.slice(1)], { cwd: folder, stdio: 'pipe' });
  }
  return readFileSync(join(folder, 'again.md'), 'utf8');
}

/** Commands that have run. A later report with the same flags runs its scenario in a workspace that is open already. */
const tried = new Set();

test.each(listExamples())('$name', async ({ text }) => {
  const report = await reportIn(original, await shortened(text));
  const [, file, scenario] = /### (\S+\.yaml)\n\n```yaml\n(.*?)```/s.exec(report);
  const [, commands] = /```sh\n(.*?)\n```/s.exec(report);
  const hasTraces = report.includes('beside the trace files');
  const flags = commands.replace(file, '').replace(/(--[xy])=\S+/g, '$1');
  const isNew = tried.size < tried.add(`${flags} ${hasTraces}`).size;
  const again = isNew ? reportOfCommands(commands, file, scenario, hasTraces) : await reportIn(other, scenario);
  // A search names its points by the experiment's number, which differs between workspaces.
  const tablesOf = (markdown) => markdown.match(/^\|.*/gm).map((row) => row.replace(/^\| \d+(\.\d+ \|)/, '| 1$1'));
  expect(tablesOf(again)).toEqual(tablesOf(report));
});
