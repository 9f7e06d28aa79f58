import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isError } from '../../src/scenario/diagnostics';
import { importForeign } from '../../src/scenario/import';
import { readScenario } from '../../src/scenario/read';
import { damaged, FUZZ } from '../support/damage';

test.each([
  ['course.yaml', undefined],
  ['jobs.ini', 'Rough'],
])('damage to %s gives a valid scenario or an error within the file', (fileName, config) => {
  const original = readFileSync(`tests/fixtures/${fileName}`, 'utf8');
  const outcomes = new Set();
  const property = fc.property(damaged(original, 'extends = Rough\n'), (text) => {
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
  fc.assert(property, FUZZ);
  expect(outcomes.size).toBe(2);
});
