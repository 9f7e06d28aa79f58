import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { commandLine, QUICK } from '../support/workbench';

let saved;

/** It is run once, and copied for later tests. */
function workspaceWithRuns() {
  const line = commandLine();
  const file = line.env.RACKBENCH_WORKSPACE;
  line.write('s.yaml', `${QUICK}replications: 3`);
  if (saved) writeFileSync(file, saved);
  else line.rackbench('run', 's.yaml');
  saved ??= readFileSync(file);
  return { ...line, file };
}

test.each([
  ['damaged in the middle', (bytes) => bytes.fill(0xff, 5 * 4096, 20 * 4096), 'damaged'],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length - 3 * 4096), 'damaged'],
  ['from a newer version', (bytes) => (bytes.writeUInt32BE(99, 60), bytes), 'newer Rackbench'],
  ["another program's", (bytes) => (bytes.writeUInt32BE(7, 68), bytes), 'not a Rackbench workspace'],
  ['a scenario', () => Buffer.from(QUICK.repeat(20)), 'not a Rackbench workspace'],
  ['one byte', () => Buffer.from('\n'), 'not a Rackbench workspace'],
])('a workspace that is %s is named so, and left untouched', (_, change, message) => {
  const { rackbench, write, file, folder } = workspaceWithRuns();
  const bytes = change(readFileSync(file));
  write('bad.rackbench', bytes);
  for (const command of [['run', 's.yaml'], ['list']]) {
    const { status, stderr } = rackbench(...command, '--workspace', 'bad.rackbench');
    expect([status > 0, stderr]).toEqual([
      true,
      expect.stringMatching(new RegExp(`^.*bad\\.rackbench.*${message}.*\n$`)),
    ]);
  }
  expect(readFileSync(join(folder, 'bad.rackbench')).equals(bytes)).toBe(true);
  expect(readdirSync(folder).filter((name) => name.startsWith('bad'))).toEqual(['bad.rackbench']);
});

test('an export never replaces the workspace', () => {
  const { rackbench, file } = workspaceWithRuns();
  expect(rackbench('export', '1', '--format', 'csv', '-o', file).stderr).toContain('is a workspace');
  expect(rackbench('list').stdout).toContain('3 done');
});

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;

if (process.platform === 'linux')
  describe.runIf(canMount)('on a small disk of its own', () => {
    /** Runs shell lines in a private mount namespace, where `disk` is a new file system that holds the workspace. */
    function onDisk(lines) {
      const { folder, env, bin, file } = workspaceWithRuns();
      const script = `mkdir disk && mount -t tmpfs -o size=2m tmpfs disk && cp w.rackbench disk || exit
      rackbench() { "$NODE" "$BIN" "$@" --workspace disk/w.rackbench; echo "status $?"; }
      exec 2>&1
      ${lines}
      cp disk/w.rackbench after.rackbench`;
      const options = { cwd: folder, env: { ...env, NODE: process.execPath, BIN: bin }, encoding: 'utf8' };
      const { stdout } = spawnSync('unshare', ['-rm', 'sh', '-c', script], options);
      return { stdout, before: file, after: join(folder, 'after.rackbench') };
    }

    test('a read-only folder is named so', () => {
      const { stdout, before, after } = onDisk('mount -o remount,ro disk; rackbench run s.yaml');
      expect(stdout).toMatch(/^Cannot open .*read-only.*\nstatus 1\n$/);
      expect(readFileSync(after).equals(readFileSync(before))).toBe(true);
    });

    test('a disk that is already full is named so', () => {
      const { stdout, before, after } = onDisk('head -c 3M /dev/zero >disk/filler 2>/dev/null; rackbench run s.yaml');
      expect(stdout).toMatch(/^Cannot open .*disk is full.*\nstatus 1\n$/);
      expect(readFileSync(after).equals(readFileSync(before))).toBe(true);
    });

    test('a disk that fills up stops the runs, keeps those that ended, and leaves no half of an export', () => {
      const { stdout, after } = onDisk(`rackbench run s.yaml --set replications=100
      mount -o remount,size=3m disk; rackbench export 2 --data series -o disk/series.csv; ls -A disk | grep -v w.rackbench
      mount -o remount,size=50m disk; rackbench run s.yaml --set replications=100 2>&1 | tail -2`);
      expect(stdout).toMatch(/^The disk is full.*\nstatus 1\nCannot write .*disk is full.*\nstatus 1\n/);
      expect(Number(/reused (\d+) earlier runs\.\nstatus 0\n$/.exec(stdout)?.[1])).toBeGreaterThan(3);
      const database = new Sqlite(after);
      expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
      database.close();
    });
  });
