// Numbers as programs and spreadsheets write them.
import { parseQuantity } from '../../engine/quantities/units';
import type { DecimalMark } from '../../engine/trace-options';

/** A number in three parts, since one double cannot hold the 19 digits of an epoch time in nanoseconds. */
export interface Decimal {
  isNegative: boolean;
  billions: number;
  ones: number;
  fraction: number;
  /** It has neither a point nor a comma, so the decimal mark does not matter. */
  isPlain: boolean;
}

const ZERO = 0x30;
const MARK_CODES = { point: 0x2e, comma: 0x2c };
const FRACTION_DIGITS = 15;
const LONGEST = 100;

/** Sign, whole part with thousands, the thousands separator, bare whole part, fraction, exponent. */
const SPELLINGS = {
  point: /^([+−-])?(?:([1-9]\d{0,2}([,'’\s])\d{3}(?:\3\d{3})*)|(\d*))(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i,
  comma: /^([+−-])?(?:([1-9]\d{0,2}([.'’\s])\d{3}(?:\3\d{3})*)|(\d*))(?:,(\d*))?(?:e([+-]?\d{1,3}))?$/i,
};

export function parseNumber(text: string, mark: DecimalMark): Decimal | undefined {
  return text.length > LONGEST ? undefined : (parseBare(text, MARK_CODES[mark]) ?? parseSpelled(text, mark));
}

/** Digits with at most one decimal mark, which is what nearly every cell holds. */
function parseBare(text: string, markCode: number): Decimal | undefined {
  const { length } = text;
  let markAt = length;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) continue;
    if (code !== markCode || markAt < length) return undefined;
    markAt = at;
  }
  if (markAt === 0) return undefined;
  const onesAt = Math.max(0, markAt - 9);
  let scale = 1;
  const end = Math.min(length, markAt + 1 + FRACTION_DIGITS);
  for (let at = markAt + 1; at < end; at++) scale *= 10;
  return {
    isNegative: false,
    billions: digitsIn(text, 0, onesAt),
    ones: digitsIn(text, onesAt, markAt),
    fraction: digitsIn(text, markAt + 1, end) / scale,
    isPlain: markAt === length,
  };
}

/** The number that the digits from `start` until `end` spell. */
export function digitsIn(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) value = value * 10 + (text.charCodeAt(at) - ZERO);
  return value;
}

function parseSpelled(text: string, mark: DecimalMark): Decimal | undefined {
  const narrow = text.replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize('NFKC'));
  const match = SPELLINGS[mark].exec(narrow);
  if (!match) return undefined;
  const [, sign = '+', grouped, , bare, fraction = '', exponent] = match;
  const whole = bare ?? grouped.replace(/\D/g, '');
  const digits = whole + fraction;
  if (digits === '' || (grouped && exponent)) return undefined;
  const pointAt = whole.length + Number(exponent ?? 0);
  const shifted =
    pointAt > 0
      ? `${digits.slice(0, pointAt).padEnd(pointAt, '0')}.${digits.slice(pointAt)}`
      : `0.${'0'.repeat(-pointAt)}${digits}`;
  const number = parseBare(shifted, MARK_CODES.point) as Decimal;
  number.isNegative = sign !== '+' && /[1-9]/.test(digits);
  number.isPlain = !/[.,]/.test(narrow);
  return number;
}

/** The size of `number` times `factor`. The parts are multiplied apart, so a whole product below 2^53 is exact. */
export function scaledDecimal({ billions, ones, fraction }: Decimal, factor: number): number {
  return (billions * 1e9 + ones) * factor + fraction * factor;
}

/** Below 0 if `a` is the smaller, and 0 if they are equal. */
export function compareNumbers(a: Decimal, b: Decimal): number {
  const sign = a.isNegative ? -1 : 1;
  if (a.isNegative !== b.isNegative) return sign;
  return sign * (a.billions - b.billions || a.ones - b.ones || a.fraction - b.fraction);
}

/** Go writes minutes as `m`, in a duration such as `1m2.5s`. */
const UNIT_NAMES: Record<string, string | undefined> = {
  m: 'min',
  secs: 's',
  seconds: 's',
  msec: 'ms',
  msecs: 'ms',
  usec: 'us',
  usecs: 'us',
  micros: 'us',
  millis: 'ms',
};

/** The nanoseconds or bytes in a cell such as `100 ms` or `1m2.5s`. */
export function amountWithUnit(
  text: string,
  dimension: 'time' | 'size',
  numberOf: (digits: string) => Decimal | undefined,
): number | undefined {
  const parts = text.length > LONGEST ? [] : text.split(/(\p{L}+)/u);
  if (parts.length < 3 || parts.at(-1) !== '') return undefined;
  let sum = 0;
  for (let at = 0; at + 1 < parts.length; at += 2) {
    const unit = dimension === 'time' ? parts[at + 1].toLowerCase() : parts[at + 1];
    const one = parseQuantity(dimension, `1${UNIT_NAMES[unit] ?? unit}`);
    const number = 'value' in one ? numberOf(parts[at].trim()) : undefined;
    if (!number || number.isNegative || 'problem' in one) return undefined;
    sum += scaledDecimal(number, one.value);
  }
  return sum;
}
