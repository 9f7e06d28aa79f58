import { expect, test } from 'vitest';
import { checkFit } from '../../src/analysis/fit-check';
import { withFitMark } from '../../src/scenario/fit-mark';

const SIMULATED = { duration: '1s', nodes: [{}], workload: { rate: '1/s', cpu: '1ms' } };

function runOf(experiment, settings, completed, [mean, p50, p95, p99]) {
  const point = { experiment, name: `run ${experiment}`, index: 0, params: {}, settings };
  return {
    point,
    replication: 0,
    summary: { latency: { mean, p50, p95, p99 }, measuredTasks: { completed, failed: 0 } },
  };
}

const FITTED = withFitMark('name: A\nnodes: [{ cores: 2 }]\n');
const verdictOn = (requests, figures, text = FITTED) =>
  checkFit([runOf(1, { model: 'measured' }, requests, [1, 1, 2, 4]), runOf(2, SIMULATED, 1e4, figures)], () => text)
    .verdict;

test('a deliberate change is no bad fit, and a new name is no change', () => {
  expect(verdictOn(5000, [2, 2, 4, 8], FITTED.replace('cores: 2', 'cores: 1'))).toMatch(
    /^This scenario has been changed/,
  );
  expect(verdictOn(5000, [2, 2, 4, 8], FITTED.replace('name: A', 'name: B'))).toMatch(
    /does not reproduce the recording. Check/,
  );
});

test('a fit is judged only by the figures that its recording can settle', () => {
  expect(verdictOn(5000, [1.025, 1, 2, 4.1])).toMatch(
    /^The scenario reproduces the recording within 3%. That proves little/,
  );
  expect(verdictOn(5000, [1, 1, 2, 5])).toMatch(/^The scenario does not reproduce/);
  expect(verdictOn(500, [1, 1, 2, 5])).toMatch(/within 1%.* The p99 is not judged, on only 500 requests/);
  expect(verdictOn(30, [1, 2, 3, 5])).toMatch(/recording's mean within 1%.* The percentiles are not judged/);
  expect(checkFit([1, 2].map((number) => runOf(number, SIMULATED, 10, [1, 1, 1, 1])))).toBeNull();
});

test('only a fit that has predicted a higher load gets a tick', () => {
  const markOf = (busyError, text = FITTED, mean = 1) => {
    const simulated = runOf(2, { ...SIMULATED, fitted: { busyError } }, 1e4, [mean, 1, 2, 4]);
    return checkFit([runOf(1, { model: 'measured' }, 5000, [1, 1, 2, 4]), simulated], () => text).mark;
  };
  expect([0.1, undefined, 0.11].map((error) => markOf(error))).toEqual(['good', 'neutral', 'warning']);
  expect(markOf(0.05, FITTED, 2)).toBe('warning');
  expect(markOf(0.05, FITTED.replace('cores: 2', 'cores: 1'))).toBe('neutral');
  expect(markOf(0.05, 'name: A')).toBe('neutral');
});
