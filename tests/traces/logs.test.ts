import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { streamsOf } from '../../src/engine/kernel/random';
import { rowsOf } from '../../src/engine/traces';
import { TraceError } from '../../src/traces/error';
import { readTrace } from '../../src/traces/read';
import { factsOf } from '../../src/workbench/store/traces';
import { damaged, FUZZ } from '../support/damage';
import { OWN_TIME, WHOLE_FILES, WHOLE_TIME } from './logs';
import { fileOf, read } from './support';

const PREFIXES = {
  syslog: (line) => `<134>Mar 14 09:15:07 lb1 proxy[7]: ${line}`,
  kubelet: (line) => `2024-03-14T09:15:07.000000000Z stdout F ${line}`,
  compose: (line) => `web-1  | ${line}`,
  docker: (line) => JSON.stringify({ log: `${line}\n`, stream: 'stdout', time: '2024-03-14T09:15:07Z' }),
};
const LOGS = [
  // Its second request spent 500 ms on another server first.
  ...Object.entries(OWN_TIME).map(([name, lines]) => [name, lines, name === 'ingress-nginx' ? 1500 : 2000]),
  ...Object.entries(WHOLE_TIME).map(([name, lines]) => [name, lines, 3000]),
];

test.each(LOGS)('%s needs no mapping, behind any prefix and among other lines', async (name, lines, secondMs) => {
  const roundedOffMs = /^(?:Envoy|Istio|Traefik$)/.test(name) ? 0.5 : 0;
  const expected = { arrivals: [0, 2000], cpu: [1000 + roundedOffMs, secondMs + roundedOffMs] };
  expect(await read([...lines, ''].join('\r\n'))).toMatchObject(expected);
  for (const prefixed of Object.values(PREFIXES)) {
    const result = await read(['starting up', 'listening', ...lines, 'bye'].map(prefixed).join('\n'));
    expect(result).toMatchObject({ ...expected, skipped: [{ reason: 'not a request', count: lines.length + 1 }] });
  }
});

test.each(Object.entries(WHOLE_FILES))('%s needs no mapping', async (_, lines) => {
  expect(await read(lines.join('\n'))).toMatchObject({ arrivals: [0, 2000], cpu: [1000, 3000] });
});

test('a Parquet table is read by row group, to the nanosecond', async () => {
  const { trace, notes } = await read(readFileSync(new URL('files/requests.parquet', import.meta.url)));
  expect([[...trace.arrivalsNs], [...trace.cpuNs]]).toEqual([
    [0, 1, 2e9],
    [1.5e6, 2e6, 3e6],
  ]);
  expect(notes).toMatch(/`cpu: \{ column: timing.elapsed_ms, unit: ms \}` is a guess/);
});

test('a row that names no server is skipped, unless no row names one', async () => {
  const line = (second, server) =>
    JSON.stringify({ msec: `171040770${second}.5`, request_time: '0.100', upstream_addr: server });
  const proxied = await read([line(1, '-'), line(2, '10.0.0.1:80'), line(3, '10.0.0.2:80')].join('\n'));
  expect(proxied).toMatchObject({
    cpu: [100, 100],
    skipped: [{ reason: /answered by the proxy/, count: 1 }],
  });
  expect(await read([line(1, '-'), line(2, '')].join('\n'))).toMatchObject({
    cpu: [100, 100],
    skipped: [],
  });
});

test('a mapping that names its column of times presumes nothing of a known log', async () => {
  const log = OWN_TIME['nginx as JSON'].join('\n');
  expect(await read(log, { time: { column: 'msec', unit: 's' } })).toMatchObject({
    arrivals: [0, 4000],
    cpu: undefined,
  });
  expect(await read(log, { cpu: { column: 'request_time', unit: 's' } })).toMatchObject({
    arrivals: [0, 2000],
    cpu: [1000, 3000],
  });
});

