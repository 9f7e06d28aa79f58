import { expect, test } from 'vitest';
import { cautionsOf } from '../../src/analysis/statistics/cautions';
import { cellText } from '../../src/analysis/tables/markup';
import { TABLES } from '../../src/analysis/tables/tables';
import { compared, finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';

const collapseIn = (runs) =>
  cautionsOf(runs.map(({ summary }) => summary)).find(({ kind }) => kind === 'collapse')?.text;
const slowdown = (rest = {}) => [{ type: 'slowdown', node: 'node', at: '2s', for: '1s', factor: 3, ...rest }];
const cluster = (workload, faults?) => ({
  duration: '12s',
  nodes: [{ cores: 8 }],
  workload: { load: 0.7, cpu: exponential('5ms'), timeout: '100ms', retries: 3, ...workload },
  faults,
});
const surge = (after) => ({
  profile: [
    { at: '2s', factor: 3 },
    { at: '3s', factor: after },
  ],
});

test.each([
  ['a fault', cluster({}, slowdown())],
  ['a surge', cluster(surge(1))],
])('a retry storm that outlasts %s is named', (_, settings) => {
  expect(collapseIn(finishedRuns(settings))).toMatch(/^A collapse outlasts its cause: .* over at 3\.0\d s.*Retry less/);
});

test.each([
  ['it recovers', cluster({ retries: 0 }, slowdown())],
  ['the fault goes on', cluster({}, slowdown({ for: undefined }))],
  ['the fault has only just ended', cluster({}, slowdown({ at: '10s' }))],
  ['it was overloaded from the start', cluster({ load: 1.5 }, slowdown())],
  ['the load stays too high', cluster(surge(2))],
])('no collapse is named where %s', (_, settings) => {
  expect(collapseIn(finishedRuns(settings))).toBeUndefined();
});

const storm = finishedRuns({
  model: 'services',
  duration: '12s',
  clients: [
    { name: 'app', rate: '1000/s', call: 'node', timeout: '100ms', retry: { attempts: 1 } },
    { name: 'other', rate: '50/s', call: 'idle' },
  ],
  services: [
    { name: 'node', cores: 8, steps: [{ cpu: exponential('5ms') }] },
    { name: 'idle', steps: [{ cpu: '2ms' }] },
  ],
  faults: slowdown(),
  sweep: { 'clients.app.retry.attempts': [1, 4] },
});
const columnOf = (table, title) => table.columns.find((column) => column.title === title)?.cells.map(cellText);

test('among services it is named too, and the time to recover reads "never"', () => {
  expect(storm.map((run) => collapseIn([run]))).toEqual([undefined, expect.stringContaining('A collapse outlasts')]);
  const table = TABLES.summary(...compared(storm));
  expect(columnOf(table, 'Time to recover')).toEqual([expect.stringMatching(/^[\d.,]+$/), 'never']);
  expect(columnOf(table, 'Hedges per task')).toBeUndefined();
  const mixed = [storm[0], { ...storm[1], point: storm[0].point, replication: 1 }];
  expect(columnOf(TABLES.summary(...compared(mixed)), 'Time to recover')[0]).toBe('never (in 1 of 2)');
  const differences = TABLES.differences(...compared(storm, { baseline: '1.1', metric: 'recovery' }));
  expect(columnOf(differences, 'Time to recover')).toEqual([
    expect.stringMatching(/^sooner \(after \d+ ms; the baseline never does\)$/),
  ]);
});

test('each client and each service has a row of its own figures', () => {
  const [groups] = compared(storm.slice(1));
  const [clients, services] = [TABLES.clients(groups), TABLES.services(groups)];
  expect(columnOf(clients, 'Client')).toEqual(['app', 'other']);
  expect(columnOf(clients, 'Time to recover')[0]).toBe('never');
  expect(columnOf(services, 'Service')).toEqual(['node', 'idle']);
  expect(Number(columnOf(services, 'CPU utilization')[1])).toBeCloseTo(10, -0.5);
  expect(TABLES.clients(compared(finishedRuns(cluster({ load: 0.01 })))[0]).columns).toEqual([]);
});
