// The values of an OMNeT++ ini file: numbers, times and `${...}` iterations. Nothing is evaluated.
import { sum } from 'd3-array';
import { quoted } from '../../engine/options';
import { formatQuantity } from '../../engine/quantities/units';
import type { ImportDraft } from './draft';
import type { IniEntry } from './ini-syntax';

export type ValueType = 'time' | 'whole' | 'number';
export type IniValue = string | number;

export const MAX_ITERATION_VALUES = 10_000;

const NANOSECONDS = new Map(
  Object.entries({ d: 864e11, h: 36e11, min: 6e10, s: 1e9, ms: 1e6, us: 1e3, ns: 1, ps: 1e-3, fs: 1e-6, as: 1e-9 }),
);
const DIGITS = String.raw`(?:\d+(?:\.\d+)?|\.\d+|\d+\.(?!\.))(?:[eE][+-]?\d+)?`;
const NUMBER = new RegExp(`^[+-]?${DIGITS}$`);
const TERM = new RegExp(String.raw`(${DIGITS})\s*([a-zA-Zµμ]+)\s*`, 'gy');
const RANGE = new RegExp(String.raw`^(${DIGITS})\s*\.\.\s*(${DIGITS})(?:\s+step\s+(-?${DIGITS}))?$`);

/** Completes a sentence that starts with the key. */
class Problem {
  constructor(readonly text: string) {}
}

/** One value, or the several of an iteration, as a scenario writes them. Empty after an error. */
export function valuesOf(entry: IniEntry, type: ValueType, draft: ImportDraft): IniValue[] {
  const texts = expand(entry.value.trim());
  const values = texts instanceof Problem ? [texts] : texts.map((text) => parse(text, type));
  const problem = values.find((value) => value instanceof Problem);
  if (problem) draft.error(entry.place, `${quoted(entry.key)} ${problem.text}`);
  return problem ? [] : (values as IniValue[]);
}

function expand(value: string): string[] | Problem {
  if (!value.includes('$')) return [value];
  const [, before, inside, after] = /^([^$]*)\$\{([^${}!]*)\}([^$]*)$/.exec(value) ?? [];
  if (inside === undefined || /^\s*[A-Za-z_]\w*\s*$/.test(inside)) {
    return new Problem(
      'depends on another iteration, but a sweep varies each key on its own; give it a plain list such as `${1, 2}`',
    );
  }
  if (before.length + after.length > 20) return new Problem(notPlain(value, 'a list such as `${1, 2}`'));
  const items: string[] = [];
  for (const item of inside.replace(/^\s*[A-Za-z_]\w*\s*=/, '').split(',')) {
    const expanded = item.includes('..') ? expandRange(item.trim()) : [item.trim()];
    if (expanded instanceof Problem) return expanded;
    if (items.push(...expanded) > MAX_ITERATION_VALUES) return tooMany();
  }
  return items.map((item) => before + item + after);
}

function expandRange(text: string): string[] | Problem {
  const match = RANGE.exec(text);
  if (!match)
    return new Problem('has a range that is not understood; write it as `${1..9 step 2}`, with any unit after the `}`');
  const [from, to, step] = [match[1], match[2], match[3] ?? 1].map(Number);
  if (![from, to, step].every(Number.isFinite)) return new Problem('has a number that is too large');
  const count = Math.floor((to - from) / step + 1e-9) + 1;
  if (step === 0 || !(count >= 1)) return new Problem('has a range that never reaches its end; change its `step`');
  if (count > MAX_ITERATION_VALUES) return tooMany();
  return Array.from({ length: count }, (_, index) => {
    const value = from + index * step;
    return Math.abs(value) < Math.abs(step) * 1e-9 && index > 0 ? '0' : String(Number(value.toPrecision(12)));
  });
}

function tooMany(): Problem {
  return new Problem(`is over the limit of ${MAX_ITERATION_VALUES.toLocaleString('en')} values; list fewer`);
}

function notPlain(text: string, wanted: string): string {
  if (text === '') return `is empty; give it ${wanted}`;
  return `is ${quoted(text)}, but only plain values are read, never expressions; write ${wanted}`;
}

function parse(text: string, type: ValueType): IniValue | Problem {
  if (/^-[\d.]/.test(text)) return new Problem('cannot be negative');
  if (/^\d+,\d/.test(text))
    return new Problem('has a comma in its number; write a point for decimals, or `${1, 2}` for a list');
  if (type === 'time') return parseTime(text.replace(/^\+/, ''));
  if (!NUMBER.test(text)) return new Problem(notPlain(text, `a number such as \`${type === 'whole' ? 3 : 0.01}\``));
  const value = Number(text);
  if (!Number.isFinite(value)) return new Problem('is too large');
  return type === 'number' || Number.isInteger(value) ? value : new Problem('must be a whole number');
}

/** Also reads a sum of terms, such as `1min 30s`. */
function parseTime(text: string): IniValue | Problem {
  if (NUMBER.test(text)) return Number(text) === 0 ? 0 : new Problem(`needs a unit, such as ${quoted(`${text}s`)}`);
  const terms = [...text.matchAll(TERM)];
  if (text === '' || terms.map(([term]) => term).join('') !== text) {
    return new Problem(notPlain(text, 'a time such as `0.5s`'));
  }
  const unknown = terms.find(([, , unit]) => !NANOSECONDS.has(unit));
  if (unknown) return new Problem(`has the unknown unit ${quoted(unknown[2])}; use one of s, ms, us, ns, min, h, d`);
  const ns = sum(terms, ([, digits, unit]) => Number(digits) * (NANOSECONDS.get(unit) ?? 0));
  if (!Number.isFinite(ns)) return new Problem('is too large');
  return ns === 0 ? 0 : formatQuantity('time', ns, 15);
}
