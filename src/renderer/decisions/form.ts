// What is typed into the form of a question, and the values that it stands for.
import { formatQuantity, parseQuantity } from '../../engine/quantities/units';
import type { DesignChoice } from '../../scenario/question-choices';

type Values = DesignChoice['values'];

export const LASTING = 'The search is of a lasting load like the benchmark’s, in place of its short replay.';

export function valuesText(values: Values): string {
  return Array.isArray(values) ? values.join(', ') : `${values.from} to ${values.to}`;
}

/** Reads `2 to 40` or `2, 4, 8`. Undefined where it is neither, or sizes are not whole numbers from 1. */
export function valuesIn(text: string, areSizes: boolean): Values | undefined {
  const [, from, to] = /^\s*(\d+)\s*(?:to|-|–|\.\.)\s*(\d+)\s*$/i.exec(text)?.map(Number) ?? [];
  if (areSizes && from !== undefined) return from >= 1 && from <= to ? { from, to } : undefined;
  const words = text.split(/[\s,;]+/).filter(Boolean);
  if (words.length === 0 || (areSizes && !words.every((word) => /^[1-9]\d*$/.test(word)))) return undefined;
  return areSizes ? words.map(Number) : words;
}

/** A time as a scenario writes it, or what is wrong with it. */
export function limitIn(text: string): { limit: string } | { problem: string } {
  const parsed = parseQuantity('time', text.replace('µ', 'u'));
  if ('problem' in parsed) return { problem: `The limit ${parsed.problem}.` };
  return parsed.value > 0 ? { limit: formatQuantity('time', parsed.value) } : { problem: 'The limit must be above 0.' };
}

/** A round limit of about twice what was measured. */
export function suggestedLimit(seconds: number | null | undefined): string {
  return seconds ? formatQuantity('time', Number((2e9 * seconds).toPrecision(1))) : '';
}
