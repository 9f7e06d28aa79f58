import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NumberList, releaseRows, sortedTrace } from '../../src/traces/rows/collector';

function collected(times) {
  const [arrivals, rows] = [new NumberList(), new NumberList()];
  times.forEach((time, row) => (arrivals.push(time), rows.push(row)));
  return sortedTrace(arrivals, [['cpuNs', rows]]);
}

function expectSorted(times) {
  const rows = [...times.keys()].sort((a, b) => times[a] - times[b]);
  const { arrivalsNs, cpuNs } = collected(times);
  expect(cpuNs.join()).toBe(rows.join());
  expect(arrivalsNs.join()).toBe(rows.map((row) => times[row] - times[rows[0]]).join());
}

it('sorts rows by arrival, with their fields, and keeps the order of ties', () => {
  const times = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 200, size: 'max' });
  fc.assert(fc.property(times, expectSorted), { seed: 1 });
});

it('does so for more rows than one block holds', () => {
  expectSorted(Array.from({ length: 140_000 }, (_, row) => (row * 7919) % 50_000));
});

it('gives back the memory of a trace that is released', () => {
  const trace = collected([3, 1, 2]);
  releaseRows(trace);
  expect([trace.arrivalsNs.buffer.byteLength, trace.cpuNs.buffer.byteLength]).toEqual([0, 0]);
});
