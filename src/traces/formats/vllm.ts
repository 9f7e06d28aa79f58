// The result of `vllm bench serve --save-result --save-detailed`: one JSON object, with a list for each column.
import { sum } from 'd3-array';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { fileError, formatCount } from '../error';
import type { TraceFile } from '../source';
import { SAMPLE_ROWS, type SampledTable } from '../table';
import { isObject, type JsonObject } from '../values/json';
import { type Arrivals, arrivalsOf } from './vllm-arrivals';

const COLUMNS = ['arrival_s', 'prompt_tokens', 'output_tokens', 'ttft_s', 'latency_s'];
const AGAIN = 'run `vllm bench serve` again with `--save-result --save-detailed`';
/** Python writes these where JSON has no number. Strings are matched so that words inside them are passed over. */
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN/g;

export function isVllmResult(start: string): boolean {
  const has = (keys: string): boolean => new RegExp(`"(?:${keys})"\\s*:`).test(start);
  return start.startsWith('{') && has('total_input_tokens|input_lens') && has('request_throughput|output_lens|ttfts');
}

function parsed(text: string): unknown {
  for (const spelled of [() => text, () => text.replace(STRING_OR_NON_NUMBER, (x) => (x[0] === '"' ? x : `"${x}"`))]) {
    try {
      return JSON.parse(spelled());
    } catch {
      continue;
    }
  }
  return undefined;
}

async function resultIn(file: TraceFile): Promise<JsonObject> {
  let text = '';
  for await (const piece of file.text()) {
    text += piece.text;
    if (text.length > TRACE_LIMITS.benchmarkText) {
      const limit = formatCount(TRACE_LIMITS.benchmarkText);
      throw fileError(`the benchmark is over the limit of ${limit} characters; run it with fewer prompts`);
    }
  }
  const result = parsed(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  if (isObject(result)) return result;
  throw fileError(
    /\}\s*\n\{/.test(text)
      ? 'the file has the results of several benchmarks; save each line as a file, and give them all'
      : "the benchmark's JSON is broken or cut short; copy the file again",
  );
}

function listIn(result: JsonObject, key: string, length?: number): unknown[] {
  const list = result[key];
  if (!Array.isArray(list))
    throw fileError(`the benchmark has totals, but no list \`${key}\` with each request; ${AGAIN}`);
  if (list.length === 0) throw fileError(`the benchmark has no requests; ${AGAIN}`);
  if (list.length === (length ?? list.length)) return list;
  throw fileError(`\`${key}\` has ${list.length} entries, and \`input_lens\` has ${length}; ${AGAIN}`);
}

/** Absent, null and "inf" all mean no limit. */
function settingIn(result: JsonObject, key: string, otherwise: number): number {
  const value = result[key] ?? otherwise;
  const number = /^inf/i.test(String(value)) ? Infinity : Number(value);
  if (number > 0) return number;
  throw fileError(`the file has no \`start_times\`, and no \`${key}\` above 0 to find them from; ${AGAIN}`);
}

function arrivalsIn(result: JsonObject, latencies: number[]): Partial<Arrivals> & { seconds: unknown[] } {
  if (result.start_times) return { seconds: listIn(result, 'start_times', latencies.length) as number[] };
  if (result.ramp_up_strategy)
    throw fileError('the benchmark ramps its rate up, and has no `start_times`; run it with a newer vLLM');
  return arrivalsOf(
    latencies.map((latency) => latency || 0),
    {
      rate: settingIn(result, 'request_rate', NaN),
      burstiness: Math.max(0.001, settingIn(result, 'burstiness', 1)),
      concurrency: Math.ceil(Number(result.max_concurrency) > 0 ? Number(result.max_concurrency) : Infinity),
      duration: Number(result.duration),
    },
  );
}

function cellOf(value: unknown): string {
  return typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(9) : String(value ?? '');
}

async function tableOf(file: TraceFile): Promise<SampledTable> {
  const result = await resultIn(file);
  const prompts = listIn(result, 'input_lens');
  const [outputs, firsts, gaps] = ['output_lens', 'ttfts', 'itls'].map((key) => listIn(result, key, prompts.length));
  const latencies = gaps.map((own, at) => (Array.isArray(own) ? Number(firsts[at]) + sum(own as number[]) : NaN));
  const errors = Array.isArray(result.errors) && result.errors.length === prompts.length ? result.errors : [];
  const { seconds, remark, areDrawn } = arrivalsIn(result, latencies);
  // A request's number stands for its line.
  const rows = prompts.map((prompt, at) => ({
    cells: [seconds[at], prompt, outputs[at], firsts[at], latencies[at]].map(cellOf),
    line: at + 1,
  }));
  const hasFailed = ({ line }: { line: number }): boolean => Boolean(errors[line - 1]) || outputs[line - 1] === 0;
  const served = rows.filter((row) => !hasFailed(row));
  if (served.length === 0) throw fileError('every request of the benchmark failed; see its `errors`, and run it again');
  const users = Number(result.max_concurrency);
  return {
    format: 'json',
    columns: COLUMNS,
    presumesPoint: true,
    benchmark: {
      name: "vLLM's benchmark",
      model: typeof result.model_id === 'string' ? result.model_id : undefined,
      users: users > 0 && users < rows.length ? users : undefined,
      areArrivalsDrawn: areDrawn,
      remark: areDrawn ? undefined : remark,
    },
    watch: () => ({ see: () => {}, remark: () => (areDrawn ? remark : undefined) }),
    sample: served.slice(0, SAMPLE_ROWS),
    async *read(sink) {
      for (const row of rows) {
        if (hasFailed(row)) sink.aside('the request failed', row.line);
        else sink.row(row.cells, row.line);
      }
      yield 1;
    },
  };
}

/** A file is opened several times on the way to its rows, and this one is parsed whole. */
const tables = new WeakMap<TraceFile, SampledTable>();

export async function vllmResult(file: TraceFile): Promise<SampledTable> {
  const table = tables.get(file) ?? (await tableOf(file));
  tables.set(file, table);
  return table;
}
