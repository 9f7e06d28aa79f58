// A benchmark of a model server: each request's arrival, tokens, first token and latency. Each file is a run of it.
import { median, pairs, sum } from 'd3-array';
import { quoted } from '../engine/options';
import { formatQuantity } from '../engine/quantities/units';
import { type FieldMapping, type TimeUnit, tokenGapNs, type TraceReading } from '../engine/trace-options';
import { fileError, some, TraceError, within } from './error';
import { type ServedRows, unexplainedIn } from './fit/batches';
import { isVllmResult } from './formats/vllm';
import { openTable } from './open';
import { readRows, type TraceResult } from './read';
import { CellFault } from './rows/column';
import {
  type ColumnSample,
  epochUnitIn,
  FIRST_TOKEN_NAME,
  guessMapping,
  namedUnit,
  samplesOf,
  START,
  wordsOf,
} from './rows/guess';
import { guessInWords, tokenClockOf } from './rows/mapping';
import { RowReader } from './rows/reader';
import { skippedInWords } from './rows/tally';
import { countColumnsIn } from './rows/tokens';
import { type OnProgress, startOf, type TraceFile } from './source';
import type { BenchmarkFacts, SampledTable } from './table';
import { roughNumber } from './values/cells';
import { nsBetween, UNIT_NS } from './values/instant';
import { Notation } from './values/notation';
import { scaledDecimal } from './values/numbers';

export interface BenchmarkRun extends BenchmarkFacts {
  file: string;
  read: TraceResult & { trace: ServedRows };
  /** The keys that a `trace` needs to find the arrivals. */
  time?: TraceReading['time'];
  /** Its `cpu`, which it needs too where the times mark ends. */
  latency?: TraceReading['cpu'];
  /** The requests that failed or cannot be read, and so are not among the rows. */
  lost: number;
  notes: string[];
}

const LATENCY_NAMES = [
  /\be2el?\b|\bend to end\b/,
  /\b(?:total|request|response) (?:latency|time|duration)\b/,
  /\blatency\b/,
];
/** A time for each token, or for a part of the request. */
const PART_NAME = /\b(?:itls?|tpot|tbt|inter|per|queue\w*|prefill|decode|wait\w*)\b/;
const GAP_NAMES = [/\btpot\b|\b(?:time|latency) per (?:output )?token\b/, /\b(?:itl|tbt|inter token|between tokens)\b/];
const NOT_A_MEAN = /\b(?:p ?\d+|median|min|max|std|sd)\b/;
/** Rows are in the order of one time and not of another, if they go back this many times less far in it. */
const CLEARER_ORDER = 5;
/**
 * Ends are believed if they leave at most `left` of the gaps' variance unexplained, and a `share` of what arrivals leave.
 * A server that preempts is explained by neither, and may then favor the wrong one.
 */
const CLEARER_GAPS = { left: 0.05, share: 0.2, rows: 50 };
/** No model's tokens come faster or slower than this. The range spans a factor of 1,000, so one unit suits it. */
const GAPS_NS = [1e6, 1e9];

function firstTokenIn(samples: ColumnSample[]): ColumnSample | undefined {
  return samples.find((column) => FIRST_TOKEN_NAME.test(wordsOf(column)) && column.values.length > 0);
}

/** What to call the table, if it is a benchmark. */
export function benchmarkIn(table: SampledTable): string | undefined {
  const { prompt, output } = countColumnsIn(table);
  return table.benchmark?.name ?? (prompt && output && firstTokenIn(samplesOf(table)) && "a model server's benchmark");
}

function numberIn(cell = ''): number {
  const number = roughNumber(cell.trim());
  return number ? scaledDecimal(number, 1) : NaN;
}

/** The unit with which this time between tokens is believable. */
function unitOfGap(gap = NaN): TimeUnit | undefined {
  return (['s', 'ms', 'us', 'ns'] as const).find((unit) => gap * UNIT_NS[unit] < GAPS_NS[1]);
}

function unitByGaps({ columns, sample }: SampledTable, latency: string, first: string): TimeUnit | undefined {
  const gap = median(sample, ({ cells }) => {
    const names = [latency, first, countColumnsIn({ columns }).output ?? ''];
    const [whole, start, tokens] = names.map((name) => numberIn(cells[columns.indexOf(name)]));
    return tokens > 1 ? (whole - start) / (tokens - 1) : NaN;
  });
  return unitOfGap(gap);
}

/** The column of each request's mean time between its tokens. */
function tokenGapIn(samples: ColumnSample[]): { column: string; unit?: TimeUnit } | undefined {
  const means = samples.filter((column) => column.kind === 'number' && !NOT_A_MEAN.test(wordsOf(column)));
  const gap = GAP_NAMES.flatMap((name) => means.filter((column) => name.test(wordsOf(column)))).at(0);
  return (
    gap && { column: gap.name, unit: namedUnit(gap.name) ?? unitOfGap(median(gap.values, (cell) => numberIn(cell))) }
  );
}

