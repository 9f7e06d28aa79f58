// Simulations run at normal priority, so that other programs cannot starve them, and rest while the window is in use.
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';

/** The environment variable that names the file which the app touches while its window is in use. */
export const IN_USE_MARK = 'RACKBENCH_IN_USE_MARK';

/** A touch counts for this long, which covers the drawing that a click sets off. */
const IN_USE_MS = 600;
const WORK_MS = 10;
/** What the workers together leave to the window. */
const SPARED_CORES = 1.5;
const MOST_REST = 0.75;

/** How long a worker rests after `WORK_MS` of work, given how long ago the window was used. */
export function restMs(sinceUseMs: number, cores: number): number {
  const share = Math.min(MOST_REST, SPARED_CORES / cores);
  return Math.abs(sinceUseMs) < IN_USE_MS ? (WORK_MS * share) / (1 - share) : 0;
}

const mark = process.env[IN_USE_MARK];
const cores = availableParallelism();
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
let lookedAt = 0;

/** Call often during a simulation. A simulation never yields to receive a message, so the signal is a file's time. */
export function giveWay(): void {
  if (!mark || performance.now() - lookedAt < WORK_MS) return;
  const usedAt = statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  Atomics.wait(neverSignalled, 0, 0, restMs(Date.now() - usedAt, cores));
  lookedAt = performance.now();
}
