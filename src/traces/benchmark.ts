// A benchmark of a model server: each request's arrival, tokens, first token and latency. Each file is a run of it.
import { median, sum } from 'd3-array';
import { quoted } from '../engine/options';
import { formatQuantity } from '../engine/quantities/units';
import { type FieldMapping, type TimeUnit, tokenGapNs, type Trace, type TraceReading } from '../engine/trace-options';
import { fileError, some, TraceError, within } from './error';
import { isVllmResult } from './formats/vllm';
import { openTable } from './open';
import { readRows, type TraceResult } from './read';
import {
  type ColumnSample,
  epochUnitIn,
  FIRST_TOKEN_NAME,
  guessMapping,
  namedUnit,
  samplesOf,
  wordsOf,
} from './rows/guess';
import { guessInWords, tokenClockOf } from './rows/mapping';
import { skippedInWords } from './rows/tally';
import { countColumnsIn } from './rows/tokens';
import { type OnProgress, startOf, type TraceFile } from './source';
import type { BenchmarkFacts, SampledTable } from './table';
import { roughNumber } from './values/cells';
import { UNIT_NS } from './values/instant';
import { scaledDecimal } from './values/numbers';

/** `cpuNs` has the latencies. */
export type ServedRows = Trace & Required<Pick<Trace, 'promptTokens' | 'outputTokens' | 'firstTokenNs' | 'cpuNs'>>;

export interface BenchmarkRun extends BenchmarkFacts {
  file: string;
  read: TraceResult & { trace: ServedRows };
  /** The keys that a `trace` needs to find the arrivals. */
  time?: TraceReading['time'];
  notes: string[];
}

const LATENCY_NAMES = [
  /\be2el?\b|\bend to end\b/,
  /\b(?:total|request|response) (?:latency|time|duration)\b/,
  /\blatency\b/,
];
/** A time for each token, or for a part of the request. */
const PART_NAME = /\b(?:itls?|tpot|tbt|inter|per|queue\w*|prefill|decode|wait\w*)\b/;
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

/** The unit with which the time between tokens is believable. */
function unitByGaps({ columns, sample }: SampledTable, latency: string, first: string): TimeUnit | undefined {
  const gap = median(sample, ({ cells }) => {
    const [whole, start, tokens] = [latency, first, countColumnsIn({ columns }).output ?? ''].map((name) => {
      const number = roughNumber(cells[columns.indexOf(name)]?.trim() ?? '');
      return number ? scaledDecimal(number, 1) : NaN;
    });
    return tokens > 1 ? (whole - start) / (tokens - 1) : NaN;
  });
  return (['s', 'ms', 'us', 'ns'] as const).find((unit) => (gap ?? NaN) * UNIT_NS[unit] < GAPS_NS[1]);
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
  if (!found || !('column' in found || 'from' in found))
    throw new TraceError(['cpu'], 'which column has the latencies? Give it as in `cpu: { column: …, unit: s }`');

  const guessed: string[] = [];
  const latency = 'column' in found ? samples.find(({ name }) => name === found.column) : undefined;
  const knownUnit = given.cpu?.unit ?? namedUnit(latency?.name ?? '') ?? namedUnit(first.name);
  const unit = knownUnit ?? (latency?.kind === 'number' ? unitByGaps(table, latency.name, first.name) : found.unit);
  if (!knownUnit && unit && latency) guessed.push(guessInWords({ cpu: { unit } }));
  // A clock that counts from the start is likely in the unit of the other times.
  const time = clock.isGuess && !knownUnit && unit ? { ...clock.time, unit } : clock.time;
  if (clock.isGuess) guessed.push(guessInWords({ time: { unit: time.unit } }));
  const isInstant =
    first.kind === 'date' || epochUnitIn(first.values) || (!latency && !/ttft|\bto\b/.test(wordsOf(first)));
  const firstToken: FieldMapping<TimeUnit> = isInstant
    ? { from: time.column, to: first.name, unit: time.unit }
    : { column: first.name, unit: namedUnit(first.name) ?? unit };
  const cpu = { ...found, unit: 'from' in found && found.from ? time.unit : unit } as FieldMapping<TimeUnit>;
  return [{ ...given, time, cpu, firstToken, tokens: countColumnsIn(table) }, guessed];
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
  const read = (await readRows([file], reading, false, onProgress)) as BenchmarkRun['read'];
  checkTimes(read.trace, reading);
  if (guessed.length > 0) {
    const message = `the file does not name its units, so ${guessed.join(' and ')} is a guess; check it`;
    read.warnings.unshift({ key: ['file'], message });
  }
  const notes = [...read.warnings.map(({ message }) => message), ...read.skipped.map(skippedInWords)];
  return { ...table.benchmark, name, file: file.name, read, notes, time: table.benchmark ? undefined : reading.time };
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
