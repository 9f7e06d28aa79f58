import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatDiagnostic } from '../../src/scenario/diagnostics';
import { importForeign } from '../../src/scenario/import';
import { run, twoNodes } from '../support/scenarios';

const COURSE = readFileSync('tests/fixtures/course.yaml', 'utf8');
const convert = (text, fileName = 'some/folder/course.yaml') => importForeign(text, { fileName });
const said = (text) => convert(text).diagnostics.map((diagnostic) => formatDiagnostic('f', diagnostic));

test('the course file becomes the published scenario', () => {
  const { format, configs, text, diagnostics } = convert(COURSE);
  expect([format, configs, diagnostics]).toEqual(['malcolm', [], []]);
  expect(parse(text)).toEqual({
    ...twoNodes,
    name: 'course',
    network: { bandwidth: '1Gibit/s' },
    dispatcher: { policy: 'round-robin' },
  });
  expect(run(parse(text)).fingerprint).toBe(run(twoNodes).fingerprint);
  expect(text).toMatch(/To make the speeds real[^]*weight: 64 } # speed: 10, ioSpeed: 2/);
});

test.each([
  ['JSON', JSON.stringify(parse(COURSE))],
  ['JSON with tabs', JSON.stringify(parse(COURSE), null, '\t')],
  ['a byte order mark and CRLF', `\uFEFF${COURSE.replaceAll('\n', '\r\n')}`],
  ['numbers as text', COURSE.replace('0.002', '"2e-3"').replace('32', '"32"').replace('1G', '1_073_741_824')],
  ['a lower-case prefix', COURSE.replace('1G', '1024 m')],
])('%s reads the same', (_, text) => expect(convert(text).text).toBe(convert(COURSE).text));

test('overhead, unequal links and a constant rate', () => {
  const text = COURSE.replace('overhead: 0', 'overhead: 0.5')
    .replace('1G', '100000000')
    .replace(/rate: .*/, 'rate: { type: constant, value: 0.003 }');
  const { nodes, network, workload } = parse(convert(text).text);
  expect(nodes).toMatchObject([
    { overhead: '0.5ms', network: { bandwidth: '100Mbit/s' } },
    { network: { bandwidth: '1Gibit/s' } },
  ]);
  expect([network, workload.perSlice]).toEqual([undefined, 3]);
});

test('unknown keys are warned of and listed', () => {
  const text = COURSE.replace('core_perf', 'core_pref');
  expect(said(text)).toEqual([
    'f:4:5: warning: `core_pref` is not understood, and is left out; did you mean `core_perf`?',
  ]);
  expect(convert(text).text).toContain('#   line 4: `core_pref`');
});

test.each([
  ['core_count: 8', 'core_count: 2.5', /^f:3:17: `core_count` must be a whole number/],
  ['    io_count: 4\n', '', /^f:9:5: `io_count` is missing/],
  ['center: 7', 'center: 7ms', /^f:16:36: `center` must be a plain number of milliseconds/],
  ['type: const,', 'type: cnst,', /^f:17:20: `type` cannot be `cnst`; did you mean `const`/],
  ['name: small', 'name: big', /^f:9:11: in the converted scenario, the name `big` is used twice/],
  ['core_count: 8', 'core_count: 2M', /^f:3:17: in the converted scenario, `cores` is over the limit/],
  ['center: 0.002', 'center: 900', /^f:15:3: in the converted scenario, the run would take/],
  ['  - name: small', '\t- name: small', /^f:9:1: YAML cannot be indented with tabs/],
])('%j as %j is refused', (before, after, message) => {
  const text = COURSE.replace(before, after);
  expect(said(text)).toContainEqual(expect.stringMatching(message));
  expect(convert(text).text).toBeUndefined();
});

test('names stay text', () => {
  const name = 'a, seed: 9 } # *x';
  const { text } = convert(COURSE.replace('big', JSON.stringify(name)), 'x\ndrain: true #.yaml');
  expect(parse(text)).toMatchObject({ name: 'x drain: true #', nodes: [{ name }, {}] });
  expect(parse(text).drain).toBeUndefined();
});

test.each([
  JSON.stringify(twoNodes),
  '# From MalcolmNodes: and Tasks\nduration: 1s\n',
  'duration: 1s\nTasks: 3\n',
  'duration: [',
  '',
])('%j is not a foreign file', (text) => expect(convert(text)).toBeUndefined());
