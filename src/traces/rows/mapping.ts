// Fills in what a reading leaves out, such as its columns: from what the format is known to mean, or else by a guess.
import { readingKeys, type TimeUnit, type TraceReading } from '../../engine/trace-options';
import { TraceError, type TraceNote } from '../error';
import { SWF_MAPPING } from '../formats/swf';
import type { TraceGuess } from '../preview';
import { columnsOf, type KnownFormat, type SampledTable } from '../table';
import { shortNames } from './column';
import {
  columnCalled,
  FIRST_TOKEN_NAME,
  guessDurationUnit,
  guessMapping,
  guessTimeUnit,
  hasUnnamedUnit,
  samplesOf,
  wordsOf,
} from './guess';
import { type GuessedUnit, LONGEST_NS } from './plausible';
import { countColumnsIn } from './tokens';

export interface ColumnMapping {
  reading: TraceReading & { time: { column: string } };
  known?: KnownFormat;
  notes: TraceNote[];
  guessedUnit?: GuessedUnit;
}

/** As YAML on one line. */
function written(value: unknown): string {
  if (typeof value !== 'object') return shortNames([String(value)])[0];
  return `{ ${Object.entries(value as object)
    .map(([key, each]) => `${key}: ${written(each)}`)
    .join(', ')} }`;
}

export function guessInWords(guess: object): string {
  return new Intl.ListFormat('en').format(Object.entries(guess).map(([key, value]) => `\`${key}: ${written(value)}\``));
}

export interface CompletedKeys {
  /** The guessed keys, merged with those that the user gave. */
  keys: Required<Pick<TraceGuess, 'time'>> & Pick<TraceGuess, 'cpu'>;
  /** The keys that had to be guessed, in whole or in part. */
  guess: Pick<TraceGuess, 'time' | 'cpu'>;
  guessedUnit?: GuessedUnit;
  /** Where the table has no durations, but counts tokens. */
  tokens: string[];
}

/** The time and the duration of a table of no known format. */
export function completed(
  table: SampledTable,
  { time: given = {}, cpu: givenCpu }: TraceReading,
  longestNs: number,
): CompletedKeys {
  const samples = samplesOf(table);
  const guess = guessMapping(samples, given.column, givenCpu?.column);
  const tokens = guess.cpu && 'perUnit' in guess.cpu ? Object.keys(guess.cpu.perUnit) : [];
  if (!guess.time) {
    const names = shortNames(table.columns.slice(0, 20)).join(', ');
    throw new TraceError(['time'], `which column has the times? Give one of ${names}, as in \`time: { column: … }\``);
  }
  // A start and an end have one unit.
  const isInterval = guess.cpu !== undefined && 'to' in guess.cpu && guess.time.unit !== undefined;
  const time = { ...guess.time, ...(isInterval && givenCpu?.unit && { unit: givenCpu.unit }), ...given };
  const isGiven = givenCpu?.perUnit !== undefined || givenCpu?.from !== undefined;
  const guessed =
    isGiven || tokens.length > 0 ? undefined : (guess.cpu as Exclude<TraceGuess['cpu'], { perUnit: unknown }>);
  const cpu = guessed && { ...guessed, ...('to' in guessed && given.unit && { unit: given.unit }), ...givenCpu };
  const column = cpu && ('to' in cpu ? time.column : cpu.column);
  const isUnitGuessed = !givenCpu?.unit && !(cpu && 'to' in cpu && given.unit) && hasUnnamedUnit(samples, column);
  const isNew = (found: object | undefined, own: object = {}): boolean =>
    Object.keys(found ?? {}).some((key) => !(key in own));
  return {
    keys: { time, ...(cpu && { cpu: cpu as TraceGuess['cpu'] }) },
    guess: { ...(isNew(time, given) && { time }), ...(isNew(cpu, givenCpu) && { cpu: cpu as TraceGuess['cpu'] }) },
    guessedUnit:
      isUnitGuessed && cpu?.unit
        ? { source: `\`${shortNames([column ?? ''])[0]}\``, unit: cpu.unit, longestNs }
        : undefined,
    tokens,
  };
}

export function withoutCosts(tokens: string[]): string {
  const costs = shortNames(tokens).map((name) => `${name}: …`);
  return `the file counts tokens and has no durations; a trace can give each its cost on your system, as in \`cpu: { perUnit: { ${costs.join(', ')} } }\`, or be the workload of a service with \`batching\`, whose times a fit finds from a benchmark`;
}

/** `cpu` may give nothing but the unit of the format's own durations. */
function knownMapping(known: KnownFormat, { time = {}, cpu: given, ...rest }: TraceReading): ColumnMapping {
  const isUnitAlone = given !== undefined && !(given.column ?? given.perUnit ?? given.from);
  const [cpu, unit] = isUnitAlone ? [undefined, given.unit] : [given, undefined];
  const [total, own] = [known.total, known.own].map((timing) => timing && { ...timing, unit: unit ?? timing.unit });
  const timed = total ?? own;
  if (isUnitAlone && !timed) throw new TraceError(['cpu'], withoutDurations(known.name));
  const message =
    (timed ?? cpu) ? !given && known.assumed : `only arrivals are replayed, as ${withoutDurations(known.name)}`;
  return {
    reading: {
      ...rest,
      cpu,
      time: { ...time, column: known.stamp, marks: time.marks ?? ((timed ?? cpu) ? known.marks : 'start') },
    },
    known: { ...known, total, own },
    notes: [message, !cpu && known.remark].flatMap((text) => (text ? { key: ['file'], message: text } : [])),
    guessedUnit:
      timed && !given && known.isUnitASetting
        ? { source: `\`${timed.column}\``, unit: timed.unit, longestNs: LONGEST_NS.request }
        : undefined,
  };
}

