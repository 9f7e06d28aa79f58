// A cluster runs tasks, and a system of services answers requests. Results use the word of their model.
import { modelOf } from '../engine/models';
import type { Mapping } from '../scenario/data';
import { capitalized } from './labels';

export type Noun = 'task' | 'request';

export function nounOf(runs: readonly { point: { settings: Mapping } }[]): Noun {
  return runs.length > 0 && runs.every(({ point }) => modelOf(point.settings).noun === 'request') ? 'request' : 'task';
}

/** For a label, unit or sentence of our own, and never for one that holds a user's names. */
export function worded(text: string, noun: Noun): string {
  return text.replace(/\b[Tt]ask(?=s?\b)/g, (word) => (word === 'Task' ? capitalized(noun) : noun));
}
