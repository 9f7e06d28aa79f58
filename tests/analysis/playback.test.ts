import { expect, test } from 'vitest';
import { sceneHeight, sceneMarks } from '../../src/analysis/drawing/scene/scene';
import { buildFigure } from '../../src/analysis/figures/charts';
import { LIGHT } from '../../src/analysis/palette';
import { MOST_SENT } from '../../src/analysis/playback/changes';
import { sceneAt, stillRows } from '../../src/analysis/playback/frames';
import { playbackOf } from '../../src/analysis/playback/playback';
import { curveOf } from '../../src/analysis/series';
import { compared, finishedRuns } from '../support/runs';

const exponential = (mean) => ({ type: 'exponential', mean });
const play = (runs, choices) => playbackOf(...compared(runs, choices));
const frameAt = (playback, at, panel = 0) => sceneAt(playback, at).panels[panel].frame;

/** A task every 10 ms, to `a` and `b` in turn. Each takes 30 ms, so `a` falls behind and `b` does not. */
const STEADY = {
  duration: '2s',
  nodes: [{ name: 'a' }, { name: 'b', cores: 2 }],
  workload: { gap: '10ms', cpu: '30ms' },
  faults: [{ type: 'crash', node: 'b', at: '1s', for: '500ms' }],
};

const MODELS = {
  cluster: {
    duration: '2s',
    nodes: [{ count: 3, cores: 2 }],
    workload: { load: 0.95, cpu: exponential('2ms'), timeout: '10ms', retries: 2 },
    faults: [{ type: 'crash', node: 'node-1', at: '520ms', for: '30ms' }],
  },
  services: {
    model: 'services',
    duration: '20s',
    clients: [{ rate: '150/s', count: 2, call: 'web' }],
    services: [
      {
        name: 'web',
        replicas: 2,
        threads: 4,
        steps: [{ cpu: '1ms' }, { call: 'db', timeout: '50ms', retry: { attempts: 2 } }],
      },
      { name: 'db', replicas: 2, discipline: 'ps', steps: [{ cpu: exponential('9ms') }] },
    ],
  },
  executors: {
    model: 'executors',
    duration: '200s',
    clients: [{ gap: exponential('100ms'), work: exponential('250ms') }],
    executors: [{ count: 3, crash: { duringJob: 0.02 } }],
  },
};

test('single tasks follow a timeline worked out by hand', () => {
  const playback = play(finishedRuns(STEADY), { playing: { tasksFrom: 0 } });
  const levelsAt = (at) => frameAt(playback, at).units.map(({ busy, waiting }) => [busy, waiting]);
  // `a` gets tasks at 10, 30 and 50 ms and ends one at 40. `b` gets them at 20 and 40, and ends one at 50.
  expect([0.005, 0.015, 0.035, 0.045, 0.055].map(levelsAt)).toEqual([
    [
      [0, 0],
      [0, 0],
    ],
    [
      [1, 0],
      [0, 0],
    ],
    [
      [1, 1],
      [0.5, 0],
    ],
    [
      [1, 0],
      [1, 0],
    ],
    [
      [1, 1],
      [0.5, 0],
    ],
  ]);
  expect(playback.films[0].record.moves.slice(0, 2).map(({ to, at }) => [to.unit, at])).toEqual([
    [0, 0.01],
    [1, 0.02],
  ]);
});

test('a task that a crash loses is a cross at its node', () => {
  const { moves } = play(finishedRuns(STEADY), { playing: { tasksFrom: 0.9 } }).films[0].record;
  expect(moves.find(({ kind }) => kind === 'failed')).toMatchObject({ from: { unit: 1 }, at: 1 });
});

test('means show the queue growing, and a crash for exactly its time', () => {
  const playback = play(finishedRuns(STEADY));
  // 50 tasks a second reach `a`, and it ends 33.3.
  expect(Math.abs(frameAt(playback, 0.9).units[0].waiting - 15)).toBeLessThan(1.5);
  expect([0.999, 1, 1.499, 1.5].map((at) => frameAt(playback, at).units[1].fault)).toEqual([
    undefined,
    'failure',
    'failure',
    undefined,
  ]);
});

