import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleOf, recordsIn } from '../support/bundles';
import { commandLine, QUICK } from '../support/workbench';

const SWEEP = `${QUICK}replications: 2\nsweep: { workload.load: [0.3, 0.5, 0.7] }\n`;

test('shards give the experiment that one run gives, and a missing one is named', () => {
  const { write, rackbench, env } = commandLine();
  write('s.yaml', SWEEP);
  for (const shard of [1, 2, 3, 4]) expect(rackbench('run', 's.yaml', '--shard', `${shard}/4`).status).toBe(0);
  expect(existsSync(env.RACKBENCH_WORKSPACE)).toBe(false);

  expect(rackbench('import', 's-4-of-4.rackbundle').stdout).toContain('1 of 6 runs done. Shards 1–3 of 4 are missing.');
  expect(rackbench('import', 's-1-of-4.rackbundle', 's.yaml', 's-3-of-4.rackbundle')).toMatchObject({
    status: 2,
    stderr: 's.yaml is not a Rackbench bundle.\n',
    stdout: expect.stringContaining('4 of 6 runs done. Shard 2 of 4 is missing.'),
  });
  expect(rackbench('list').stdout).toContain('Shard 2 of 4 is missing.');
  expect(rackbench('import', 's-2-of-4.rackbundle', 's-2-of-4.rackbundle').stdout).toMatch(
    /added 2 runs\.\n.*added nothing new\.\n#1 s: 6 of 6 runs done\.\n$/,
  );

  rackbench('run', 's.yaml', '--workspace', 'local.rackbench');
  for (const what of [
    ['--data', 'series'],
    ['--table', 'summary'],
  ]) {
    const [sharded, local] = [[], ['--workspace', 'local.rackbench']].map(
      (flags) => rackbench('export', '1', ...what, ...flags).stdout,
    );
    expect(local).toContain('0.7');
    expect(sharded).toBe(local);
  }
  expect(rackbench('run', 's.yaml', '--shard', '0/4').status).toBe(2);
  expect(rackbench('run', 's.yaml', '--shard', '1/7').stderr).toContain("more than the experiment's 6 runs");
});

test('verify passes a true bundle, and names what was changed in any other', () => {
  const { write, rackbench, folder } = commandLine();
  rackbench('run', write('s.yaml', SWEEP), '--set', 'seed=4', '--no-save', '-o', 'true.rackbundle');
  expect(rackbench('verify', 'true.rackbundle')).toMatchObject({ status: 0, stdout: 's: 6 runs reproduced.\n' });

  const verdictOn = (change) => {
    const records = recordsIn(join(folder, 'true.rackbundle'));
    change(
      records.find(({ is }) => is === 'experiment'),
      ...records.flatMap(({ outcome }) => outcome ?? []),
    );
    const { status, stdout } = rackbench('verify', write('false.rackbundle', bundleOf(records)));
    expect(status).toBe(1);
    return stdout;
  };
  expect(verdictOn((_, run) => (run.summary.fingerprint = '0'))).toMatch(
    /load 0.3, replication 0: its fingerprint is 0,/,
  );
  const nudged = (_, { summary: { latency } }) => {
    latency.mean *= 1 + 1e-14;
    latency.p99 *= 1 + 1e-9;
  };
  expect(verdictOn(nudged)).toContain('its `latency.p99` is not');
  expect(verdictOn((_, run, other) => (run.details = other.details))).toContain('its series are not');
  expect(verdictOn((head) => (head.text = head.text.replace('1ms', '9ms')))).toContain('not made from the scenario');
});

test('import takes a folder, and a star that the shell left alone', () => {
  const { write, rackbench } = commandLine();
  for (const shard of [1, 2]) rackbench('run', write('a+b.yaml', `${QUICK}replications: 2`), '--shard', `${shard}/2`);
  expect(rackbench('import', 'a+b-1-*.rackbundle').stdout).toContain('1 of 2 runs done');
  expect(rackbench('import', '.', 'c*')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('2 of 2 runs done'),
    stderr: 'No file is named like c*.\n',
  });
});

test("a shard replaces its own bundle, and no other's", () => {
  const { write, rackbench, folder } = commandLine();
  write('s.yaml', `${QUICK}replications: 2`);
  const [, again, ...others] = [['1/2'], ['1/2'], ['1/2', '--set', 'seed=9'], ['2/2']].map(
    (flags) => rackbench('run', 's.yaml', '-o', 'out.rackbundle', '--shard', ...flags).stderr,
  );
  expect(again).toBe('Wrote 1 run to out.rackbundle.\n');
  for (const stderr of others) expect(stderr).toContain('out.rackbundle holds other results');
  expect(readdirSync(folder)).toEqual(['out.2.rackbundle', 'out.3.rackbundle', 'out.rackbundle', 's.yaml']);
  expect(rackbench('import', '.').stdout).toMatch(/1 of 2 runs done.*\n.*2 of 2 runs done/);
});
