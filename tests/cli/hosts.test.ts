import { expect, test } from 'vitest';
import { commandLine } from '../support/workbench';

const SCENARIO = `model: services
duration: 2s
hosts: [{ name: node, cores: 4 }]
clients: [{ gap: 10ms, call: api }]
services: [{ name: api, host: node, cpu: { limit: 400m }, steps: [{ cpu: 5ms }] }]
`;

test('a run prints its throttling and its hosts, and an export can be of one host', () => {
  const { rackbench, write } = commandLine();
  expect(rackbench('run', write('s.yaml', SCENARIO)).stdout).toMatch(/Throttled.*\nHost .*\nnode-0 /s);
  const exported = (...flags) => rackbench('export', '1', '--chart', 'cpuUtilization', '--format', 'svg', ...flags);
  expect(exported('--host', 'node-0').stdout).toContain('CPU utilization, host node-0');
  expect(exported('--host', 'node')).toMatchObject({ status: 2, stderr: expect.stringContaining('node-0') });
  expect(exported('--host', 'node-0', '--service', 'api').stderr).toContain('cannot be used with');
});
