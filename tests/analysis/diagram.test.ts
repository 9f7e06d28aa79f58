import { expect, test } from 'vitest';
import { bottleneckInWords, callDiagram, MOST_DRAWN, percentOf } from '../../src/analysis/diagram/calls';
import { layOut, shapeOf } from '../../src/analysis/diagram/layout';

const service = (name, load, rest) => ({ name, replicas: 2, cores: 4, visitsPerSecond: 100, load, ...rest });
const call = (from, to, perSecond = 100) => ({ from: { kind: 'service', name: from }, to, perSecond });

/** A client named like its service, a loop, a call to itself, and a service that nobody calls. */
const SMALL = {
  clients: [{ name: 'web', perSecond: 400 }],
  services: [
    service('web', 0.2, { threadLoad: 0.5 }),
    service('db', 0.8, { maxReplicas: 6 }),
    service('__proto__', 0, { cores: Infinity }),
  ],
  calls: [
    { from: { kind: 'client', name: 'web' }, to: 'web', perSecond: 400 },
    call('web', 'db', 12_345),
    call('db', 'web', 0.25),
    call('db', 'db'),
  ],
  bottleneck: { service: 'db', resource: 'cores', traffic: 3.75, perSecond: 1500 },
};

function large(count) {
  const names = Array.from({ length: count }, (_, index) => `service-${index}`);
  const callers = (index) =>
    new Set([Math.floor((index - 1) / 3), Math.floor(((index * 7) % index) + index / 5) % index]);
  return {
    clients: [],
    services: names.map((name, index) => service(name, index / count)),
    calls: names.flatMap((name, index) =>
      index === 0 ? [] : [...callers(index)].map((from) => call(names[from], name)),
    ),
  };
}

test('each service shows what fills first, and each arrow its rate', () => {
  const { boxes, arrows } = callDiagram(SMALL, new Map([['web', ['mind `retry`']]]));
  expect(boxes.map(({ name, value, detail, badge }) => [name, value, detail, badge])).toEqual([
    ['web', undefined, '400/s', undefined],
    ['web', '50%', '× 2 · threads', undefined],
    ['db', '80%', '× 2–6', 'bottleneck'],
    ['__proto__', undefined, '× 2', undefined],
  ]);
  expect(boxes[1].description).toContain('Warning: mind retry.');
  expect(arrows.map(({ label }) => label)).toEqual(['400/s', '12.3K/s', '0.25/s', '100/s']);
  expect(bottleneckInWords(SMALL)).toBe(
    '`db` runs out of cores at `traffic: 3.75`, which is 1,500 requests/s, with all 6 replicas.',
  );
});

test('a load is not rounded to nothing or to full', () => {
  expect([0, 0.001, 0.999, 1].map(percentOf)).toEqual(['0%', '<1%', '99%', '100%']);
});

test.each([
  ['loops', SMALL],
  ['40 services', large(40)],
])('with %s, no box or label covers another, and arrows join their boxes', (_, graph) => {
  const shape = shapeOf(callDiagram(graph));
  const { boxes, arrows, width, height } = layOut(shape);
  expect([boxes.length, arrows.length]).toEqual([shape.widths.length, shape.arrows.length]);
  expect(arrows.length).toBeGreaterThan(1);
  const all = [...boxes, ...arrows.map(({ label }) => ({ x: label.x - 20, y: label.y - 6, width: 40, height: 12 }))];
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  expect(all.filter((a) => all.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(all.filter((a) => !(a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height))).toEqual([]);
  arrows.forEach(({ curve }, index) => {
    const ends = [curve[0], curve.at(-1)].map(({ x, y }) => ({ x: x - 1, y: y - 1, width: 2, height: 2 }));
    expect(ends.map((end) => boxes.findIndex((box) => overlap(box, end)))).toEqual(shape.arrows[index]);
  });
});

test('a graph too large to draw keeps its fullest services, and says what is left out', () => {
  const { boxes, notes } = callDiagram(large(100));
  expect([boxes.length, boxes[0].name]).toEqual([MOST_DRAWN.services, 'service-20']);
  expect(notes.at(-1)).toMatch(/left out: 20 services and \d+ arrows/);
});

const HOSTED = {
  ...SMALL,
  services: [service('web', 0.2, { host: 'db', cores: 1.5 }), service('db', 0.8, { maxReplicas: 6 })],
  hosts: ['db', 'b', 'c', 'd'].map((name) => ({ name, count: 3, cores: 8, load: 0.9 })),
  bottleneck: { ...SMALL.bottleneck, resource: 'host' },
};

test('hosts stand below the calls, and are not taken for a service of their name', () => {
  const diagram = callDiagram(HOSTED);
  expect(diagram.boxes.filter(({ badge }) => badge)).toMatchObject([{ name: 'Host db', detail: '3 × 8 cores' }]);
  expect(diagram.boxes[1]).toMatchObject({ detail: '× 2 on db', description: expect.stringContaining('1.5 cores') });
  const { boxes, width, height } = layOut(shapeOf(diagram));
  for (const box of boxes.slice(3)) {
    expect(box.y).toBeGreaterThan(Math.max(...boxes.slice(0, 3).map((each) => each.y + each.height)));
    expect([box.x >= 0, box.x + box.width <= width, box.y + box.height <= height]).toEqual([true, true, true]);
  }
  expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(7);
});

test.each([
  ['host', 'The host `db` runs out of cores at `traffic: 3.75`, which is 1,500 requests/s.'],
  ['limit', '`db` reaches its CPU limit at `traffic: 3.75`, which is 1,500 requests/s, with all 6 replicas.'],
])('a %s is named as the bottleneck', (resource, words) => {
  expect(bottleneckInWords({ ...HOSTED, bottleneck: { ...SMALL.bottleneck, resource } })).toBe(words);
});
