// How the rows of a trace file become tasks.
import { z } from 'zod';
import { RUN_LIMITS } from './limits';
import { choice, label, quantity, section, wholeNumber } from './options';
import { parseQuantity } from './quantities/units';

/** What one trace may ask of the machine. */
export const TRACE_LIMITS = {
  /** Rows kept, after the window and the filter. */
  rows: 20_000_000,
  /** Characters in a row, which may span several lines inside quotes. */
  lineLength: 1_000_000,
  columns: 1000,
  /** Bytes of text, counted after decompression. */
  bytes: 16e9,
  /** Lines above the first row of data, such as a title, comments and the header. */
  headLines: 1000,
  /** From the first arrival that is kept to the last. */
  spanNs: RUN_LIMITS.durationNs,
  /** How far into a file a window may lie. */
  windowNs: 36_500 * 86_400 * 1e9,
  /** Values in one column's filter. */
  filterValues: 10_000,
  /** Files that are read as one. */
  files: 1000,
  /** Rows in one row group of a Parquet file, which is read whole. */
  groupRows: 5_000_000,
  /** Different servers in a log, or instances in spans. */
  servers: 10_000,
  /** Services in a log, each of which is a reading of its own, and in spans. */
  backends: 50,
  services: 500,
  spans: 3_000_000,
  /** Characters in a line of spans, or between two spans of a JSON document. */
  spanText: 50_000_000,
  /** Characters in the JSON of a model server's benchmark, which is parsed whole. */
  benchmarkText: 500_000_000,
  /** Different blocks in the prompts of a trace. */
  blocks: 10_000_000,
} as const;

/** The most tokens in a prompt, or in an output. */
export const TOKEN_LIMIT = 10_000_000;

/** One entry for each task, sorted stably by arrival. Times are whole nanoseconds, and the first arrival is 0. */
export interface Trace {
  arrivalsNs: Float64Array;
  cpuNs?: Float64Array;
  ioNs?: Float64Array;
  payloadBytes?: Float64Array;
  /** Equal for rows whose key cells are equal. No text is kept. */
  keys?: Float64Array;
  /** Of a recording: where each row ended, and how. Of a replay with `fail: trace`: its `RowEnding`. */
  outcomes?: Float64Array;
  /** Of requests to a model server: whole numbers from 1. */
  promptTokens?: Float64Array;
  outputTokens?: Float64Array;
  /** Of a model server's recording: from each row's arrival to its first token. */
  firstTokenNs?: Float64Array;
  /** The number of each row's last block in `blockParents`, or 0 for a row with no blocks. */
  lastBlocks?: Float64Array;
  /**
   * A prefix tree, with an entry for each block and not for each row: the number of the block before it, or 0. Blocks
   * are numbered from 1, and a number stands for the whole prefix up to that block.
   */
  blockParents?: Float64Array;
}

/** A recorded request's mean time between its tokens, or NaN if it has only one. */
export function tokenGapNs({ cpuNs, firstTokenNs, outputTokens }: Trace, row: number): number {
  if (!cpuNs || !firstTokenNs || !outputTokens || outputTokens[row] < 2) return NaN;
  return (cpuNs[row] - firstTokenNs[row]) / (outputTokens[row] - 1);
}

export enum RowEnding {
  Served,
  Failed,
  /** It failed before it reached a server. */
  TurnedAway,
}

export function endingIn(outcome: number): RowEnding {
  return isFailure(outcome) ? RowEnding.Failed : RowEnding.Served;
}

export function outcomeOf(server: number, hasFailed: boolean): number {
  return 2 * server + Number(hasFailed);
}

export function serverIn(outcome: number): number {
  return outcome >> 1;
}

export function isFailure(outcome: number): boolean {
  return (outcome & 1) === 1;
}

