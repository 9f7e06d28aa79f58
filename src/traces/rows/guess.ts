// Guesses the mapping of a table of no known format from the names and values of its columns. The user can override it.
import type { TimeUnit } from '../../engine/trace-options';
import { type Columns, columnsOf, type SampledTable } from '../table';
import { foldedName, kindOfColumn, roughNumber, valuesIn } from '../values/cells';
import { amountWithUnit } from '../values/numbers';
import { epochUnitOf } from '../values/instant';
import type { ColumnKind, TraceGuess } from '../preview';

export interface ColumnSample {
  name: string;
  kind: ColumnKind;
  values: string[];
}

export function samplesOf({ columns, sample }: SampledTable): ColumnSample[] {
  return columns.map((name, column) => {
    const values = valuesIn(sample, column);
    return { name, values, kind: kindOfColumn(values) };
  });
}

// Each list has the likeliest first, and is matched against a name's words in lower case.
export const START = /\b(?:arriv|submit|start|begin|creat|receiv|sent at)/;
const END = /\b(?:end|ended|finish|complet|stop|delet)/;
const STAMP = /\b(?:time ?stamp|date ?time|ts|epoch)\b|^(?:time|t|at)(?: \S+)?$/;
const DURATIONS = [
  /\b(?:cpu|service|exec|execution|run|processing) ?(?:time|duration|[num]?s)\b/,
  /\b(?:elapsed|duration|dur)\b/,
  /\b(?:response|request) ?time\b|\b(?:took|taken|rt|work|service)\b|^cpu$/,
  /\blatency\b/,
];
/** Of the prompt, and of the output. */
export const TOKENS = [
  /\b(?:context|input|prompt|prefill|request) ?(?:tokens?|length|lens?|toks)\b|^(?:isl|tokens in|in tokens)$/,
  /\b(?:generated|output|completion|decode|response) ?(?:tokens?|length|lens?|toks)\b|^(?:osl|tokens out|out tokens)$/,
];
export const FIRST_TOKEN_NAME = /\bttfts?\b|first ?token/;

const UNIT_WORDS: [RegExp, TimeUnit][] = [
  [/\b(?:ns|nsec|nanos?|nanoseconds)\b/, 'ns'],
  [/\b(?:us|usec|micros?|microseconds)\b|[µμ]s/, 'us'],
  [/\b(?:ms|msec|millis?|milliseconds)\b/, 'ms'],
  [/\b(?:s|secs?|seconds)\b/, 's'],
  [/\bminutes\b|\bmins?$/, 'min'],
  [/\bhours\b/, 'h'],
];

export function wordsOf({ name }: { name: string }): string {
  const apart = name.slice(0, 200).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return apart
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function namedUnit(name: string): TimeUnit | undefined {
  return UNIT_WORDS.find(([words]) => words.test(wordsOf({ name })))?.[1];
}

export function columnCalled(columns: readonly ColumnSample[], name: string | undefined): ColumnSample | undefined {
  if (name === undefined) return undefined;
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => foldedName(column.name) === foldedName(name)) ??
    columns[Number(name) - 1]
  );
}

/** Whether only a guess can tell the unit of a column's numbers. */
export function hasUnnamedUnit(columns: readonly ColumnSample[], name: string | undefined): boolean {
  const column = columnCalled(columns, name);
  return column?.kind === 'number' && !namedUnit(column.name) && !epochUnitIn(column.values);
}

/** The unit in which every number in the column is an epoch time. */
export function epochUnitIn(values: readonly string[]): TimeUnit | undefined {
  const units = values.flatMap((value) => roughNumber(value) ?? []).map(epochUnitOf);
  return units.every((unit) => unit === units[0]) ? units[0] : undefined;
}

export function hasFractions(values: readonly string[]): boolean {
  return values.some((value) => roughNumber(value)?.fraction);
}

/** The likeliest unit of a column of durations. Undefined where its cells have units of their own. */
export function guessDurationUnit(columns: readonly ColumnSample[], name: string): TimeUnit | undefined {
  const { cpu } = guessMapping(columns, undefined, name);
  return cpu && 'unit' in cpu ? cpu.unit : undefined;
}

/** The likeliest unit of a column of times. */
export function guessTimeUnit(column: ColumnSample): TimeUnit {
  return namedUnit(column.name) ?? epochUnitIn(column.values) ?? (hasFractions(column.values) ? 's' : 'ms');
}

function timeScore(column: ColumnSample): number {
  const words = wordsOf(column);
  if (column.kind === 'text' || TOKENS.some((name) => name.test(words))) return 0;
  const isDate = column.kind === 'date';
  if (isDate && !column.values.some((value) => /[:T]\d/.test(value))) return 1;
  const isAbsolute = isDate || epochUnitIn(column.values) !== undefined;
  if (!isAbsolute && DURATIONS.some((name) => name.test(words))) return 0;
  const byName = START.test(words) ? 4 : END.test(words) ? 2 : STAMP.test(words) ? 3 : 0;
  const score = byName + (isDate ? 3 : isAbsolute ? 1.75 : 0);
  // A time that never changes is likelier that of something else, such as the start of the server.
  return column.values.length > 2 && new Set(column.values).size === 1 ? score / 10 : score;
}

