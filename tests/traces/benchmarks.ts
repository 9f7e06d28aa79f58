// Benchmarks of a simulated model server, whose true times are known.
import { range } from 'd3-array';
import { checked } from '../../src/analysis/fitting/trials';
import { Random } from '../../src/engine/kernel/random';
import { simulate } from '../../src/engine/run';

export interface Load {
  requests: number;
  perSecond: number;
  /** Means, which the lengths miss by up to 90% either way. */
  prompt: number;
  output: number;
  seed?: number;
  policy?: string;
}

/** Times are in seconds. */
export type Request = Record<'arrival' | 'prompt' | 'output' | 'first' | 'latency', number>;

export function benchmarked(
  service: object,
  { requests, perSecond, prompt, output, seed = 1, policy = 'shortest-queue' }: Load,
): Request[] {
  const random = new Random(String(seed));
  const drawn = (draw: () => number): Float64Array => Float64Array.from(range(requests), draw);
  const around = (mean: number): Float64Array => drawn(() => Math.round(mean * (0.1 + 1.8 * random.uniform())) + 2);
  let nowNs = 0;
  const timesNs = drawn(() => (nowNs += Math.ceil((1e9 * random.exponential()) / perSecond)));
  const rows = {
    arrivalsNs: timesNs.map((ns) => ns - timesNs[0]),
    promptTokens: around(prompt),
    outputTokens: around(output),
  };
  const clients = [{ call: 'llm', policy, trace: { file: 'rows' } }];
  const settings = { model: 'services', drain: true, clients, services: [{ name: 'llm', ...service }] };
  const { valid, findings } = checked({ settings, rowsOf: () => rows });
  if (!valid) throw new Error(JSON.stringify(findings));
  const seconds = new Map<string, number>();
  simulate(valid.scenario, 0, {
    traces: () => rows,
    buckets: 2,
    onTime: ({ id }, ns, arrivedAtNs) => seconds.set(`${id} ${arrivedAtNs}`, ns / 1e9),
  });
  return [...rows.arrivalsNs].map((ns, row) => {
    const [first, gap] = ['firstToken', 'tokenGap'].map((id) => seconds.get(`${id} ${ns}`) ?? NaN);
    const [prompt, output] = [rows.promptTokens[row], rows.outputTokens[row]];
    return { arrival: ns / 1e9, prompt, output, first, latency: first + gap * (output - 1) };
  });
}

export function asTable(
  requests: Request[],
  header = 'arrival_s,prompt_tokens,output_tokens,ttft_s,latency_s',
  unit = 1,
): string {
  const lines = requests.map(({ arrival, prompt, output, first, latency }) => {
    const [at, ...times] = [arrival, first, latency].map((seconds) => (seconds * unit).toFixed(6));
    return [at, prompt, output, ...times].join();
  });
  return [header, ...lines].join('\n');
}

export function asVllm(requests: Request[], more: object = {}): string {
  return JSON.stringify({
    total_input_tokens: 1,
    input_lens: requests.map(({ prompt }) => prompt),
    output_lens: requests.map(({ output }) => output),
    ttfts: requests.map(({ first }) => first),
    itls: requests.map(({ first, latency }) => [latency - first]),
    start_times: requests.map(({ arrival }) => 5000 + arrival),
    ...more,
  });
}
