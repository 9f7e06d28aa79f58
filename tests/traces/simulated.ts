// Recordings of systems that the engine simulates, whose true capacity is therefore known.
import { Random } from '../../src/engine/kernel/random';
import { journeyListener } from '../../src/engine/replay/journey';
import { simulate } from '../../src/engine/run';
import { scenarioOf } from '../../src/scenario/point';
import { WRITERS } from './spans';

export const EPOCH = 1710407700;
export const STEP = 5;

/** One service with steps of CPU around a wait, at two loads. */
export function randomService(seed) {
  const random = new Random(`service ${seed}`);
  const between = (low, high) => low + (high - low) * random.uniform();
  const oneOf = (...values) => values[random.below(values.length)];
  const time = (ms) =>
    oneOf(
      { type: 'exponential', mean: `${ms}ms` },
      { type: 'lognormal', mean: `${ms}ms`, sd: `${ms * between(0.2, 1.2)}ms` },
    );
  const [replicas, cores, idle] = [oneOf(1, 1, 2, 3), oneOf(1, 1, 2), oneOf(0, 0.02, 0.05)];
  const cpuMs = between(15, 40) * replicas * cores;
  const capacity = (1000 * replicas * (cores - idle)) / cpuMs;
  const steps = [{ cpu: time(cpuMs / 2) }, { wait: time(cpuMs * between(0.2, 4)) }, { cpu: time(cpuMs / 2) }];
  return {
    capacity,
    loads: [between(0.1, 0.2), between(0.35, 0.55)],
    service: { name: 'app', replicas, cores, cpu: { idle }, discipline: 'ps', callers: { policy: 'random' }, steps },
  };
}

/** An nginx log, and the CPU use as `[seconds, cores]`. Each load lasts `seconds`. */
export function recordingOf({ service, capacity, loads }, seed, seconds = 80) {
  const lines = [];
  const use = [];
  loads.forEach((load, part) => {
    const from = EPOCH + part * seconds;
    const clients = [{ name: 'users', call: 'app', rate: `${load * capacity}/s` }];
    const settings = { model: 'services', seed, duration: `${seconds}s`, drain: true, clients, services: [service] };
    const onJourney = ({ fromNs, toNs, spans: [{ replica }] }) => {
      const taken = ((toNs - fromNs) / 1e9).toFixed(3);
      const fields = `msec=${(from + toNs / 1e9).toFixed(3)} rt=${taken} urt="${taken}" ua="10.0.0.${replica.slice(4)}:80"`;
      lines.push(`192.0.2.1 - - [14/Mar/2024:09:15:00 +0000] "GET / HTTP/1.1" 200 2 ${fields}`);
    };
    const levels = new Map();
    const cpuNs = Array(seconds / STEP).fill(0);
    let atNs = 0;
    const advance = (toNs) => {
      const cores = service.cores * [...levels.values()].reduce((sum, level) => sum + level, 0);
      for (let step = Math.floor(atNs / 1e9 / STEP); step < cpuNs.length && atNs < toNs; step++) {
        const untilNs = Math.min(toNs, (step + 1) * STEP * 1e9);
        cpuNs[step] += cores * (untilNs - atNs);
        atNs = untilNs;
      }
    };
    const onCounter = (counter) => {
      if (counter.signal !== 'cpuUtilization') return;
      advance(counter.atNs);
      levels.set(counter.node, counter.value ?? 0);
    };
    simulate(scenarioOf(settings), part, { listener: { ...journeyListener(onJourney), onCounter } });
    advance(seconds * 1e9);
    use.push(...cpuNs.map((ns, step) => [from + (step + 1) * STEP, ns / 1e9 / STEP]));
  });
  return { log: lines.join('\n'), use };
}

export function prometheus(...series) {
  const result = series.map(([metric, values]) => ({ metric, values: values.map(([at, value]) => [at, `${value}`]) }));
  return JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } });
}

/** As OTLP: `web` calls `users` and then `posts`, each with 5 ms of CPU and a wait. With `hosts`, they share one. */
export function spansOf(hosts, rate = 30) {
  const steps = [{ cpu: { type: 'exponential', mean: '5ms' } }, { wait: { type: 'exponential', mean: '10ms' } }];
  const place = { cores: 1, discipline: 'ps', ...(hosts && { host: 'node' }) };
  const services = [
    { name: 'web', ...place, steps: [...steps, { call: 'users' }, { call: 'posts' }] },
    { name: 'users', ...place, steps },
    { name: 'posts', ...place, steps },
  ];
  const clients = [{ name: 'requests', call: 'web', rate: `${rate}/s` }];
  const roots = [];
  const onJourney = ({ fromNs, spans: [web, ...calls] }) => {
    const spanOf = (span, ...rest) => [
      span.service,
      'GET /',
      'server',
      (span.fromNs - fromNs) / 1e6,
      span.awaitedNs / 1e6,
      ...rest,
    ];
    roots.push(
      spanOf(
        web,
        calls.map((call) => spanOf(call)),
        { atMs: fromNs / 1e6 },
      ),
    );
  };
  const scenario = scenarioOf({ model: 'services', duration: '60s', drain: true, hosts, clients, services });
  simulate(scenario, 0, { listener: journeyListener(onJourney) });
  return WRITERS.otlp(roots);
}
