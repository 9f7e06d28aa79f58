// Whatever edits a user's text by itself changes only what it means to, however broken that text is.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixesFor } from '../../src/scenario/editing/fixes';
import { readScenario } from '../../src/scenario/read';
import { parseSource } from '../../src/scenario/source';
import { withName, withOverrides } from '../../src/scenario/text-edits';
import { withPins, withTrace } from '../../src/scenario/trace-edits';
import { listExamples } from '../../src/workbench/examples';
import { damaged, FUZZ } from '../support/damage';
import { mended } from '../support/editing';

const [{ text: FIRST }] = listExamples();
const texts = fc.oneof(...listExamples().map(({ text }) => damaged(text, ': take 2', '\n ', ' #', '"')));
/** These damage the first lines, where the name is. */
const heads = damaged(FIRST.slice(0, 60), ': take 2', '\n ', ' #', '"').map((head) => head + FIRST.slice(60));
const linesOf = (text) => text.split(/\r\n?|\n/);
const dataOf = (text) => parseSource(text).data;

test.each([
  ['a colon in the name', FIRST.replace('\n', ': take 2\n')],
  ['a stray space on the next line', FIRST.replace('\n', '\n ')],
  ['an open quote', FIRST.replace('name: ', 'name: "')],
  ['an open bracket', FIRST.replace('name: ', 'name: [')],
])('renaming a text with %s changes its first line alone', (_, text) => {
  expect(linesOf(withName(text, 'New'))).toEqual(['name: New', ...linesOf(text).slice(1)]);
});

test('renaming changes the name alone, and in a broken text at most one line', () => {
  fc.assert(
    fc.property(fc.oneof(heads, texts), (text) => {
      const renamed = withName(text, 'New');
      const { name, ...rest } = dataOf(text) ?? {};
      if (typeof name === 'string') return void expect(dataOf(renamed)).toEqual({ name: 'New', ...rest });
      const [before, after] = [text, renamed].map(linesOf);
      expect(after).toHaveLength(before.length);
      expect(after.filter((line, at) => line !== before[at] && !/name["']?\s*:/.test(line))).toEqual([]);
    }),
    { ...FUZZ, numRuns: 5 * FUZZ.numRuns },
  );
});

test('a value, a trace or its sum is written only into a text that can be read, and changes nothing else', () => {
  const trace = { file: 'a.csv', cpu: { column: 'c', unit: 'ms' } };
  let written = 0;
  fc.assert(
    fc.property(texts, (text) => {
      const data = dataOf(text);
      const [overridden, traced] = [withOverrides(text, [{ path: 'seed', value: 7 }]), withTrace(text, trace)];
      expect(withPins(text, () => undefined)).toBe(text);
      if (!data)
        return void expect([overridden, traced, withPins(text, () => 'f'.repeat(64))]).toEqual([text, undefined, text]);
      expect({ ...dataOf(overridden), sweep: data.sweep }).toEqual({ ...data, seed: 7 });
      const replaced = /^(workload|clients|duration|warmup|drain|sweep|search)$/;
      const kept = Object.fromEntries(Object.entries(data).filter(([key]) => !replaced.test(key)));
      if (!traced) return;
      written++;
      expect(dataOf(traced)).toMatchObject(kept);
    }),
    FUZZ,
  );
  expect(written).toBeGreaterThan(10);
});

test('a quick fix removes no line, and no more than the word that it mends', () => {
  const letters = (text) => text.replace(/\s/g, '').length;
  let fixes = 0;
  fc.assert(
    fc.property(texts, (text) => {
      fc.pre(!text.includes('\r'));
      for (const problem of readScenario(text).diagnostics) {
        for (const fix of fixesFor(problem, text.split('\n'))) {
          fixes++;
          const after = mended(text, fix);
          expect(linesOf(after).length).toBeGreaterThanOrEqual(linesOf(text).length);
          expect(letters(text) - letters(after)).toBeLessThan(12);
        }
      }
    }),
    FUZZ,
  );
  expect(fixes).toBeGreaterThan(10);
});

test.each([
  ['workload: { rate: 1,000/s, cpu: 1ms }', 'comma in its number', undefined],
  ['workload: { load: 0,8, cpu: 1ms }', 'comma in its number', undefined],
  ['workload: { rate: 100 rps, cpu: 1ms }', 'did you mean `100/s`', 'workload: { rate: 100/s, cpu: 1ms }'],
  ['warmup: 2 mins\nworkload: { load: 0.5, cpu: 1ms }', 'did you mean `2min`', 'warmup: 2min'],
  ['name: "web\nworkload: { load: 0.5, cpu: 1ms }', 'is never closed', 'name: "web"'],
])('%j is explained at its line', (line, message, right) => {
  const text = `${line}\nduration: 1h\nnodes: [{ count: 1 }]`;
  const [problem, ...others] = readScenario(text).diagnostics;
  expect([problem.line, problem.message, others]).toEqual([1, expect.stringContaining(message), []]);
  const [fix] = fixesFor(problem, text.split('\n'));
  expect(fix && linesOf(mended(text, fix))[0]).toBe(right);
});
