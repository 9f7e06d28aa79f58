/** Parsed values are in nanoseconds, bytes, bytes per second, events per second, and plain numbers. */
export type Dimension = 'time' | 'size' | 'bandwidth' | 'rate' | 'count';

type UnitTable = ReadonlyMap<string, number>;

const TIME = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 36e11, d: 864e11 };
const TIME_SPELLINGS = { ...TIME, µs: 1e3, μs: 1e3, sec: 1e9 };
const DECIMAL = { '': 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12 };
const PREFIXES = { ...DECIMAL, K: 1e3, Ki: 0x400, Mi: 0x100000, Gi: 0x40000000, Ti: 0x10000000000 };

function prefixed(unit: string, size: number, prefixes: Record<string, number> = PREFIXES): [string, number][] {
  return Object.entries(prefixes).map(([prefix, factor]) => [prefix + unit, factor * size]);
}

function per(times: Record<string, number>): [string, number][] {
  return Object.entries(times).map(([unit, ns]) => [`/${unit}`, 1e9 / ns]);
}

const UNITS: Record<Dimension, UnitTable> = {
  time: new Map(Object.entries(TIME_SPELLINGS)),
  size: new Map(prefixed('B', 1)),
  bandwidth: new Map([...prefixed('bit/s', 1 / 8), ...prefixed('bps', 1 / 8), ...prefixed('B/s', 1)]),
  rate: new Map(per(TIME_SPELLINGS)),
  count: new Map([['', 1]]),
};

/** The units that `formatQuantity` writes, smallest first. */
const WRITTEN: Record<Dimension, [string, number][]> = {
  time: Object.entries(TIME).slice(0, 4),
  size: prefixed('B', 1, DECIMAL),
  bandwidth: prefixed('bit/s', 1 / 8, DECIMAL),
  rate: [['/s', 1]],
  count: [['', 1]],
};

/** Units to offer in messages and completion. The first is the likeliest. */
export const USUAL_UNITS: Record<Dimension, readonly string[]> = {
  time: ['ms', 'ns', 'us', 's', 'min', 'h', 'd'],
  size: ['B', 'kB', 'KiB', 'MB', 'MiB', 'GB', 'GiB'],
  bandwidth: ['Gbit/s', 'Mbit/s', 'kbit/s', 'Gbps', 'MB/s'],
  rate: ['/s', '/ms', '/us', '/min', '/h'],
  count: [''],
};

const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(.*)$/i;

export const COMMA_IN_NUMBER = 'has a comma in its number; write a point for decimals and nothing between thousands';

/** Unambiguous alternative spellings of units. */
const SPOKEN: [RegExp, string][] = [
  [/^(secs|seconds?)$/, 's'],
  [/^(msecs?|millis(econds?)?)$/, 'ms'],
  [/^(usecs?|micros(econds?)?)$/, 'us'],
  [/^(mins|minutes?)$/, 'min'],
  [/^(hrs?|hours?)$/, 'h'],
  [/^days?$/, 'd'],
  [/^([rqt]ps|hz|(req(uests)?)?\/s(ec(ond)?)?)$/, '/s'],
  [/^(rpm|(req(uests)?)?\/min(ute)?)$/, '/min'],
];

/** A `problem` completes a sentence that starts with the key's name. */
export type ParsedQuantity = { value: number } | { problem: string };

export function parseQuantity(dimension: Dimension, input: string | number): ParsedQuantity {
  const text = String(input).trim();
  const [usual] = USUAL_UNITS[dimension];
  if (/^\d+,\d/.test(text)) return { problem: COMMA_IN_NUMBER };
  const match = QUANTITY.exec(text);
  if (!match) return { problem: `must be a number${usual && ' with a unit'}, such as \`5${usual}\`` };
  const [, digits, rest] = match;
  const unit = rest.replace(/\s/g, '');
  const amount = Number(digits);
  if (amount < 0) return { problem: 'cannot be negative' };
  if (amount === 0 && unit === '') return { value: 0 };

  const factor = UNITS[dimension].get(unit);
  if (factor === undefined) return { problem: unitProblem(dimension, digits, unit) };
  // Sixteen digits would show the binary error in a product such as 1.1 * 1000.
  const product = amount * factor;
  const value = Number.isInteger(product) ? product : Number(product.toPrecision(15));
  return Number.isFinite(value) ? { value } : { problem: 'is too large' };
}

function unitProblem(dimension: Dimension, digits: string, unit: string): string {
  const usual = USUAL_UNITS[dimension];
  if (dimension === 'count')
    return `is a plain number; write \`${/^k$/i.test(unit) ? Number(`${digits}e3`) : digits}\``;
  if (unit === '') return `needs a unit, such as \`${digits}${usual[0]}\``;
  // "Mb" and "Gb/s" could mean bits or bytes, so letter case is never guessed where b is involved.
  const meant = SPOKEN.find(([spoken]) => spoken.test(unit.toLowerCase()))?.[1] ?? unit.toLowerCase();
  const recased = /b/i.test(unit) ? undefined : usual.find((known) => known === meant);
  const fix = recased ? `did you mean \`${digits}${recased}\`?` : `use one of ${usual.join(', ')}`;
  return `has the unknown unit \`${unit.slice(0, 20)}\`; ${fix}`;
}

/** One spelling for each value, which `parseQuantity` reads back. */
export function formatQuantity(dimension: Dimension, value: number, digits = 12): string {
  if (value === 0) return '0';
  const units = WRITTEN[dimension];
  const [unit, factor] = units.findLast(([, size]) => size <= value) ?? units[0];
  return `${Number((value / factor).toPrecision(digits))}${unit}`;
}

/** Reads a quantity whose dimension is not known beforehand, such as a swept value. */
export function recognizeQuantity(text: string): { dimension: Dimension; value: number } | undefined {
  for (const dimension of ['count', 'time', 'size', 'bandwidth', 'rate'] as const) {
    const parsed = parseQuantity(dimension, text);
    if ('value' in parsed) return { dimension, value: parsed.value };
  }
  return undefined;
}