test.each([
  [
    `log_format timed escape=json '$remote_addr $time_local $host$uri "$http_user_agent" '\n  '$upstream_response_time \${request_time}s';`,
    [
      '::1 14/Mar/2024:09:15:02 +0000 a/b "x \\" y" 1.000 1.000s',
      '::1 14/Mar/2024:09:15:06 +0000 a/b "-" 0.500, 0.500 : 1.000 3.000s',
    ],
  ],
  [
    String.raw`LogFormat "%h %t \"%r\" %>s %I %{ratio}n%% %D %O" extended`,
    [
      'a [14/Mar/2024:09:15:01 +0000] "GET / HTTP/1.1" 200 7 -% 1000000 9',
      'a [14/Mar/2024:09:15:03 +0000] "-" 408 7 3% 2000000 9',
    ],
  ],
  [
    String.raw`[%{end:%Y-%m-%d %H:%M:%S}t.%{usec_frac}t]\t%{ms}T`,
    ['[2024-03-14 09:15:02.250000]\t1000', '[2024-03-14 09:15:05.250000]\t2000'],
  ],
])('the format %s reads its own log', async (format, lines) => {
  for (const prefixed of [(line) => line, ...Object.values(PREFIXES)]) {
    expect(await read(['hello', ...lines].map(prefixed).join('\n'), { format })).toMatchObject({
      arrivals: [0, 2000],
      cpu: [1000, 2000],
    });
  }
});

test.each([
  ['at;took\n0;1,5 s\n2;200ms\n3;1m2s\n', { cpu: { column: 'took' } }, [1500, 200, 62_000]],
  ['at,took\n0,5\n2,1 s\n3,7\n', { cpu: { column: 'took', unit: 'ms' } }, [5, 1000, 7]],
  ['at,end\n0,0.5\n2,4\n3,3\n', { cpu: { from: 'at', to: 'end', unit: 's' } }, [500, 2000, 0]],
  [
    '0,a,5\n2,b,6\n3,c,7\n',
    { time: { column: 1, unit: 's' }, cpu: { column: 3, unit: 'ms' }, header: false },
    [5, 6, 7],
  ],
])('the table %j is read', async (text, section, cpu) => {
  expect(await read(text, { time: { column: 'at', unit: 's' }, ...section })).toMatchObject({
    arrivals: [0, 2000, 3000],
    cpu,
  });
});

test('a guess keeps the slowest requests, and says that it is one', async () => {
  const { cpu, notes } = await read(
    'when,service_time,duration\n2024-03-14T09:15:01Z,0.100,1.000\n2024-03-14T09:15:05Z,,60.000\n',
  );
  expect(cpu).toEqual([1000, 60_000]);
  expect(notes).toMatch(/`cpu: \{ column: duration, unit: s \}` is a guess/);
});

test('several files are one trace, and a message names the one that it concerns', async () => {
  const [first, second] = OWN_TIME.HAProxy;
  expect(await read([`${second}\nstopping`, first])).toMatchObject({
    arrivals: [0, 2000],
    skipped: [{ firstLine: 2, firstFile: 'file 1' }],
  });
  await expect(read([first, '%PDF-1.4'])).rejects.toMatchObject({ file: 'file 2' });
});

test('equal key cells give equal keys', async () => {
  const reading = { time: { column: 'at', unit: 's' }, keyColumn: 'user' };
  const { keys } = (await readTrace([fileOf('at,user\n3,ab\n1,ab\n2,ba\n')], reading)).trace;
  expect([keys[0] === keys[2], keys[0] === keys[1]]).toEqual([true, false]);
});

