// Two windows have the Compare screen open.
import { expect, test } from 'vitest';
import { mergedOpen, openComparison } from '../../src/analysis/open-comparison';

const noted = (page, note, rest = {}) =>
  openComparison.parse({ page, hasEdits: note !== '', view: { picks: ['1'], report: { note } }, ...rest });
const notesOf = ({ view, unsaved }) => [view, ...unsaved.map((each) => each.view)].map(({ report }) => report.note);
const start = noted(undefined, '');

test("a click in one window keeps the other's edits, once and at their latest", () => {
  const first = mergedOpen(start, start, noted('a', 'One'), 1);
  const clicked = mergedOpen(start, first, noted('b', ''), 2);
  expect(notesOf(clicked)).toEqual(['', 'One']);
  const second = mergedOpen(first, clicked, noted('a', 'One, two'), 3);
  expect(notesOf(second)).toEqual(['One, two']);
  expect(notesOf(mergedOpen(clicked, second, noted('b', 'Other', { unsaved: clicked.unsaved }), 4))).toEqual([
    'Other',
    'One, two',
  ]);
});

test('a window that has been reloaded goes on with its edits', () => {
  const left = noted('a', 'One');
  expect(notesOf(mergedOpen(left, left, noted('c', 'One, two'), 1))).toEqual(['One, two']);
});

test('what one window set aside or discarded stays so', () => {
  const [old, fresh] = ['Old', 'Fresh'].map((note, leftAt) => ({ ...noted(undefined, note), leftAt }));
  const was = noted('b', '', { unsaved: [old] });
  expect(notesOf(mergedOpen(was, noted('a', '', { unsaved: [fresh] }), was, 2))).toEqual(['', 'Fresh']);
});
