import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { fitDashboard } from '../../src/analysis/fitting/dashboard';
import { Timeline } from '../../src/traces/fit/sharing';
import { EPOCH, prometheus, recordingOf, spansOf, STEP } from './simulated';
import { calibrated } from './support';

// 20 ms of CPU and 0.05 idle cores on one core, which allows 47.5 requests a second.
const steps = [{ cpu: { type: 'exponential', mean: '20ms' } }, { wait: { type: 'exponential', mean: '40ms' } }];
const service = { name: 'app', cores: 1, cpu: { idle: 0.05 }, discipline: 'ps', steps };
const { log, use } = recordingOf({ service, capacity: 47.5, loads: [0.15, 0.5] }, 1);
const ONE_CORE = { cores: { '*': 1 } };
const fitWith = (cpu, known = {}) => calibrated(log, { ...ONE_CORE, ...known }, cpu);
const plain = await fitWith(prometheus([{ container: 'app' }, use]));
const ms = (text) => parseFloat(text);

test('time alone is what is left of a period at the speed that its company allows', () => {
  const timeline = new Timeline({
    startsNs: Float64Array.of(0, 10, 0),
    takenNs: Float64Array.of(30, 40, 7),
    places: Int32Array.of(0, 0, 1),
    kinds: new Int32Array(3),
  });
  expect([...timeline.found]).toEqual([0, 1, 0]);
  expect([...timeline.aloneNs(1, 1)]).toEqual([20, 30, 7]);
  expect([...timeline.aloneNs(1, 2)]).toEqual([30, 40, 7]);
  // With none, one or both on the core in the ratio 1 : 2 : 2, it is busy 4/5 of the time, and each runs at 4/5.
  expect([...timeline.aloneNs(0.5, 1)]).toEqual([26, 36, 7]);
});

test('CPU use splits a log into CPU, idle use and waiting, in a scenario that stands alone', () => {
  const { clients, services, fitted } = parse(plain.text);
  const [{ cpu }, { wait }] = services[0].steps[0].steps;
  expect(ms(cpu)).toBeCloseTo(20, -0.7);
  expect(ms(wait)).toBeCloseTo(40, -1);
  expect(services[0]).toMatchObject({ discipline: 'ps', cpu: { idle: expect.closeTo(0.05, 1) } });
  expect(Object.keys(clients[0])).toEqual(['name', 'call', 'rate']);
  expect(fitted).toMatchObject({ given: ONE_CORE, capacity: { estimate: `${plain.capacity.estimate}/s` } });
});

test('a fit of the quieter part predicts the busier part', async () => {
  const busy = recordingOf({ service: { ...service, cpu: {} }, capacity: 50, loads: [0.15, 0.5] }, 2, 300);
  const { rates, busyErrors } = await calibrated(busy.log, ONE_CORE, prometheus([{}, busy.use]));
  expect(rates).toEqual([expect.closeTo(7.5, -0.5), expect.closeTo(25, -0.5)]);
  expect(Math.abs(busyErrors.mean)).toBeLessThan(0.2);
});

test('each further fact narrows the range', async () => {
  const widthOf = ({ capacity: { low, high } }) => high / low;
  const mean = use.reduce((sum, [, cores]) => sum + cores, 0) / use.length;
  const byMean = await fitWith(undefined, { cpu: { '*': mean } });
  expect(widthOf(plain)).toBeLessThan(widthOf(byMean));
  expect(widthOf(plain)).toBeLessThan(widthOf(await fitWith()));
  expect(byMean.capacity.wanted).toContain('the load changes');
});

test('workers that are given as cores are called into doubt', async () => {
  const { services, capacity, busyErrors } = await fitWith(undefined, { cores: { '*': 64 } });
  expect(services[0].contradiction).toContain('may be workers that share fewer');
  expect(capacity.low).toBeLessThan(47.5);
  expect(busyErrors.mean).toBeLessThan(-0.1);
});

test('a sampled share raises the rate, and a value that is set is kept', async () => {
  const tenth = log.split('\n').filter((_, row) => row % 10 === 0);
  const set = { 'services.app.threads': 50, seed: 7 };
  const { text, capacity } = await calibrated(
    tenth.join('\n'),
    { ...ONE_CORE, sampled: 0.1, set },
    prometheus([{}, use]),
  );
  expect(parse(text)).toMatchObject({ seed: 7, services: [{ threads: 50 }] });
  expect(parseFloat(parse(text).clients[0].rate)).toBeCloseTo(plain.graph.clients[0].perSecond, 0);
  expect([capacity.low < 47.5, 47.5 < capacity.high]).toEqual([true, true]);
});

