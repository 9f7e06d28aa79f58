import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { traceKeys } from '../../src/engine/traces';
import { inspectTrace } from '../../src/traces/inspect';
import { readTrace, TraceError } from '../../src/traces/read';
import { fileAt } from '../../src/workbench/traces/file';
import { damaged, FUZZ } from '../support/damage';
import { commandLine, temporaryFolder } from '../support/workbench';

const SECONDS = { time: { column: 'at', unit: 's' }, cpu: { column: 'took', unit: 'ms' } };
const DATES = { ...SECONDS, time: { column: 'at' } };
const CLEAN = 'at,took,kind\n10,1.5,a\n10.25,2,b\n12,0.5,a\n';
const JSON_LINES = '{"at":10,"took":1.5}\n{"at":10.25,"took":2}\n{"at":12,"took":0.5}\n';
const job = (number, submitted, ran) => `${number} ${submitted} -1 ${ran} 4${' -1'.repeat(13)}\n`;
const SWF = `; Version: 2.2\n; Computer: none\n${job(1, 5, 30)}${job(2, 7, -1)}${job(3, 65, 2)}`;

async function read(content, section, folder = temporaryFolder()) {
  const path = join(folder, 'trace');
  writeFileSync(path, content);
  const { file, speedup, ...reading } = traceKeys.parse({
    file: path,
    ...(section ?? (await inspectTrace(fileAt(path))).guess),
  });
  const { trace, ...rest } = await readTrace([fileAt(file)], reading);
  return { arrivals: [...trace.arrivalsNs], cpu: trace.cpuNs && [...trace.cpuNs], speedup, ...rest };
}