test.each(Object.entries(MODELS))('in the %s model, a replay agrees with the stored series', (_, settings) => {
  const runs = finishedRuns(settings);
  const { series } = runs[0].details();
  const [first, width] = [Math.floor(series.buckets / 4), series.bucketSeconds];
  const playback = play(runs, { playing: { tasksFrom: first * width } });
  const { levels, moves } = playback.films[0].record;
  const buckets = Math.floor((playback.to - playback.from) / width);
  const end = (first + buckets) * width;
  expect(buckets).toBeGreaterThan(10);
  expect(levels.flat().some(([, , waiting]) => waiting > 0)).toBe(true);
  levels.forEach((own, unit) => {
    const area = own.reduce(
      (sum, [at, , waiting], index) => sum + waiting * Math.max(0, Math.min(end, own[index + 1]?.[0] ?? end) - at),
      0,
    );
    const stored = curveOf(series, 'cpuQueue', unit + 1).mean.slice(first, first + buckets);
    expect(area / width).toBeCloseTo(
      stored.reduce((sum, mean) => sum + mean, 0),
      2,
    );
  });
  expect(moves.filter(({ to, sent }) => to && sent > playback.from).length).toBeGreaterThanOrEqual(MOST_SENT);
  expect(playback.look.moves).toEqual(expect.arrayContaining(['first', 'again', 'completed']));
});

test.each([
  ...Object.entries(MODELS),
  ['crowded', { duration: '10ms', nodes: [{ count: 1000, cores: 64 }], workload: { load: 0.01, cpu: '1ms' } }],
])('a scene of the %s model stays within its canvas', (name, settings) => {
  const runs = finishedRuns({ ...settings, sweep: { seed: [1, 2] } });
  for (const tasksFrom of name === 'crowded' ? [null] : [null, 0.5]) {
    const playback = play(runs, { playing: { tasksFrom } });
    const scene = sceneAt(playback, (playback.from + playback.to) / 2);
    for (const width of [230, 1100]) {
      const canvas = { width, fontSize: 8, theme: LIGHT, textWidth: (text, size) => 0.55 * size * text.length };
      const height = sceneHeight(scene, canvas);
      const corners = sceneMarks(scene, canvas, { x: 0, y: 0, width, height }).flatMap(
        (mark) => mark.points ?? [mark, { x: mark.x + (mark.width ?? 0), y: mark.y + (mark.height ?? 0) }],
      );
      expect(corners.length).toBeGreaterThan(4);
      expect(corners.filter(({ x, y }) => !(x >= 0 && y >= 0 && x <= width && y <= height))).toEqual([]);
    }
  }
});

test('two runs share a clock, and the shorter one says that it has ended', () => {
  const runs = [...finishedRuns(STEADY), ...finishedRuns({ ...STEADY, duration: '4s' }, 2, 'long')];
  const playback = play(runs);
  expect([playback.from, playback.to]).toEqual([0, 4]);
  expect([0, 1].map((panel) => frameAt(playback, 3, panel).caption.startsWith('Ended at 2.00 s'))).toEqual([
    true,
    false,
  ]);
  expect(play(runs, { window: [1, 3] })).toMatchObject({ from: 1, to: 3 });
  expect(play(runs, { playing: { groups: ['9.0', compared(runs)[0][1].key] } }).films.map(({ name }) => name)).toEqual([
    'long',
  ]);
});

test('a still is of the longest queues unless a moment is given, and has its numbers', () => {
  const still = (at) => buildFigure('playback', ...compared(finishedRuns(STEADY), { playing: { at } }));
  expect(still(null).at).toBeGreaterThan(1.9);
  expect(stillRows(still(1.25)).at(-1)).toEqual(['test', 1.25, 'b', 0, 0, 'failure']);
  expect(() => still(3)).toThrow('Choose a moment from 0 ms to 2.00 s.');
});

test('in a system of services, replicas appear as it scales, and calls go from caller to replica', () => {
  const db = { name: 'db', autoscale: { max: 3, target: 0.3, every: '1s', startup: '1s' }, steps: [{ cpu: '8ms' }] };
  const runs = finishedRuns({
    model: 'services',
    duration: '5s',
    clients: [
      { name: 'idle', gap: '1h', call: 'web' },
      { name: 'db', gap: '10ms', count: 2, call: 'web' },
    ],
    services: [{ name: 'web', steps: [{ call: 'db' }] }, db],
  });
  const playback = play(runs);
  const present = (at) => frameAt(playback, at).units.filter(({ busy }) => busy !== null).length;
  expect([present(1.5), present(2.5)]).toEqual([2, 4]);
  const { stage, record } = play(runs, { playing: { tasksFrom: 0 } }).films[0];
  const rates = stage.links.map(({ from, to }, link) => [from, to, Math.round(frameAt(playback, 3).rates[link] / 100)]);
  expect(rates).toEqual(
    expect.arrayContaining([
      [0, 2, 0],
      [1, 2, 1],
      [2, 3, 1],
    ]),
  );
  expect(record.moves.slice(0, 2).map(({ from, to }) => [from, to])).toEqual([
    [{ place: 1 }, { unit: 0 }],
    [{ unit: 0 }, { unit: 1 }],
  ]);
});
