// A trace that names its columns, but not the unit of its durations.
import { expect, test } from 'vitest';
import { read } from './support';

const time = { column: 'at', unit: 's' };
const table = (header, ...rows) => [header, ...rows.map((row, at) => `${at}.5,${row}`), ''].join('\n');

test("a unit in the column's name is taken without a warning", async () => {
  const { cpu, notes } = await read(table('at,took_ms', 41, 42), { time, cpu: { column: 'took_ms' } });
  expect([cpu, notes]).toEqual([[41, 42], '']);
});

test('any other is a guess that a warning spells out, until it is given', async () => {
  const text = table('at,took', 0.25, 0.5);
  expect(await read(text, { time, cpu: { column: 'took' } })).toMatchObject({
    cpu: [250, 500],
    notes: 'the file does not name the unit of `took`, so `cpu: { unit: s }` is a guess; check it',
  });
  expect(await read(text, { time, cpu: { column: 'took', unit: 'ms' } })).toMatchObject({
    cpu: [0.25, 0.5],
    notes: '',
  });
});

test("a start and an end take the time's unit", async () => {
  const { cpu } = await read(table('at,end', 2.5, 4.5), {
    time: { ...time, unit: 'ms' },
    cpu: { from: 'at', to: 'end' },
  });
  expect(cpu).toEqual([2, 3]);
});

test.each([
  ['a mean of hours', table('at,took', 32400.5, 32400.5), time, { column: 'took' }, 's'],
  ['hours from start to end', table('at,end', 32400.5, 32400.5), time, { from: 'at', to: 'end' }, 's'],
  ['many tiny microseconds', 'at_us,took\n0,5\n900,9000\n', { column: 'at_us', unit: 'us' }, { column: 'took' }, 'us'],
])('a guess that gives %s is a question, which the unit answers', async (_, text, time, cpu, unit) => {
  await expect(read(text, { time, cpu })).rejects.toThrow(`The file does not say, and ${unit} is hard to believe`);
  expect((await read(text, { time, cpu: { ...cpu, unit } })).cpu).toHaveLength(2);
});