describe('a CPU file', () => {
  const counted = (start) => {
    let total = start;
    return [[EPOCH, start], ...use.map(([at, cores]) => [at, (total += cores * STEP)])];
  };
  const csv = (separator, time, value) =>
    [`"Time"${separator}"app"`, ...use.map(([at, cores]) => time(at) + separator + value(cores))].join('\r\n');
  const date = (at) => new Date(1000 * at).toISOString().slice(0, 19).replace('T', ' ');
  const half = use.map(([at, cores]) => [at, cores / 2]);

  test.each([
    ['a counter', prometheus([{}, counted(5000)])],
    ['two pods', prometheus([{ pod: 'a' }, half], [{ pod: 'b' }, half])],
    ["a pod's total beside its container", prometheus([{ container: 'app' }, use], [{ container: '' }, use])],
    ['CSV with epoch times', csv(',', (at) => 1000 * at, String)],
    ['CSV with percentages', csv(',', date, (cores) => `${100 * cores}%`)],
    [
      'CSV in another zone, with decimal commas',
      csv(
        ';',
        (at) => date(at + 7200),
        (cores) => cores.toFixed(6).replace('.', ','),
      ),
    ],
  ])('may be %s', async (_, text) => {
    expect((await fitWith(text)).capacity.estimate).toBeCloseTo(plain.capacity.estimate, 0);
  });

  test('says where a counter was reset, and over what time its rates seem to be taken', async () => {
    const reset = counted(5000).map(([at, total], step, all) => [at, step < 20 ? total : total - all[20][1]]);
    expect((await fitWith(prometheus([{}, reset]))).notes.join()).toContain('1 step in which a CPU counter');
    const smooth = use
      .slice(3)
      .map(([at], step) => [at, use.slice(step, step + 4).reduce((sum, [, cores]) => sum + cores / 4, 0)]);
    expect((await fitWith(prometheus([{}, smooth]))).notes.join()).toContain('mean rate over 20s');
  });

  test.each([
    ['', 'holds no CPU use'],
    [prometheus(), 'holds no CPU use'],
    [prometheus([{}, use]).slice(0, 200), 'not whole JSON'],
    ['{"data":{"result":[{"metric":{},"value":[1,"1"]}]}}', 'not the answer to a Prometheus range query'],
    [prometheus([{}, use.map(([at, cores]) => [at + 86_400, cores])]), 'lies within the recording (2024-03-14 09:15'],
    [prometheus([{}, use.map(([at, cores]) => [at, 100 * cores])]), 'not as a percentage'],
  ])('is refused with its cause: %#', (text, message) => expect(fitWith(text)).rejects.toThrow(message));

  test('needs the cores', () =>
    expect(calibrated(log, {}, prometheus([{}, use]))).rejects.toThrow('without the cores'));
});

describe('services on one machine', () => {
  // 15 ms of CPU for each request, so the one core allows 66.7 a second.
  const shared = spansOf([{ name: 'node', cores: 1 }]);

  test.each([[{ hostCores: 1 }], [{}]])('share its cores, given %j', async (known) => {
    const { text, capacity } = await calibrated(shared, { ...ONE_CORE, ...known });
    expect(parse(text).hosts).toEqual([{ name: 'node', count: 1, cores: 1 }]);
    expect(Math.abs(capacity.estimate / 66.7 - 1)).toBeLessThan(0.15);
  });

  test('are not invented', async () => {
    const { text, capacity } = await calibrated(spansOf(undefined, 60), ONE_CORE);
    expect(parse(text).hosts).toBeUndefined();
    expect([capacity.low < 200, 200 < capacity.high]).toEqual([true, true]);
  });

  test('get their series by label, or as the user says', async () => {
    const flat = use.map(([at]) => [at, 0.15]);
    const cpu = prometheus([{ pod: 'web-7d4b9-x2x' }, flat], [{ pod: 'users-0' }, flat], [{ pod: 'feed' }, flat]);
    const servicesWith = async (match) =>
      (await calibrated(shared, { ...ONE_CORE, match }, cpu)).matches.map(({ service }) => service);
    expect(await servicesWith()).toEqual(['web', 'users', undefined]);
    expect(await servicesWith({ feed: 'posts', 'users-0': 'none' })).toEqual(['web', undefined, 'posts']);
    await expect(calibrated(shared, ONE_CORE, prometheus([{ pod: 'x' }, flat]))).rejects.toThrow(
      'no series has a label',
    );
  });
});

