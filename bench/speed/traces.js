// The cost of replaying a large request log, from the file to the saved run.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/setup.js';
import { scratch } from './tools.js';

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

function replay(rows) {
  const [log, scenario, workspace, peaks] = ['csv', 'json', 'rackbench', 'txt'].map((ending) =>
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
  // The command and its worker each note their own peak, a worker with every reply, since it may be killed after its last.
  const watch = `import { appendFileSync } from 'node:fs';
    const note = () => appendFileSync(${JSON.stringify(peaks)}, process.pid + ' ' + process.resourceUsage().maxRSS + '\\n');
    process.on('exit', note);
    const { send } = process;
    if (send) process.send = (...args) => (note(), send.apply(process, args));`;
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(watch)}` };
  const command = [join(ROOT, 'bin/rackbench.js'), 'run', scenario, '--workspace', workspace, '--json'];
  const startedAt = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, command, { env, encoding: 'utf8' });
  const seconds = (performance.now() - startedAt) / 1000;
  if (!stdout || JSON.parse(stdout).runs[0]?.tasks.completed !== rows) throw new Error(`Rows were lost. ${stderr}`);
  const notes = readFileSync(peaks, 'utf8').trim().split('\n');
  const megabytes = [...new Map(notes.map((line) => line.split(' '))).values()].map((peak) => Math.round(peak / 1e3));
  return { seconds, megabytes };
}

export function* traces() {
  const [small, large] = [replay(1e6), replay(1e7)];
  yield {
    what: 'A trace of ten million rows: peak memory (MB), summed over its processes',
    value: large.megabytes.reduce((total, each) => total + each),
    most: 1000,
    from: large.megabytes.join(', '),
  };
  yield {
    what: 'The same: time to read, keep and run, over that for one million',
    value: large.seconds / small.seconds,
    most: 10,
    from: `${large.seconds.toFixed(1)} s, ${small.seconds.toFixed(1)} s`,
  };
}
