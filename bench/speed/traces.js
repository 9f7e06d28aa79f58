// The cost of replaying a large request log, from the file to the saved run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../scripts/setup.js';
import { scratch, watchMemory } from './tools.js';

const BLOCK = 100_000;

/** Ten requests to the millisecond, logged as they end and so out of order. */
function writeLog(file, rows) {
  writeFileSync(file, 'time,path,status,elapsed_ms,bytes\n');
  for (let first = 0; first < rows; first += BLOCK) {
    const lines = Array.from({ length: BLOCK }, (_, offset) => {
      const row = first + offset;
      const elapsed = ((row * 7919) % 2000) / 1000;
      const time = new Date(1.7e12 + row / 10 - elapsed).toISOString();
      return `${time},/items/${row % 1000},200,${elapsed},${(row * 31) % 9000}\n`;
    });
    appendFileSync(file, lines.join(''));
  }
}

function megabytesUnder(pid) {
  return execFileSync('ps', ['-A', '-o', 'rss=,pid=,ppid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([, ...ids]) => ids.includes(pid))
    .reduce((total, [kibibytes]) => total + kibibytes * 1.024e-3, 0);
}

async function replay(rows) {
  const [log, scenario, workspace] = ['csv', 'json', 'rackbench'].map((ending) =>
    join(scratch, `trace-${rows}.${ending}`),
  );
  writeLog(log, rows);
  const trace = {
    file: log,
    time: { column: 'time' },
    cpu: { column: 'elapsed_ms', unit: 'ms' },
    payload: { column: 'bytes', unit: 'B' },
  };
  writeFileSync(scenario, JSON.stringify({ drain: true, nodes: [{ count: 16 }], workload: { trace } }));
  const { env, peaks } = watchMemory();
  const command = [join(ROOT, 'bin/rackbench.js'), 'run', scenario, '--workspace', workspace, '--json'];
  const startedAt = performance.now();
  const child = spawn(process.execPath, command, { env });
  let together = 0;
  const sampler = setInterval(() => (together = Math.max(together, megabytesUnder(child.pid))), 100);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  clearInterval(sampler);
  const seconds = (performance.now() - startedAt) / 1000;
  if (!stdout || JSON.parse(stdout).runs[0]?.tasks.completed !== rows) throw new Error(`Rows were lost. ${stderr}`);
  return { seconds, together, each: peaks() };
}

export async function* traces() {
  const [small, large] = [await replay(1e6), await replay(1e7)];
  yield {
    what: 'A trace of ten million rows: most memory (MB) that the command and its worker hold together',
    value: Math.max(large.together, ...large.each),
    most: 1000,
    from: `own peaks ${large.each.toReversed().join(', ')}`,
  };
  yield {
    what: 'The same: time to read, keep and run, over that for one million',
    value: large.seconds / small.seconds,
    most: 10,
    from: `${large.seconds.toFixed(1)} s, ${small.seconds.toFixed(1)} s`,
  };
}