test.each([
  ['a clean file', CLEAN],
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
  ['tabs and decimal commas', CLEAN.replaceAll(',', '\t').replaceAll('.', ',')],
  ['quoted cells', CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ['a title above the header', `Requests of March,,\n\n${CLEAN}`],
  ['blank rows', CLEAN.replaceAll('\n', '\n,,\n\n')],
  ['other letter case', CLEAN.replace('at,took', 'AT, Took ')],
  ['rows out of order', 'at,took\n12,0.5\n10,1.5\n10.25,2'],
  ['gzip', gzipSync(CLEAN)],
  ['JSON Lines', JSON_LINES],
])('%s gives the same tasks', async (_, content) => {
  expect(await read(content, SECONDS)).toMatchObject({
    arrivals: [0, 0.25e9, 2e9],
    cpu: [1.5e6, 2e6, 0.5e6],
    skipped: [],
  });
});

test.each([
  ['2024-02-29T23:59:59.999999999Z', '2024-03-01T00:00:00.000000002Z', DATES, 3],
  ['2023-11-16 18:17:03.9799600', '2023-11-16 18:17:03.9799601', DATES, 100],
  ['2024-01-01T01:00:00+01:00', '2024-01-01T00:00:01Z', DATES, 1e9],
  ['12/01/2024 10:00', '13/01/2024 10:00', DATES, 86_400e9],
  ['01/02/2024 10:00', '01/03/2024 10:00', { ...DATES, time: { column: 'at', dateOrder: 'mdy' } }, 86_400e9],
  ['1700000000123456789', '1700000000123456790', { ...DATES, time: { column: 'at', unit: 'ns' } }, 1],
  ['1700000000.123456789', '1700000000.123456796', SECONDS, 7],
])('%s and %s are exactly apart', async (first, second, section, gapNs) => {
  expect((await read(`at,took\n${first},1\n${second},1\n`, section)).arrivals).toEqual([0, gapNs]);
});

test('an end time less the duration is the arrival, and columns can be priced', async () => {
  const ends = await read('at,took\n10,4000\n11,9000\n', { ...SECONDS, time: { ...SECONDS.time, marks: 'end' } });
  expect(ends).toMatchObject({ arrivals: [0, 4e9], cpu: [9e9, 4e9] });
  const priced = await read('at,in,out\n0,100,2\n', { ...SECONDS, cpu: { perUnit: { in: '50us', out: '20ms' } } });
  expect(priced.cpu).toEqual([45e6]);
});

test('SWF needs no mapping, and skips a job that has no run time', async () => {
  expect(await read(SWF, {})).toMatchObject({
    arrivals: [0, 60e9],
    cpu: [30e9, 2e9],
    skipped: [{ count: 1, firstLine: 4 }],
  });
});

test('SWF leaves out partial executions, and warns that a parallel job takes one core', async () => {
  const line = (ran, processors, status) => `1 0 -1 ${ran} ${processors} -1 -1 -1 -1 -1 ${status}${' -1'.repeat(7)}\n`;
  const content = line(30, 64, 1) + line(10, 64, 2) + line(20, 64, 3) + line(5, 1, 0) + line(5, 1, 4) + line(7, 2, 5);
  const { cpu, skipped, warnings } = await read(content, {});
  expect(cpu).toEqual([30e9, 5e9, 7e9]);
  expect(skipped).toEqual([{ reason: 'a partial execution (status 2 to 4)', count: 3, firstLine: 2 }]);
  expect(warnings[0].message).toMatch(/^2 jobs ran on up to 64 processors, but a task takes one core/);
  expect((await read(content, { filter: { processors: 1 } })).warnings).toEqual([]);
});

test('the window, the filter and bad rows are each counted', async () => {
  const content = `${CLEAN}13,,a\n14,1,a\n15,1,a\n99,1,a\n`;
  const result = await read(content, { ...SECONDS, window: { from: '1s', to: '5s' }, filter: { kind: 'a' } });
  expect(result).toMatchObject({ arrivals: [0, 2e9], rowsRead: 7 });
  expect(result.skipped.map(({ reason, count }) => [reason, count]).sort()).toEqual([
    ['`took` is empty', 1],
    ['left out by the filter on `kind`', 1],
    ['outside the window', 3],
  ]);
});

test.each([
  ['timeStamp,elapsed,Latency\n1551783627191,351,0\n1551783627543,192,0\n', [0, 352e6], [351e6, 192e6]],
  ['func,end_timestamp,duration\nf,5160.5,0.25\ng,5161.5,2\n', [0, 0.75e9], [2e9, 0.25e9]],
])('the first guess reads %j', async (content, arrivals, cpu) => {
  expect(await read(content)).toMatchObject({ arrivals, cpu });
});

test.each([
  ['at,took\n01/02/2024 10:00,1\n03/02/2024 10:00,1\n', DATES, /line 2.*01\/02\/2024.*dateOrder/],
  ['at;took\n1;1.234\n2;2.345\n', SECONDS, /ambiguous `1.234`.*decimal/],
  ['at,elapsed\n1,2\n', SECONDS, /no column `took`/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n', SECONDS, /Git LFS pointer/],
  ['at,took\n1700000000123,1\n1700000000124,1\n', SECONDS, /epoch time in ms/],
  ['PK\x03\x04 sheets', SECONDS, /workbook/],
  [Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'), SECONDS, /UTF-8/],
  [gzipSync(CLEAN).subarray(0, 30), SECONDS, /cut short|damaged/],
  ['', SECONDS, /empty/],
  [`at,took\n${'1'.repeat(2e6)}`, SECONDS, /limit/],
  [CLEAN, { ...SECONDS, filter: { kind: 'z' } }, /no row meets the filter/],
])('a file that cannot be read names the cause: %#', async (content, section, message) => {
  await expect(read(content, section)).rejects.toThrow(message);
});

test.each([
  ['SWF', SWF, {}],
  ['CSV', CLEAN, SECONDS],
  ['dates', 'at;took\n2024-02-01 10:00:00,5;1\n2024-02-13 10:00:01;2,5\n', DATES],
  ['JSON Lines', JSON_LINES, SECONDS],
])('damaged %s gives sound tasks or a message', async (_, original, section) => {
  const [folder, outcomes] = [temporaryFolder(), new Set()];
  const property = fc.asyncProperty(damaged(original, '-1', '9'.repeat(30)), async (text) => {
    const result = await read(text, section, folder).catch((error) => error);
    outcomes.add(result instanceof Error);
    if (result instanceof Error) {
      expect(result).toBeInstanceOf(TraceError);
      return void expect(result.message).not.toMatch(/NaN|undefined|\[object/);
    }
    const { arrivals, cpu, rowsRead, skipped } = result;
    expect(arrivals[0]).toBe(0);
    expect(arrivals).toEqual(arrivals.toSorted((a, b) => a - b));
    expect([...arrivals, ...cpu].every((ns) => Number.isSafeInteger(ns) && ns >= 0)).toBe(true);
    expect(skipped.reduce((total, { count }) => total + count, arrivals.length)).toBe(rowsRead);
  });
  await fc.assert(property, FUZZ);
  expect(outcomes.size).toBe(2);
});

test('a column of lists is no key', () => {
  const { rackbench, write } = commandLine();
  write('keys.jsonl', '{"t":0,"k":[1,2]}\n{"t":1,"k":[3,4]}\n');
  const client = '{ call: s, trace: { file: keys.jsonl, time: { column: t, unit: s } }, key: { column: k } }';
  const services = '[{ name: s, steps: [{ cache: { size: 10, miss: [{ cpu: 1ms }] } }] }]';
  const { status, stderr } = rackbench(
    'validate',
    write('s.yaml', `model: services\nclients: [${client}]\nservices: ${services}`),
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('`k` holds a list on line 1')]);
});