test("a dashboard's figures give the CPU of a request, and contradictions are refused", () => {
  const figures = { rate: '200/s', latency: { p50: '40ms', p99: '300ms' }, replicas: 6 };
  const { text, capacity, errors } = fitDashboard('app', figures, { cores: { '*': 2 }, cpu: { '*': 3.1 } });
  expect(parse(text).services[0].steps[0].steps[0]).toEqual({ cpu: '15.5ms' });
  expect(capacity.estimate).toBe(774);
  expect(Math.max(Math.abs(errors.p50), Math.abs(errors.p99))).toBeLessThan(0.03);
  expect(() => fitDashboard('app', figures, { cores: { '*': 2 }, cpu: { '*': 31 } })).toThrow('below the 12 cores');
  expect(() => fitDashboard('app', { ...figures, latency: { p50: '40ms' } }, {})).toThrow('two figures');
});

describe('never a narrow range that misses', () => {
  const holds = ({ capacity: { low, high } }, truth = 47.5) => low <= truth && truth <= (high ?? Infinity);
  const tenth = log
    .split('\n')
    .filter((_, row) => (row * 7919) % 100 < 10)
    .join('\n');
  const whole = log.replace(/msec=(\d+)\.\d+/g, 'msec=$1.000');
  const cpu = prometheus([{}, use]);

  test.each([
    ['whole seconds, with threads', whole, { threads: { '*': 64 } }],
    ['a sample, with only the cores', tenth, { sampled: 0.1 }],
    ['a sample, with CPU use', tenth, { sampled: 0.1 }, cpu],
    ['a sample that was not declared', tenth, {}, cpu],
    ['a third of the CPU use', log, {}, prometheus([{}, use.map(([at, cores]) => [at, cores / 3])])],
    [
      'the CPU use of another service too',
      log,
      {},
      prometheus([{}, use], [{}, use.map(([at, cores]) => [at, 0.7 * cores])]),
    ],
  ])('for %s', async (_, text, known, file) => {
    expect(await calibrated(text, { ...ONE_CORE, ...known }, file)).toSatisfy(holds);
  });

  test('for requests of nearly one length, which never overtake each other', async () => {
    const even = { ...service, cpu: {}, steps: [{ cpu: '20ms' }, { wait: '60ms' }] };
    expect(await calibrated(recordingOf({ service: even, capacity: 50, loads: [0.15] }, 3).log, ONE_CORE)).toSatisfy(
      (fit) => holds(fit, 50),
    );
  });

  test('for the CPU use of one pod of two', async () => {
    const two = recordingOf({ service: { ...service, replicas: 2 }, capacity: 95, loads: [0.15, 0.5] }, 4);
    const one = prometheus([{ pod: 'app-0' }, two.use.map(([at, cores]) => [at, cores / 2])]);
    const fit = await calibrated(two.log, ONE_CORE, one);
    expect(fit.notes.join()).toContain('1 of its 2 replicas');
    expect(Math.abs(fit.capacity.estimate / 95 - 1)).toBeLessThan(0.1);
  });
});

test('without the cores, the range reaches down to the recorded rate, and percentages are refused', async () => {
  const { capacity, rates } = await calibrated(log, { threads: { '*': 64 } });
  expect(capacity).toMatchObject({ low: expect.closeTo(rates[1], 0), wanted: 'the cores of `app`' });
  const csv = ['Time,app', ...use.map(([at, cores]) => `${at},${50 * cores}%`)].join('\n');
  await expect(fitWith(csv, { cores: { '*': 2 } })).rejects.toThrow('the values are percentages');
});

test("a series' labels stay out of the scenario, which still repeats a corrected match", async () => {
  const cpu = prometheus([{ node: 'quince.example' }, use], [{ node: 'marmot.example' }, use]);
  const { text, matches } = await fitWith(cpu, { match: { '{node="marmot.example"}': 'none' } });
  expect(text).not.toMatch(/quince|marmot/);
  expect(matches.map(({ service }) => service)).toEqual(['app', undefined]);
  expect((await fitWith(cpu, { match: parse(text).fitted.given.cpuFile.match })).text).toBe(text);
});