/** Which end of a request its time marks, if the rows are clearly in the order of the other end. */
function marksByOrder(table: SampledTable, reading: TraceReading): 'start' | 'end' | undefined {
  const { clock, fields } = new RowReader(table, new Notation(table, reading), reading, {});
  const rows = table.sample.flatMap(({ cells, line }) => {
    const [stamp, latencyNs] = [clock.read(cells, line), fields[0].read(cells, line)];
    return stamp instanceof CellFault || latencyNs instanceof CellFault ? [] : { stamp: { ...stamp }, latencyNs };
  });
  const [starts, stamps, ends] = [-1, 0, 1].map((sign) => {
    const moves = pairs(rows, (a, b) => nsBetween(a.stamp, b.stamp) + sign * (b.latencyNs - a.latencyNs));
    // The latest may come first.
    return Math.min(...[-1, 1].map((way) => sum(moves, (ns) => Math.max(0, way * ns))));
  });
  if (CLEARER_ORDER * starts < Math.min(stamps, ends)) return 'end';
  return CLEARER_ORDER * ends < Math.min(stamps, starts) ? 'start' : undefined;
}

/** Whether the token gaps follow the batches clearly better if the rows' times are their ends. */
function areEndsByGaps(rows: ServedRows): boolean {
  const { arrivalsNs, cpuNs } = rows;
  if (arrivalsNs.length < CLEARER_GAPS.rows) return false;
  const asEnds = { ...rows, arrivalsNs: arrivalsNs.map((ns, row) => ns - cpuNs[row]) };
  return unexplainedIn(asEnds) < Math.min(CLEARER_GAPS.left, CLEARER_GAPS.share * unexplainedIn(rows));
}

/** A name such as `timestamp` does not say which end of a request it marks. `rows` take it as the arrival. */
function assumedMarks(
  table: SampledTable,
  reading: TraceReading,
  rows: ServedRows,
): { isEnd: boolean; note: string } | undefined {
  const { time: { column = '', marks } = {}, cpu, firstToken } = reading;
  if (marks || cpu?.from || firstToken?.from || START.test(wordsOf({ name: column }))) return undefined;
  const byOrder = marksByOrder(table, reading);
  if (byOrder === 'start') return undefined;
  const taken = `${quoted(column)} is taken as each request's`;
  if (!byOrder && !areEndsByGaps(rows))
    return { isEnd: false, note: `${taken} arrival; if it is its end, give \`time: { marks: end }\`` };
  const why = byOrder ? 'the rows are then in order of arrival' : 'the token gaps then follow the batches';
  return { isEnd: true, note: `${taken} end, since ${why}; if it is not, give \`time: { marks: start }\`` };
}

/** Fills in the columns and units that were not given, and lists the units that had to be guessed. */
function readingFor(table: SampledTable, given: TraceReading): [TraceReading, guessed: string[]] {
  const samples = samplesOf(table);
  const first = firstTokenIn(samples);
  if (!first) throw fileError('no request at the start of the file has a time to its first token; export it again');
  const clock = tokenClockOf(table, given.time);
  const others = samples.filter((column) => column !== first && !PART_NAME.test(wordsOf(column)));
  const [named] = LATENCY_NAMES.flatMap((name) => others.filter((column) => name.test(wordsOf(column))));
  const column = given.cpu?.column ?? named?.name;
  const found = given.cpu?.from ? given.cpu : guessMapping(others, clock.time.column, column).cpu;
  const hasLatency = found !== undefined && ('column' in found || 'from' in found);
  const tokenGap = hasLatency ? undefined : tokenGapIn(samples);
  if (!hasLatency && !tokenGap)
    throw new TraceError(['cpu'], 'which column has the latencies? Give it as in `cpu: { column: …, unit: s }`');

  const guessed: string[] = [];
  const latency = hasLatency && 'column' in found ? samples.find(({ name }) => name === found.column) : undefined;
  const knownUnit = given.cpu?.unit ?? namedUnit(latency?.name ?? tokenGap?.column ?? '') ?? namedUnit(first.name);
  const unit =
    knownUnit ??
    (latency?.kind === 'number' ? unitByGaps(table, latency.name, first.name) : (hasLatency ? found : tokenGap)?.unit);
  if (!knownUnit && unit && (latency ?? tokenGap)) guessed.push(guessInWords({ cpu: { unit } }));
  // A clock that counts from the start is likely in the unit of the other times.
  const time = clock.isGuess && !knownUnit && unit ? { ...clock.time, unit } : clock.time;
  if (clock.isGuess) guessed.push(guessInWords({ time: { unit: time.unit } }));
  const isInstant =
    first.kind === 'date' ||
    epochUnitIn(first.values) ||
    (!latency && !tokenGap && !/ttft|\bto\b/.test(wordsOf(first)));
  const firstToken: FieldMapping<TimeUnit> = isInstant
    ? { from: time.column, to: first.name, unit: time.unit }
    : { column: first.name, unit: namedUnit(first.name) ?? unit };
  const reading = { ...given, time, firstToken, tokens: countColumnsIn(table) };
  if (!hasLatency)
    return [
      { ...reading, cpu: undefined, tokenGap: { ...tokenGap, unit: given.cpu?.unit ?? tokenGap?.unit } },
      guessed,
    ];
  const cpu = { ...found, unit: 'from' in found && found.from ? time.unit : unit } as FieldMapping<TimeUnit>;
  return [{ ...reading, cpu }, guessed];
}

