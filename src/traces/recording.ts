// What a real system recorded of itself: an access log, spans, or a model server's benchmark.
import { groups } from 'd3-array';
import { readingKeys, TRACE_LIMITS, type TraceReading } from '../engine/trace-options';
import { type Backends, backendsOf } from './backends';
import { benchmarkIn, type BenchmarkRun, benchmarkRuns, isBenchmark } from './benchmark';
import { formatCount, fileError, some, TraceError, within } from './error';
import { BY_PATTERN } from './formats/refusals';
import { SafeNames } from './names';
import { openTable } from './open';
import type { TraceGuess } from './preview';
import { readRows, type TraceResult } from './read';
import { shortNames } from './rows/column';
import { guessRoles, samplesOf } from './rows/guess';
import { completed, guessInWords, withoutCosts, withoutDurations } from './rows/mapping';
import { checkPlausible, type GuessedUnit, LONGEST_NS } from './rows/plausible';
import { skippedInWords } from './rows/tally';
import { countColumnsIn } from './rows/tokens';
import type { OnProgress, TraceFile } from './source';
import { readSpans, spanSourceOf } from './spans/read';
import type { RecordedVisit } from './spans/recorded';
import { clientsOf, type RecordedService, servicesOf } from './spans/system';
import { visitsOf } from './spans/visits';
import type { SampledTable } from './table';

interface Described {
  /** Such as "an HAProxy log" or "OTLP spans". */
  format: string;
  /** What was skipped and why, and what had to be assumed to read the files. */
  notes: string[];
  names: SafeNames;
}

export interface LogRecording extends Described {
  kind: 'log';
  reading: TraceReading;
  /** The keys that a `trace` needs, besides those that were given, to read the files in this way. */
  keys: TraceGuess;
  /** With outcomes, and with the durations as they were measured. */
  rows: TraceResult;
  backends: Backends;
}

export interface SpanRecording extends Described {
  kind: 'spans';
  spans: number;
  /** Time 0 of the visits, since 1970. */
  beganAtSeconds: number;
  /** In order of arrival. */
  requests: RecordedVisit[];
  clients: Map<string, RecordedVisit[]>;
  services: RecordedService[];
}

export interface BenchmarkRecording extends Described {
  kind: 'benchmark';
  /** One for each file, all of one deployment. */
  runs: BenchmarkRun[];
}

export type ServicesRecording = LogRecording | SpanRecording;
export type Recording = ServicesRecording | BenchmarkRecording;

export function servicesIn(recording: ServicesRecording): string[] {
  return (recording.kind === 'log' ? recording.backends.all : recording.services).map(({ name }) => name);
}

export async function holdsSpans(file: TraceFile, reading: TraceReading = {}): Promise<boolean> {
  return (await spanSourceOf(file, reading)) !== undefined;
}

/** Several files are one recording. `reading` is for those that need more, such as a `format`. */
export async function readRecording(
  files: TraceFile[],
  reading: TraceReading = {},
  onProgress?: OnProgress,
): Promise<Recording> {
  if (files.length > TRACE_LIMITS.files) {
    throw fileError(
      `there are more than the limit of ${formatCount(TRACE_LIMITS.files)} files; join them, or give fewer`,
    );
  }
  const source = await within(files[0], () => spanSourceOf(files[0], reading));
  for (const file of source ? [] : files.slice(1)) {
    await within(file, async () => {
      if (await holdsSpans(file, reading))
        throw fileError('the file holds spans, and the first one a log; give them separately');
    });
  }
  for (const file of source ? [] : new Set([files[0], files[files.length - 1]])) {
    if (await isBenchmark(file, reading)) return benchmarkRecording(files, reading, onProgress);
  }
  if (!source) return logRecording(files, reading, onProgress);
  const used = ['keepNames', ...('sample' in source ? ['time', 'cpu', 'decimal'] : [])];
  const stray = Object.keys(readingKeys).find(
    (key) => !used.includes(key) && reading[key as keyof TraceReading] !== undefined,
  );
  if (stray) throw new TraceError([stray], `the file holds spans, and \`${stray}\` is only for a log; remove it`);
  return spanRecording(files, reading, onProgress);
}

/** A question that asks which column has the durations. Undefined where no column has numbers. */
function askForDurations(table: SampledTable, taken: (string | undefined)[]): string | undefined {
  const numbers = samplesOf(table).filter(({ name, kind }) => kind === 'number' && !taken.includes(name));
  const names = shortNames(numbers.map(({ name }) => name));
  const listed = numbers.slice(0, 20).map(({ values }, at) => `${names[at]} (${values[0].slice(0, 20)})`);
  if (listed.length === 0) return undefined;
  return `which column has the durations? There are numbers in ${listed.join(', ')}; give one and its unit, as in \`cpu: { column: ${names.length > 2 ? '…' : names.at(-1)}, unit: ms }\``;
}

interface Keys {
  name: string;
  keys: TraceGuess;
  guess: TraceGuess;
  guessedUnit?: GuessedUnit;
}