test('whole seconds are spread by the seed of the run, each row with its own work', async () => {
  const text = `time,took_ms\n${Array.from({ length: 300 }, (_, row) => `2024-03-14T09:15:0${row % 3}Z,${row}`).join('\n')}`;
  const { trace, spreadNs, notes } = await read(text);
  expect(notes).toMatch(/spread over it at random/);
  const facts = factsOf(trace, '', { spreadNs });
  const run = (seed) => rowsOf({ facts }, { traces: () => trace, streams: streamsOf(seed, 0) });
  const { arrivalsNs, cpuNs } = run(1);
  expect(new Set(arrivalsNs).size).toBe(300);
  expect(arrivalsNs).toEqual(arrivalsNs.toSorted());
  expect(arrivalsNs.map((ns) => Math.floor(ns / 1e9))).toEqual(cpuNs.map((ns) => (ns / 1e6) % 3));
  expect(arrivalsNs[299]).toBeLessThanOrEqual(facts.spanNs);
  expect(run(1).arrivalsNs).toEqual(arrivalsNs);
  expect(run(2).arrivalsNs).not.toEqual(arrivalsNs);
  expect((await read(text, { time: { spread: false } })).spreadNs).toBeUndefined();
  expect((await read(text.replace('00Z', '00.5Z'))).spreadNs).toBeUndefined();
});

test.each([
  ['Timestamp,Requests/s,50%,95%\n1710407701,50,1,2\n1710407702,50,1,2\n', {}, /holds totals/],
  ['a:1 [14/Mar/2024:09:15:01.000] db db/one 0/0/5007 212 -- 0/0/0/0/3 0/0\n'.repeat(3), {}, /TCP log/],
  ['Mar 14 09:15:01 GET /a took 5 ms\n'.repeat(3), {}, /text log.*`format`/],
  ['[{"traceId":"1","id":"1","localEndpoint":{}}]', {}, /Zipkin spans.*rackbench fit/],
  ['[{"time":1},\n{"time":', {}, /cut short at line 2/],
  ['[{"time":1},\n{time}]', {}, /broken/],
  ['[[1,2],[3,4]]', {}, /must be an object/],
  ['{\n "mean": 5\n}', {}, /one JSON object/],
  ['\0\0\0\0\x063.13.1', {}, /binary Gatling/],
  ['PAR1 and no more', {}, /Parquet file cannot be read/],
  ['metric_name,timestamp,metric_value\nvus,1710407701,1\n', {}, /no requests/],
  [OWN_TIME.HAProxy[0], { format: '$time_iso8601|$request_time' }, /no line is in this format/],
  [OWN_TIME.HAProxy[0], { format: '$status' }, /has no time/],
])('%j says what it is and what to do', async (text, section, message) => {
  await expect(read(text, section)).rejects.toThrow(message);
});

test('any damaged log gives sound tasks or a message', async () => {
  const originals = [...LOGS.map(([, lines]) => lines), ...Object.values(WHOLE_FILES)];
  const texts = fc.oneof(...originals.map((lines) => damaged(lines.join('\n'), '-1', '9'.repeat(30), ', ', '"')));
  const sections = fc.constantFrom(
    {},
    {},
    { cores: 1 },
    { format: '$a - $b [$time_local] "$request" $c $d $request_time' },
  );
  const outcomes = new Set();
  const property = fc.asyncProperty(texts, sections, async (text, section) => {
    const result = await read(text, section).catch((error) => error);
    outcomes.add(result instanceof Error);
    if (result instanceof Error) {
      expect(result).toBeInstanceOf(TraceError);
      return void expect(result.message).not.toMatch(/\[object|`(undefined|NaN)`/);
    }
    const { trace, rowsRead, skipped } = result;
    expect(trace.arrivalsNs[0]).toBe(0);
    expect([...trace.arrivalsNs, ...(trace.cpuNs ?? [])].every((ns) => Number.isSafeInteger(ns) && ns >= 0)).toBe(true);
    expect(skipped.reduce((total, { count }) => total + count, trace.arrivalsNs.length)).toBe(rowsRead);
  });
  await fc.assert(property, { ...FUZZ, numRuns: 4 * FUZZ.numRuns });
  expect(outcomes.size).toBe(2);
});