export const TIME_UNITS = ['ns', 'us', 'ms', 's', 'min', 'h', 'd'] as const;
export const SIZE_UNITS = ['B', 'kB', 'KiB', 'MB', 'MiB', 'GB', 'GiB'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

/** Where a task's CPU time, IO time or payload comes from: one of `column`, `perUnit`, and `from` with `to`. */
export interface FieldMapping<Unit> {
  column?: string;
  unit?: Unit;
  /** Nanoseconds or bytes for each unit in a column. */
  perUnit?: Record<string, number>;
  from?: string;
  to?: string;
}

const COLUMN_HELP = 'The name of the column, in any letter case, or its number from 1.';

function fieldMapping<const Unit extends string>(
  dimension: 'time' | 'size',
  units: readonly Unit[],
  example: string,
  isCpu = false,
): z.ZodType<FieldMapping<Unit>> {
  const ends = {
    from: label().optional().describe('Instead of `column`: the column of start times, with `to`.'),
    to: label().optional().describe('The column of end times.'),
  };
  return section({
    column: label().optional().describe(COLUMN_HELP),
    unit: choice(units).optional().describe('The unit of the numbers. Cells such as `12 ms` carry their own.'),
    perUnit: z
      .record(z.string(), quantity(dimension))
      .optional()
      .describe(
        `Instead of \`column\`: the sum of columns, each times its own cost, such as \`{ tokens: ${example} }\`.`,
      ),
    ...((dimension === 'time' ? ends : {}) as typeof ends),
  }).superRefine(({ column, unit, perUnit, from, to }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (from !== undefined || to !== undefined) {
      if (from === undefined || to === undefined) context.addIssue('needs both `from` and `to`');
      if (column !== undefined || perUnit)
        refuse('from', 'cannot stand beside `column` or `perUnit`; keep one of them');
    } else if (perUnit === undefined) {
      if (column === undefined && !(unit && isCpu)) context.addIssue('needs `column` and `unit`, or `perUnit`');
    } else if (column !== undefined) refuse('perUnit', 'cannot stand beside `column`; keep one of them');
    else if (unit !== undefined) refuse('unit', 'cannot stand beside `perUnit`, whose costs carry their own units');
    else if (Object.keys(perUnit).length === 0) refuse('perUnit', `needs a column, such as \`{ tokens: ${example} }\``);
  });
}

/** Unlike other times, this may be over 100 days, as a file may be longer than a run. */
const sinceFirstArrival = z
  .union([z.string(), z.number()])
  .transform((input, context) => {
    const parsed = parseQuantity('time', input);
    if ('value' in parsed && parsed.value <= TRACE_LIMITS.windowNs) return Math.round(parsed.value);
    context.addIssue('problem' in parsed ? parsed.problem : 'is over the limit of 36500d');
    return z.NEVER;
  })
  .meta({ dimension: 'time' });

const value = z.union([z.string(), z.number(), z.boolean()]);
const values = z.array(value).min(1).max(TRACE_LIMITS.filterValues);
const bound = z.union([z.string(), z.number()]);

const condition = z.union([
  value,
  values,
  section({
    not: z.union([value, values]).optional().describe('Leaves out rows with this value, or with any in this list.'),
    min: bound.optional().describe('Keeps rows with at least this number or ISO 8601 date.'),
    max: bound.optional().describe('Keeps rows with at most this number or ISO 8601 date.'),
  }).refine((keys) => Object.keys(keys).length > 0, 'needs `not`, `min` or `max`'),
]);

export const readingKeys = {
  time: section({
    column: label().optional().describe(`${COLUMN_HELP} A log of a known format needs none.`),
    unit: choice(TIME_UNITS).optional().describe('The unit of the numbers in `column`. Dates need none.'),
    marks: choice(['start', 'end'])
      .optional()
      .describe("Whether the time is a task's `start` (the default) or its `end`. With `end`, arrival = time − `cpu`."),
    dateOrder: choice(['dmy', 'mdy', 'ymd'])
      .optional()
      .describe('The order of day, month and year in a date such as `01/02/2024`, if the rows leave it ambiguous.'),
    spread: z
      .boolean()
      .optional()
      .describe(
        'Rows that share a whole-second timestamp are spread at random over that second. `false` keeps the timestamps as they are.',
      ),
    skipPauses: z
      .boolean()
      .optional()
      .describe('Leaves out the long gaps in which nothing was recorded, so that they do not lower the rate.'),
  })
    .optional()
    .describe("When each task arrives. It defaults to the format's own timestamp."),
  cpu: fieldMapping('time', TIME_UNITS, '20ms', true)
    .optional()
    .describe(
      "Each task's CPU time at speed 1. Without `time.column`, it defaults to the format's own duration, and may give just the `unit` of that.",
    ),
  io: fieldMapping('time', TIME_UNITS, '20ms').optional().describe("Each task's IO time at speed 1."),
  payload: fieldMapping('size', SIZE_UNITS, '4B').optional().describe("Each task's size on the network."),
  window: section({
    from: sinceFirstArrival.optional().describe('Keeps arrivals from this time on. Defaults to 0.'),
    to: sinceFirstArrival.optional().describe('Keeps arrivals before this time. Defaults to the end of the file.'),
  })
    .refine(({ from = 0, to = Infinity }) => to > from, { path: ['to'], message: 'must be later than `from`' })
    .optional()
    .describe("The time interval to replay, in time since the file's first arrival, before `filter` and `speedup`."),
  filter: z
    .record(z.string(), condition)
    .optional()
    .describe(
      'Keeps the rows that meet a condition for each column named: a value, a list of values, `{ not: … }` or `{ min: …, max: … }`.',
    ),
  decimal: choice(['point', 'comma'])
    .optional()
    .describe('The decimal mark in a number such as `1.234` or `1,234`, if the rows leave it ambiguous.'),
  format: z
    .string()
    .max(5000)
    .optional()
    .describe(
      'The nginx `log_format` or Apache `LogFormat` line that wrote the file, or a regular expression whose named groups are its columns.',
    ),
  header: z
    .boolean()
    .optional()
    .describe('`false` says that a table starts with its data. Its columns are then 1, 2, …'),
  server: section({ column: label().describe(COLUMN_HELP) })
    .optional()
    .describe("Which server each row was on, for `cores`. It defaults to the format's own column."),
  service: section({
    column: label().optional().describe(`${COLUMN_HELP} \`none\` takes all servers as one service.`),
    name: label().optional().describe('Keeps the rows of this service, by the name that a fit gives it.'),
  })
    .optional()
    .describe("Which service each row was for. It defaults to the format's own column, or else to the paths."),
  status: section({ column: label().describe(COLUMN_HELP) })
    .optional()
    .describe("Each row's HTTP status, or a word such as `error`. It defaults to the format's own column."),
  keepNames: z
    .boolean()
    .optional()
    .describe('Names services after their hosts, where they would get neutral names such as `backend1`.'),
  cores: wholeNumber(1, 1_000_000)
    .optional()
    .describe('How many requests each recorded server worked on at once. Queueing time is then subtracted from `cpu`.'),
};

export interface BlockColumn {
  column: string;
  /** Tokens in each block. */
  size: number;
}

/** The columns of a model server's requests. `true` finds one by its name, if the file has it. */
export interface TokenReading {
  prompt?: string | true;
  output?: string | true;
  /** Where `prompt` is read, Mooncake's are found too. */
  blocks?: BlockColumn;
}

export type TraceReading = z.output<z.ZodObject<typeof readingKeys>> & {
  /** The column of each row's key, which the trace's owner names. */
  keyColumn?: string;
  /** The same for its tokens. */
  tokens?: TokenReading;
  /** For a benchmark of a model server, whose latencies are in `cpu`. */
  firstToken?: FieldMapping<TimeUnit>;
  /** In place of `cpu`, for a benchmark that has each request's mean time between tokens and no latency. */
  tokenGap?: FieldMapping<TimeUnit>;
  /** For a measured run. */
  isMeasured?: true;
  /** For a scenario whose requests fail as they did, those that reached no server included. */
  keepsFailures?: true;
};
export type FilterCondition = z.output<typeof condition>;
export type DateOrder = NonNullable<NonNullable<TraceReading['time']>['dateOrder']>;
export type DecimalMark = NonNullable<TraceReading['decimal']>;
