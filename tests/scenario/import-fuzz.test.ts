import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isError } from '../../src/scenario/diagnostics';
import { importForeign } from '../../src/scenario/import';
import { readScenario } from '../../src/scenario/read';

const SCRAPS = [
  ...'\n\r\t\0\u2028\uFEFF"\'\\#;:=,.*?-[]{}&$!09 ',
  ...[
    '**',
    '..',
    '${',
    '${1,2}',
    '${0..3}',
    '1e999',
    '__proto__',
    'constructor',
    'null',
    '\n  ',
    '\\\n',
    'extends = Rough\n',
  ],
];

const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(6), fc.constantFrom('', ...SCRAPS)), {
  minLength: 1,
  maxLength: 4,
});

function edited(text, [position, length, scrap]) {
  const at = position % text.length;
  return text.slice(0, at) + scrap + text.slice(at + length);
}

test.each([
  ['course.yaml', undefined],
  ['jobs.ini', 'Rough'],
])('damage to %s gives a valid scenario or an error within the file', (fileName, config) => {
  const original = readFileSync(`tests/fixtures/${fileName}`, 'utf8');
  const outcomes = new Set();
  const property = fc.property(edits, (changes) => {
    const text = changes.reduce(edited, original);
    const imported = importForeign(text, { fileName, config });
    if (!imported) return;
    outcomes.add(imported.text === undefined);
    expect(imported.diagnostics.some(isError)).toBe(imported.text === undefined);
    if (imported.text !== undefined) expect(readScenario(imported.text).plan).toBeDefined();
    for (const { line, column, message } of imported.diagnostics) {
      expect(Math.min(line, column)).toBeGreaterThan(0);
      expect(line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
      expect(message).not.toMatch(/NaN|\[object/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
  expect(outcomes.size).toBe(2);
});
