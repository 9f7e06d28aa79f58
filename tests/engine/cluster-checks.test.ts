import { expect, test } from 'vitest';
import { checkStored } from '../../src/scenario/point';

const workload = { load: 0.5, cpu: '1ms' };
const base = { duration: '1s', nodes: [{ name: 'web', count: 3 }], workload };
const heartbeat = { interval: '10ms' };
const fault = (keys) => ({ faults: [{ type: 'crash', node: 'web', ...keys }] });
const findings = (settings) =>
  checkStored({ ...base, ...settings }).findings.map(
    ({ severity, path, message }) => `${severity} ${path.join('.')}: ${message}`,
  );

test.each([
  [{ balancer: { policy: 'power-of-d' } }, /^error balancer.policy: .*needs heartbeats.*`view: live`/],
  [{ dispatcher: { policy: 'shortest-queue', view: 'heartbeat' } }, /^error dispatcher.policy: .*needs heartbeats/],
  [{ dispatcher: { policy: 'water-fill' } }, /^error dispatcher.policy: .*needs heartbeats/],
  [{ balancer: { policy: 'cooperative', view: 'live' } }, /^error balancer.policy: .*needs heartbeats/],
  [{ balancer: { stealing: 'informed' } }, /^error balancer.stealing: .*needs heartbeats/],
  [{ balancer: { policy: 'idle-queue' } }, /^error balancer.policy: .*cannot be `idle-queue`/],
  [{ heartbeat, nodes: [{ count: 257 }], balancer: { policy: 'malcolm' } }, /^error .*up to 256 nodes, not 257/],
  [
    { nodes: [{ count: 5000 }], balancer: { policy: 'weighted-round-robin' } },
    /^error .*25,000,000 are over the limit/,
  ],
  [fault({ node: 'web-3', at: 0 }), /^error faults.0.node: .*did you mean `web-2`/],
  [fault({}), /^error faults.0: .*add `at: 1s`/],
  [fault({ at: 0, every: '1s' }), /^error faults.0.every: .*keep one/],
  [fault({ every: '1s' }), /^error faults.0.every: .*add `for`/],
  [fault({ every: 0, for: 0 }), /^error faults.0.every: .*1ns/],
  [{ ...fault({ every: '2ns', for: '1ns' }), duration: '1h' }, /^error duration: .*events/],
  [fault({ every: '1ms', for: '2ms' }), /^warning faults.0.for: .*overlap/],
  [fault({ at: '1s' }), /^warning faults.0.at: .*never happens/],
  [fault({ type: 'slowdown', at: 0 }), /^error faults.0.factor: .*missing/],
  [{ ...fault({ at: 0 }), balancer: { stealing: 'random' } }, /^warning faults: .*never notices/],
  [{ heartbeat: { ...heartbeat, timeout: '5ms' } }, /^error heartbeat.timeout: .*at least the interval, 10ms/],
  [{ heartbeat: { timeout: '5ms' } }, /^error heartbeat.timeout: .*needs heartbeats/],
  [{ workload: { ...workload, retries: 1 } }, /^error workload.retries: .*needs a `timeout`/],
  [
    {
      workload: {
        ...workload,
        profile: [
          { at: 0, factor: 1, over: '5ms' },
          { at: '4ms', factor: 1 },
        ],
      },
    },
    /^error workload.profile.1.at: .*until 5ms/,
  ],
  [{ workload: { ...workload, profile: [{ at: 0, factor: 1e6 }] } }, /^error workload.load: .*1ns/],
  [{ workload: { ...workload, profile: [{ at: '500ms', factor: 4 }] } }, /^warning workload.load: .*125%/],
  [{ workload: { ...workload, profile: [{ at: 0, factor: 0 }] } }, /^warning workload.profile: .*no tasks/],
])('%j', (settings, expected) => {
  expect(findings(settings)).toEqual([expect.stringMatching(expected)]);
});

test('a live view needs no heartbeats', () => {
  expect(findings({ balancer: { policy: 'shortest-delay', view: 'live', stealing: 'informed' } })).toEqual([]);
});

test('the outline averages the profile over the run', () => {
  const profile = [{ at: '500ms', factor: 0, over: '500ms' }];
  const { outline } = checkStored({ ...base, workload: { ...workload, profile } }).valid!;
  expect(outline).toMatchObject({ offeredLoad: 0.375, expectedTasks: 1125 });
});