function checkTimes(rows: ServedRows, { firstToken }: TraceReading): void {
  const { cpuNs, firstTokenNs } = rows;
  const name = quoted(firstToken?.column ?? firstToken?.to);
  const fix = 'put the unit into the name of each column, as in `ttft_ms` and `latency_s`';
  const late = sum(cpuNs, (ns, row) => Number(firstTokenNs[row] > 1.01 * ns));
  if (late > cpuNs.length / 100)
    throw fileError(`${name} is longer than the latency in ${some(late, 'row')}; check the columns, and ${fix}`);
  cpuNs.forEach((ns, row) => (firstTokenNs[row] = Math.min(ns, firstTokenNs[row])));
  const gapNs = median(cpuNs, (_, row) => tokenGapNs(rows, row));
  const firstNs = median(firstTokenNs) ?? 0;
  if (gapNs === undefined)
    throw fileError('no request has a second token, so steps cannot be timed; record longer outputs');
  if (gapNs === 0)
    throw fileError('the first token comes with the last, so the replies were not streamed; record them streamed');
  if (gapNs < GAPS_NS[0] / 10 || gapNs > 10 * GAPS_NS[1] || firstNs < gapNs / 20) {
    const [first, gap] = [firstNs, gapNs].map((ns) => formatQuantity('time', ns, 3));
    throw fileError(`a first token after ${first}, and then one every ${gap}, is hard to believe; ${fix}`);
  }
}

async function runIn(file: TraceFile, given: TraceReading, onProgress: OnProgress): Promise<BenchmarkRun> {
  const table = await openTable(file, given);
  const name = benchmarkIn(table);
  if (!name) throw fileError("the file is not a model server's benchmark, as another is; give them separately");
  const [reading, guessed] = readingFor(table, given);
  const rowsBy = async (progress?: OnProgress): Promise<BenchmarkRun['read']> => {
    if (reading.tokenGap && reading.time?.marks === 'end')
      throw fileError(
        'its times mark the ends of requests, and it has no latencies; add a column of arrivals or of latencies',
      );
    const rows = (await readRows([file], reading, false, progress)) as BenchmarkRun['read'];
    checkTimes(rows.trace, reading);
    return rows;
  };
  let read = await rowsBy(onProgress);
  const assumed = assumedMarks(table, reading, read.trace);
  if (assumed?.isEnd) {
    reading.time = { ...reading.time, marks: 'end' };
    read = await rowsBy();
  }
  if (assumed) read.warnings.unshift({ key: ['file'], message: assumed.note });
  if (guessed.length > 0) {
    const message = `the file does not name its units, so ${guessed.join(' and ')} is a guess; check it`;
    read.warnings.unshift({ key: ['file'], message });
  }
  const notes = [...read.warnings.map(({ message }) => message), ...read.skipped.map(skippedInWords)];
  const lost = sum(read.skipped, ({ count, isChosen }) => (isChosen ? 0 : count));
  const keys = table.benchmark ? {} : { time: reading.time, latency: reading.cpu };
  return { ...table.benchmark, name, file: file.name, read, lost, notes, ...keys };
}

/** What is wrong with a file that cannot be opened is left for its reader to say. */
export async function isBenchmark(file: TraceFile, reading: TraceReading): Promise<boolean> {
  try {
    return isVllmResult(await startOf(file)) || benchmarkIn(await openTable(file, reading)) !== undefined;
  } catch (error) {
    if (error instanceof TraceError) return false;
    throw error;
  }
}

export async function benchmarkRuns(
  files: TraceFile[],
  reading: TraceReading,
  onProgress?: OnProgress,
): Promise<BenchmarkRun[]> {
  const stray = (['cores', 'io', 'payload', 'server', 'service', 'status'] as const).find((key) => reading[key]);
  if (stray)
    throw new TraceError(
      [stray],
      `the file is a model server's benchmark, and \`${stray}\` is only for a log; remove it`,
    );
  const runs: BenchmarkRun[] = [];
  for (const [at, file] of files.entries())
    runs.push(await within(file, () => runIn(file, reading, (share) => onProgress?.((at + share) / files.length))));
  const models = [...new Set(runs.flatMap(({ model }) => model ?? []))].map(quoted);
  if (models.length > 1)
    throw fileError(`the benchmarks are of different models, ${models.join(' and ')}; fit each deployment by itself`);
  return runs;
}
