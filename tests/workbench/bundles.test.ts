import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { importBundle } from '../../src/workbench/bundles/import';
import { Database } from '../../src/workbench/store/database';
import { BUNDLE_1, bundleOf, contentsOf, recordsIn } from '../support/bundles';
import { FUZZ } from '../support/damage';
import { openWorkbench, QUICK, temporaryFolder } from '../support/workbench';

const NOTHING = { experiments: 0, runs: 0, scenarios: 0, comparisons: 0 };

async function importer() {
  const folder = temporaryFolder();
  const database = await Database.open(join(folder, 'w.rackbench'));
  onTestFinished(() => database.close());
  const path = join(folder, 'b.rackbundle');
  return { database, take: (bytes) => (writeFileSync(path, bytes), importBundle(database, path)) };
}

test('a bundle carries runs and their comparison into a workspace with other numbers, once', async () => {
  const [from, to] = [await openWorkbench(), await openWorkbench()];
  for (const { workbench } of [from, to]) workbench.queue.start();
  await from.submit(`${QUICK}seed: 9`, 'left behind');
  await from.until(await from.submit(`${QUICK}replications: 2\nsweep: { seed: [1, 2] }`), ({ done }) => done === 4);
  await from.workbench.call('experiments.label', { experiment: 2, name: 'Sweep', tags: ['paper'], note: 'Figure 3' });
  const styles = { latency: { series: { 2.1: { name: 'Second' } } } };
  const view = comparison.parse({ picks: ['2'], baseline: '2.0', styles });
  await from.workbench.call('comparisons.save', { name: 'Mine', view });
  await from.workbench.call('comparisons.save', { name: 'Both', view: { picks: ['1', '2'] } });
  const path = join(temporaryFolder(), 'b.rackbundle');
  await from.workbench.exportTo({ kind: 'bundle', format: 'rackbundle', view }, path);

  for (const seed of [7, 8]) await to.until(await to.submit(`${QUICK}seed: ${seed}`), ({ done }) => done === 1);
  await to.workbench.call('comparisons.save', { name: 'Mine', view: { picks: ['1'] } });
  const take = async () => (await to.workbench.receive('bundle', path, 'b')).imported;
  expect(await take()).toMatchObject({
    added: { ...NOTHING, experiments: 1, runs: 4, comparisons: 1 },
    experiments: [{ number: 3, name: 'Sweep', tags: ['paper'], note: 'Figure 3', done: 4, runs: 4 }],
  });
  const [, copy] = await to.workbench.call('comparisons.list', {});
  const csv = async ({ workbench }, shown) => {
    const request = { view: shown, kind: 'figure', chart: 'latency', format: 'csv' };
    return atob((await workbench.call('export.render', request)).base64);
  };
  expect(copy).toMatchObject({ name: 'Mine (2)', view: { picks: ['3'], baseline: '3.0' } });
  expect(await csv(to, copy.view)).toContain('Second');
  expect(await csv(to, copy.view)).toBe(await csv(from, view));

  const before = contentsOf(to.workbench.database);
  expect((await take()).added).toEqual(NOTHING);
  expect(contentsOf(to.workbench.database)).toBe(before);
  expect((await to.get(await to.submit(`${QUICK}seed: 1`))).reused).toBe(0);
});

const whole = readFileSync(BUNDLE_1);
const records = recordsIn(BUNDLE_1);
const changed = (kind, change) => {
  const at = records.findLastIndex(({ is }) => is === kind);
  return bundleOf(records.with(at, { ...records[at], ...change }));
};

test.each([
  ['cut short', whole.subarray(0, -5), 'cut short'],
  ['with a wrong checksum', whole.map((byte, at) => (at === whole.length - 6 ? ~byte : byte)), 'checksum'],
  ['of text', QUICK, 'not a Rackbench bundle'],
  ['of other gzipped text', gzipSync(QUICK), 'not a Rackbench bundle'],
  ['from a newer version', bundleOf(records.with(0, { ...records[0], version: 99 })), 'newer Rackbench'],
  ['without its last record', bundleOf(records.slice(0, -1)), 'cut short'],
  [
    'without one run',
    bundleOf(
      records.toSpliced(
        records.findLastIndex(({ is }) => is === 'run'),
        1,
      ),
    ),
    'missing',
  ],
  ['with other rows in a trace', changed('chunk', { bytes: 'AAAAAAAAAAA=' }), 'trace'],
  ['with a run of no point', changed('run', { point: 999 }), 'out of place'],
  ['with a scenario that is not valid', changed('point', { settings: { duration: 5 } }), 'not valid'],
  ['with an endless record', gzipSync(Buffer.alloc(40e6, 'a')), 'over 32 MB'],
])('a bundle %s is refused, and changes nothing', async (_, bytes, message) => {
  const { database, take } = await importer();
  const before = contentsOf(database);
  await expect(take(bytes)).rejects.toMatchObject({ code: 'input', message: expect.stringContaining(message) });
  expect(contentsOf(database)).toBe(before);
});

test('a fault that only the workspace shows undoes all that came before it', async () => {
  const { database, take } = await importer();
  await take(whole);
  await database.write(() => database.run('DELETE FROM scenarios'));
  const before = contentsOf(database);
  const { settings } = records.findLast(({ is }) => is === 'point');
  await expect(take(changed('point', { settings: { ...settings, seed: 77 } }))).rejects.toThrow(
    'under the identity of',
  );
  expect(contentsOf(database)).toBe(before);
});

test('any value anywhere in a bundle gives a sound workspace or a message', async () => {
  const junk = fc.constantFrom(undefined, null, -1, 0, 1, 2, 1e9, 0.5, '', 'AAAA', 'run', [], {}, [null], { a: 1 });
  const replaced = (value, [step, ...rest], other) => {
    const keys = typeof value === 'object' && value !== null && step !== undefined ? Object.keys(value) : [];
    if (keys.length === 0) return other;
    const key = keys[step % keys.length];
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
      [key]: replaced(value[key], rest, other),
    });
  };
  const outcomes = new Set();
  let imported = 0;
  const property = fc.asyncProperty(
    fc.array(fc.nat(999), { minLength: 2, maxLength: 5 }),
    junk,
    async (path, other) => {
      const { database, take } = await importer();
      const before = contentsOf(database);
      const result = await take(bundleOf(replaced(records, path, other))).catch((error) => error);
      outcomes.add(result instanceof Error);
      if (result instanceof Error) {
        expect(result, result.message).toMatchObject({ code: 'input' });
        expect(contentsOf(database)).toBe(before);
      } else {
        imported += result.experiments.length;
        for (const { queued, running, runs } of result.experiments)
          expect([queued, running, runs > 0]).toEqual([0, 0, true]);
      }
      await database.close();
    },
  );
  await fc.assert(property, { ...FUZZ, numRuns: FUZZ.numRuns / 2 });
  expect(imported).toBeGreaterThan(0);
  expect(outcomes.size).toBe(2);
});
