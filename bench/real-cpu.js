// `node bench/real-cpu.js [--seconds N] [--keep FOLDER]`: records a server whose work is real CPU time at three quiet
// loads, fits a scenario to that, and sets its predictions beside a recording at 80% of the core. It uses only a server
// of its own, on loopback, and needs a machine with two cores on which nothing else runs.
import { execFileSync, fork } from 'node:child_process';
import { pbkdf2Sync } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, createServer, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const HOST = '127.0.0.1';
const MEAN_CPU_MS = 10;
const MEAN_WAIT_MS = 30;
/** The work is done in slices, between which other requests get a turn. */
const SLICE_MS = 0.5;
const QUIET_LOADS = [0.1, 0.4, 0.22];
const BUSY_LOAD = 0.8;
const STEP_MS = 5000;

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '45' }, keep: { type: 'string' }, serve: { type: 'boolean' } },
});
const seconds = Number(flags.seconds);
if (!(seconds >= 15)) throw new Error('--seconds takes a number from 15.');

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** One event loop, and so one core. A request hashes, waits as for a database, and hashes again. */
async function serve() {
  const hash = (rounds) => pbkdf2Sync('', '', rounds, 32, 'sha256');
  const before = cpuSeconds();
  hash(500_000);
  const roundsInSlice = Math.round((500 * SLICE_MS) / (cpuSeconds() - before));
  async function work(ms) {
    for (let slices = Math.round(ms / SLICE_MS); slices > 0; slices--) await nextTurn(hash(roundsInSlice));
  }
  const server = createServer({ keepAliveTimeout: 0 }, async ({ headers }, response) => {
    await work(headers['cpu-ms'] / 2);
    await sleep(Number(headers['wait-ms']));
    await work(headers['cpu-ms'] / 2);
    response.end('done');
  });
  await once(server.listen(0, HOST), 'listening');
  process.on('message', () => process.send(cpuSeconds())).on('disconnect', () => process.exit());
  process.send(server.address().port);
}

let state = 1;
const uniform = () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
const exponential = (mean) => -mean * Math.log(uniform());
const erlang = (mean) => exponential(mean / 3) + exponential(mean / 3) + exponential(mean / 3);
const nowMs = () => performance.timeOrigin + performance.now();

/** Sends Poisson arrivals at each rate in turn. Gives each request's start and latency in ms, and the CPU counter. */
async function record(server, port, rates, secondsEach) {
  const agent = new Agent({ keepAlive: true });
  const counter = [];
  const count = async () => {
    server.send('cpu');
    counter.push([nowMs() / 1000, (await once(server, 'message'))[0]]);
  };
  const timed = async () => {
    const sentAt = nowMs();
    const headers = { 'cpu-ms': erlang(MEAN_CPU_MS), 'wait-ms': erlang(MEAN_WAIT_MS) };
    const [response] = await once(get({ host: HOST, port, agent, headers }), 'response');
    await once(response.resume(), 'end');
    return [sentAt, nowMs() - sentAt];
  };
  await count();
  const timer = setInterval(count, STEP_MS);
  const answers = [];
  for (const rate of rates) {
    const startedAt = nowMs();
    for (let atMs = 0; atMs < secondsEach * 1000; atMs += exponential(1000 / rate)) {
      await sleep(Math.max(0, startedAt + atMs - nowMs()));
      answers.push(timed());
    }
  }
  const requests = await Promise.all(answers);
  clearInterval(timer);
  await count();
  agent.destroy();
  const capacity = requests.length / (counter.at(-1)[1] - counter[0][1]);
  return { requests, counter: counter.slice(0, -1), capacity };
}

function rackbench(...words) {
  const command = [join(import.meta.dirname, '../bin/rackbench.js'), ...words];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }));
}

async function compare(folder) {
  const server = fork(import.meta.filename, ['--serve']);
  const [port] = await once(server, 'message');
  const { capacity: rough } = await record(server, port, [40], 5);
  const quiet = await record(
    server,
    port,
    QUIET_LOADS.map((load) => load * rough),
    seconds,
  );
  const busy = await record(server, port, [BUSY_LOAD * quiet.capacity], 2 * seconds);
  server.disconnect();

  const written = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
  const tableOf = ({ requests }) =>
    ['start_ms,duration_ms', ...requests.map((cells) => cells.map((ms) => ms.toFixed(1)).join()), ''].join('\n');
  const values = quiet.counter.map(([at, total]) => [Number(at.toFixed(3)), total.toFixed(4)]);
  const result = [{ metric: { __name__: 'process_cpu_seconds_total' }, values }];
  const cpu = written('quiet-cpu.json', JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } }));
  const [log, arrivals] = [written('quiet.csv', tableOf(quiet)), written('busy.csv', tableOf(busy))];

  const meanOf = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  const sorted = busy.requests.map(([, ms]) => ms).sort((a, b) => a - b);
  const measured = { mean: meanOf(sorted), p95: sorted[Math.floor(0.95 * sorted.length)] };
  const cell = (real, predicted) =>
    `${real.toFixed(0)}, ${predicted.toFixed(0)}, ${(100 * (predicted / real - 1)).toFixed(1)}%`;
  console.log(
    `${quiet.requests.length} quiet and ${sorted.length} busy requests. Measured, predicted and the error:\n`,
  );
  console.log(`| Fitted with | Capacity | Range | Mean ms | p95 ms |\n|${' --- |'.repeat(5)}`);
  for (const [name, facts] of Object.entries({ 'The log alone': [], 'CPU use': ['--cpu', cpu] })) {
    const scenario = join(folder, 'fitted.yaml');
    const { capacity } = rackbench('fit', log, '--cores', '1', ...facts, '--json', '-o', scenario);
    const client = { name: 'busy', call: 'app', trace: { file: arrivals, time: { column: 'start_ms', unit: 'ms' } } };
    const sets = { clients: JSON.stringify([client]), duration: `${2 * seconds}s`, warmup: 0, replications: 10 };
    const words = Object.entries(sets).flatMap(([path, value]) => ['--set', `${path}=${value}`]);
    const { runs } = rackbench('run', scenario, ...words, '--json', '--no-save');
    const latencies = Object.entries(measured).map(([figure, ms]) =>
      cell(ms, 1000 * meanOf(runs.map(({ latency }) => latency[figure]))),
    );
    const cells = [name, cell(busy.capacity, capacity.estimate), `${capacity.low} to ${capacity.high}`, ...latencies];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

if (flags.serve) await serve();
else {
  const folder = flags.keep ?? mkdtempSync(join(tmpdir(), 'rackbench-cpu-'));
  mkdirSync(folder, { recursive: true });
  await compare(folder).finally(() => flags.keep ?? rmSync(folder, { recursive: true }));
}