function hasUnits({ values }: ColumnSample): boolean {
  return (
    values.length > 0 &&
    values.filter((value) => amountWithUnit(value, 'time', roughNumber) !== undefined).length * 2 > values.length
  );
}

function guessCpu(columns: readonly ColumnSample[], time: TraceGuess['time'], given?: string): TraceGuess['cpu'] {
  const numbers = columns.filter(
    (column) => (column.kind === 'number' || hasUnits(column)) && column.name !== time?.column,
  );
  const named = (name: RegExp): ColumnSample[] => numbers.filter((column) => name.test(wordsOf(column))).slice(0, 1);
  // A column with gaps usually lacks the requests that timed out, which are the slowest.
  const [likeliest] = DURATIONS.flatMap(named).sort((a, b) => b.values.length - a.values.length);
  const withUnits = numbers.filter(hasUnits);
  const duration =
    given === undefined
      ? (likeliest ?? (withUnits.length === 1 ? withUnits[0] : undefined))
      : columnCalled(columns, given);
  if (given !== undefined && !duration) return { column: given };
  if (duration && hasUnits(duration)) return { column: duration.name };
  if (duration) {
    const isWhole = !duration.values.some((value) => /[.,]\d/.test(value));
    const isEpochClock = epochUnitIn(columns.find(({ name }) => name === time?.column)?.values ?? []) !== undefined;
    // A clock that counts from the start of the file is likely in the durations' unit. An epoch time tells nothing.
    const clockUnit = wordsOf(duration) === 'elapsed' || (isEpochClock && time?.unit === 's') ? undefined : time?.unit;
    return { column: duration.name, unit: namedUnit(duration.name) ?? clockUnit ?? (isWhole ? 'ms' : 's') };
  }
  const costs = TOKENS.flatMap((name) => named(name).map((column) => [column.name, '']));
  if (costs.length > 0) return { perUnit: Object.fromEntries(costs) as Record<string, string> };
  const start = columns.find(({ name }) => name === time?.column);
  const end = columns.find((column) => column !== start && column.kind === start?.kind && END.test(wordsOf(column)));
  return start && end && { from: start.name, to: end.name, ...(time?.unit && { unit: time.unit }) };
}

const HTTP_STATUS = /^[1-5]\d\d(?:[.,]0+)?$/;
const VERDICT = /^(?:true|false|ok|ko|success|error|fail(?:ed|ure)?|timeout)$/i;

/** The columns that say where each request went, and how it ended. */
export function guessRoles(columns: readonly ColumnSample[]): Pick<TraceGuess, 'server' | 'service' | 'status'> {
  const among = (isFit: (column: ColumnSample) => boolean): Columns =>
    columnsOf(
      columns.filter(isFit).map(({ name }) => name),
      [],
    );
  const areAll =
    (pattern: RegExp) =>
    ({ values }: ColumnSample) =>
      values.filter((value) => pattern.test(value)).length > 0.9 * values.length;
  // A field of a text log has no name to go by.
  const fields = columns.filter((column) => column.name.startsWith('field ') && areAll(HTTP_STATUS)(column));
  const roles = {
    server: among(() => true).find('server', 'upstream', 'replica', 'instance', 'pod', 'worker', 'node', 'backend'),
    service: among((column) => column.kind === 'text' && !hasUnits(column)).find('service', 'service_name'),
    status:
      among((column) => areAll(HTTP_STATUS)(column) || areAll(VERDICT)(column)).find(
        ...['status', 'status_code', 'http_status', 'response_code', 'code', 'success', 'result'],
      ) ??
      columns.find((column) => /\bstatus(?: code)?$/.test(wordsOf(column)) && areAll(HTTP_STATUS)(column))?.name ??
      fields.find(({ values }) => values.includes('200') && new Set(values).size <= 12)?.name,
  };
  return Object.fromEntries(Object.entries(roles).flatMap(([role, column]) => (column ? [[role, { column }]] : [])));
}

/** The columns of times and durations, unless they are given, and their units. */
export function guessMapping(columns: readonly ColumnSample[], timeColumn?: string, cpuColumn?: string): TraceGuess {
  const scores = columns.map(timeScore);
  const best = Math.max(0, ...scores);
  const column =
    timeColumn === undefined
      ? best > 0
        ? columns[scores.indexOf(best)]
        : undefined
      : (columnCalled(columns, timeColumn) ?? { name: timeColumn, kind: 'text', values: [] });
  const time: TraceGuess['time'] = column && {
    column: column.name,
    ...(column.kind === 'number' && { unit: guessTimeUnit(column) }),
  };
  const cpu = guessCpu(columns, time, cpuColumn);
  if (column && time && cpu && !('perUnit' in cpu) && END.test(wordsOf(column))) time.marks = 'end';
  return { ...(time && { time }), ...(cpu && { cpu }) };
}