/** For a reading that names its columns. Only the unit of the durations may be left out, and is then guessed. */
function givenMapping(table: SampledTable, reading: ColumnMapping['reading']): ColumnMapping {
  const { time, cpu } = reading;
  const samples = cpu && !cpu.unit ? samplesOf(table) : [];
  const column = columnCalled(samples, cpu?.from ?? cpu?.column);
  if (column?.kind !== 'number') return { reading, notes: [] };
  const isTimeColumn = column === columnCalled(samples, time.column);
  const unit = cpu?.from
    ? (isTimeColumn && time.unit) || guessTimeUnit(column)
    : guessDurationUnit(samples, column.name);
  const withUnit = { ...reading, cpu: { ...cpu, unit } };
  if (!unit || !hasUnnamedUnit(samples, column.name)) return { reading: withUnit, notes: [] };
  const source = `\`${shortNames([column.name])[0]}\``;
  const message = `the file does not name the unit of ${source}, so ${guessInWords({ cpu: { unit } })} is a guess; check it`;
  return {
    reading: withUnit,
    notes: [{ key: ['cpu'], message }],
    guessedUnit: { source, unit, longestNs: LONGEST_NS.job },
  };
}

/** The public traces whose timestamps are bare numbers, each with columns that tell it from others. */
const TOKEN_CLOCKS: [columns: string[], unit: TimeUnit][] = [
  [['timestamp', 'chat_id', 'hash_ids'], 's'], // Qwen's, from Alibaba's Bailian
  [['timestamp', 'input_length', 'output_length'], 'ms'], // Mooncake's
  [['Timestamp', 'Request tokens', 'Response tokens'], 's'], // BurstGPT's
];

/** When the requests to a model server arrived. `isGuess` where nothing names the unit. */
export function tokenClockOf(
  table: SampledTable,
  given: TraceReading['time'] = {},
): { time: CompletedKeys['keys']['time']; isGuess: boolean } {
  // A column such as `first_token_timestamp` is not the arrival.
  const samples = samplesOf(table).filter((column) => !FIRST_TOKEN_NAME.test(wordsOf(column)));
  const column = given.column ?? guessMapping(samples).time?.column;
  const { marks, ...time } = completed(table, { time: { ...given, ...(column && { column }) } }, Infinity).keys.time;
  const { find } = columnsOf(table.columns, []);
  const isOpen = !given.unit && hasUnnamedUnit(samples, time.column);
  const [, unit] = TOKEN_CLOCKS.find(([names]) => isOpen && names.every((name) => find(name))) ?? [];
  return { time: { ...time, ...(unit && { unit }), ...(marks && { marks }) }, isGuess: isOpen && !unit };
}

/** A model server's times follow from the tokens, so no column of durations is guessed. */
function tokenMapping(table: SampledTable, reading: TraceReading): ColumnMapping {
  const { time, isGuess } = tokenClockOf(table, reading.time);
  const cpu = reading.cpu ?? (time.marks === 'end' ? completed(table, reading, Infinity).keys.cpu : undefined);
  const message = `the file does not name the unit of its times, so ${guessInWords({ time })} is a guess; check it`;
  return {
    reading: { ...reading, time, cpu: cpu as TraceReading['cpu'] },
    notes: isGuess ? [{ key: ['file'], message }] : [],
  };
}

export function mappingOf(table: SampledTable, reading: TraceReading): ColumnMapping {
  const { time = {} } = reading;
  if (table.format === 'swf') {
    const { column = SWF_MAPPING.time.column, unit = SWF_MAPPING.time.unit } = time;
    const cpu = (reading.cpu?.perUnit ?? reading.cpu?.from) ? reading.cpu : { ...SWF_MAPPING.cpu, ...reading.cpu };
    return { reading: { ...reading, time: { ...time, column, unit }, cpu }, notes: [] };
  }
  if (time.column !== undefined) return givenMapping(table, { ...reading, time: { ...time, column: time.column } });
  if (table.known) return knownMapping(table.known, reading);
  if (reading.tokens && Object.values(countColumnsIn(table)).some(Boolean)) return tokenMapping(table, reading);
  const { keys, guess, guessedUnit, tokens } = completed(table, reading, LONGEST_NS.job);
  const cpu = readingKeys.cpu.parse(keys.cpu) ?? reading.cpu;
  const messages = [
    `the format is not a known one, so ${guessInWords(guess)} is a guess; check it, and write it into the trace`,
    ...(tokens.length > 0 && !cpu ? [`only arrivals are replayed, as ${withoutCosts(tokens)}`] : []),
  ];
  return {
    reading: { ...reading, time: keys.time, cpu },
    notes: messages.map((message) => ({ key: ['file'], message })),
    guessedUnit,
  };
}

export function withoutDurations(name: string): string {
  return `the file is ${name} in which no duration was found; log one, such as \`$request_time\` or \`%D\`, or give the line that wrote the log as \`format\``;
}