/** What a log is, and for an unknown table a guess at the columns that were not given. */
export async function keysFor(file: TraceFile, reading: TraceReading): Promise<Keys> {
  const table = await openTable(file, reading);
  const benchmark = benchmarkIn(table);
  if (benchmark) return { name: benchmark, keys: {}, guess: {} };
  const { known } = table;
  if (known && !(known.total ?? known.own ?? reading.cpu)) {
    const question = askForDurations(table, [known.stamp, known.status, 'bytes']);
    throw new TraceError(
      ['cpu'],
      question ? `${question}, or give the line that wrote the log as \`format\`` : withoutDurations(known.name),
    );
  }
  if (known || table.format === 'swf') return { name: known?.name ?? 'an SWF log', keys: {}, guess: {} };
  const { keys, guess, guessedUnit, tokens } = completed(table, reading, LONGEST_NS.request);
  if (!keys.cpu && !reading.cpu?.perUnit && !reading.cpu?.from) {
    const question = askForDurations(table, [keys.time.column]) ?? 'no column has numbers, and so none has durations';
    const other = table.format === 'log' ? `; or ${BY_PATTERN}` : '';
    throw new TraceError(['cpu'], tokens.length > 0 ? withoutCosts(tokens) : question + other);
  }
  const taken = [keys.time, keys.cpu, reading.server, reading.service, reading.status].map(
    (key) => key && 'column' in key && key.column,
  );
  const roles = Object.entries(guessRoles(samplesOf(table).filter(({ name }) => !taken.includes(name))));
  const open = Object.fromEntries(roles.filter(([role]) => !reading[role as 'server']?.column)) as TraceGuess;
  const name = table.format === 'log' ? 'a text log' : 'a table';
  return { name, keys: { ...keys, ...open }, guess: { ...guess, ...open }, guessedUnit };
}

async function logRecording(files: TraceFile[], given: TraceReading, onProgress?: OnProgress): Promise<LogRecording> {
  const { name, keys, guess, guessedUnit } = await within(files[0], () => keysFor(files[0], given));
  const reading = { ...given, ...keys, cpu: readingKeys.cpu.parse(keys.cpu) ?? given.cpu };
  const rows = await readRows(files, reading, true, onProgress);
  const { arrivalsNs, cpuNs = new Float64Array() } = rows.trace;
  if (guessedUnit) checkPlausible(cpuNs, guessedUnit);
  if (guess.time && !given.time?.column && arrivalsNs[arrivalsNs.length - 1] === 0 && !rows.spreadNs) {
    const found = arrivalsNs.length === 1 ? 'the file has one row, which may be totals' : 'every row has the same time';
    throw new TraceError(
      ['time'],
      `${found}; if ${guessInWords({ time: guess.time })} is right, give it, and otherwise give the right column`,
    );
  }
  if (Object.keys(guess).length > 0)
    rows.warnings.unshift({
      key: ['file'],
      message: `the format is not a known one, so ${guessInWords(guess)} is a guess; check it`,
    });
  const notes = [...rows.warnings.map(({ message }) => message), ...rows.skipped.map(skippedInWords)];
  if (keys.time && !reading.status)
    notes.push('no column of statuses was found, so no request counts as failed; give one as `status`');
  const { prompt, output } = countColumnsIn(await openTable(files[0], given).catch(() => ({ columns: [] })));
  if (prompt && output)
    notes.push(
      'the file counts tokens but has no time to the first token, such as `ttft_s`, so it is not fitted as a model server, and nothing is batched',
    );
  const names = new SafeNames(given.keepNames);
  return { kind: 'log', format: name, notes, names, reading, keys, rows, backends: backendsOf(rows.servers, names) };
}

async function benchmarkRecording(
  files: TraceFile[],
  reading: TraceReading,
  onProgress?: OnProgress,
): Promise<BenchmarkRecording> {
  const runs = await benchmarkRuns(files, reading, onProgress);
  const all = runs.flatMap(({ file, notes, remark }) =>
    [...notes, ...(remark ? [remark] : [])].map((note) => ({ file, note })),
  );
  const notes = groups(all, ({ note }) => note).map(([note, own]) =>
    own.length === runs.length ? note : `in ${own.map(({ file }) => file).join(' and ')}, ${note}`,
  );
  return { kind: 'benchmark', format: runs[0].name, notes, names: new SafeNames(), runs };
}

async function spanRecording(
  files: TraceFile[],
  reading: TraceReading,
  onProgress?: OnProgress,
): Promise<SpanRecording> {
  const names = new SafeNames(reading.keepNames);
  const read = await readSpans(files, reading, names, onProgress);
  const visits = visitsOf(read, names);
  const { requests, orphans, beganAtSeconds } = visits;
  const notes = [...read.omissions].map(([reason, count]) => `skipped: ${some(count, 'span')} ${reason}`);
  if (read.brokenLines > 0) notes.push(`skipped: ${some(read.brokenLines, 'line')} that cannot be read`);
  if (requests.length === 0)
    throw fileError(['no span starts a request', ...notes, "export whole traces, with the servers' spans"].join('; '));
  const firstNs = requests[0].startNs;
  if (visits.all.some(({ startNs }) => Math.abs(startNs - firstNs) > TRACE_LIMITS.spanNs)) {
    throw fileError('the spans lie over 100 days apart; export a shorter time, and check the clocks');
  }
  if (orphans > 0) notes.push(`taken as requests: ${some(orphans, 'span')} whose parent is missing`);
  const services = servicesOf(visits);
  const format = [...read.formats].join(' and ');
  const clients = clientsOf(requests);
  return { kind: 'spans', format, notes, names, spans: read.spans, beganAtSeconds, requests, clients, services };
}

/** The neutral names in the fitted scenario, each with the real name. These are only shown, and never stored. */
export function realNamesOf(recording: ServicesRecording): [name: string, real: string][] {
  const used = new Set(
    recording.kind === 'log'
      ? recording.backends.all.map(({ name }) => name)
      : recording.services.flatMap(({ name, endpoints }) => [
          name,
          ...([...endpoints.keys()].join().match(/\{name\d+\}/g) ?? []),
        ]),
  );
  return [...recording.names.hidden].filter(([name]) => used.has(name));
}
