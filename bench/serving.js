// `node bench/serving.js FOLDER`: fits model servers to the recordings that docs/validation.md names, and prints its
// tables of them. Run `npm run build` first.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { max, median, sum } from 'd3-array';
import { fit, run } from 'rackbench';
import { parse, stringify } from 'yaml';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder of the recordings.');

const TIMINGS = ['firstToken', 'tokenGap', 'latency'];
const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', minimumFractionDigits: 1 });
const signed = (share) => percent.format(share).replace('-', '−');
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const errorsIn = (errors) => TIMINGS.map((id) => `${signed(errors[id].mean)} (${signed(errors[id].p99)})`);
const listed = (values) =>
  Object.entries(values)
    .map(([key, value]) => `${key} ${value}`)
    .join(', ');

function head(...titles) {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}

async function fitted(files, service = {}) {
  const set = Object.fromEntries(Object.entries(service).map(([key, value]) => [`services.llm.${key}`, value]));
  const { scenario, runs } = await fit(
    files.map((name) => join(folder, name)),
    { set },
  );
  const [{ batching, steps }] = parse(scenario).services;
  return { batching, steps, errors: runs.at(-1) };
}

const RECORDINGS = {
  'rtx4090-llama-8b': { batching: { batchTokens: 2048, batchRequests: 256, cacheTokens: 41_408 } },
  'rtxpro6000-llama-8b': { batching: { batchTokens: 2048, batchRequests: 128 } },
  'rtxpro6000-qwen-32b': { batching: { batchTokens: 2048, batchRequests: 128 } },
  'rtxpro6000-qwen-30b-a3b': { batching: { batchTokens: 2048, batchRequests: 128 }, replicas: 2 },
};

head('Recording', 'Told', 'Found', 'First token', 'Token gap', 'Latency');
for (const [name, known] of Object.entries(RECORDINGS)) {
  for (const told of [known, {}]) {
    const { batching, steps, errors } = await fitted([`${name}.csv`], told);
    const found = Object.entries({ ...batching, ...steps?.[0] }).filter(([key]) => !told.batching?.[key]);
    row(name, told === known ? 'Its limits' : 'Nothing', listed(Object.fromEntries(found)), ...errorsIn(errors));
  }
}

// A fit that is given every value only measures their error.
const NOT_FOUND = {
  perToken: 0,
  perRequest: 0,
  perContext: 0,
  batchTokens: 8192,
  batchRequests: 1024,
  cacheTokens: 1e9,
};
const fileAt = (rate) => `vllm-bench-llama-70b-${rate}.json.gz`;
head('Fitted to', 'Predicts', 'First token', 'Token gap', 'Latency');
for (const [from, to] of [
  [['04', 'inf'], '16'],
  [['04'], '16'],
  [['04', '16'], 'inf'],
]) {
  const { batching, steps = [{ generate: true }] } = await fitted(from.map(fileAt));
  const { errors } = await fitted([fileAt(to)], { batching: { ...NOT_FOUND, ...batching }, steps });
  row(from.join(' and ').replace('04', '4'), to, ...errorsIn(errors));
}

// GuideLLM's file has only each stage's means, so the three times come from a regression of those.
const stages = parseCsv(readFileSync(join(folder, 'guidellm-llama-8b-means.csv')), { columns: true, cast: true });
const shapeOf = (stage) => `${stage.nominal_in}/${stage.nominal_out}`;
const loadOf = (stage) => stage.rps / max(stages, (other) => (shapeOf(other) === shapeOf(stage) ? other.rps : 0));
const paced = stages.filter(({ stage }) => stage.startsWith('constant'));
const isFitted = (stage) => ['64/256', '4096/256'].includes(shapeOf(stage));

function regressed(points) {
  const terms = points.map(({ concurrency, rps, in_mean: prompt, out_mean: output, itl_ms: gap }) =>
    [1, concurrency + (rps * prompt * gap) / 1e3, concurrency * (prompt + output / 2), gap].map((term) => term / gap),
  );
  const rows = [0, 1, 2].map((i) => [0, 1, 2, 3].map((j) => sum(terms, (term) => term[i] * term[j])));
  for (const [i, pivot] of rows.entries())
    for (const other of rows.filter((each) => each !== pivot))
      other.splice(0, 4, ...other.map((value, j) => value - (other[i] / pivot[i]) * pivot[j]));
  const [step, perToken, perContext] = rows.map((own, i) => own[3] / own[i]);
  return {
    step: `${step.toFixed(3)}ms`,
    perToken: `${(1e3 * perToken).toFixed(2)}us`,
    perContext: `${(1e6 * perContext).toFixed(1)}ns`,
  };
}

async function errorsAt(stage, batching) {
  const around = (count) => ({ type: 'uniform', min: count / 2, max: count * 1.5 });
  const tokens = { prompt: around(stage.nominal_in), output: around(stage.nominal_out) };
  const clients = [{ call: 'llm', gap: `${Math.round(1e6 / stage.rps)}us`, tokens }];
  const scenario = { model: 'services', duration: '360s', clients, services: [{ name: 'llm', batching }] };
  const [{ timings }] = (await run(stringify(scenario))).runs;
  const first = stage.ttft_ms > 0 ? (1e3 * timings.firstToken.mean) / stage.ttft_ms - 1 : NaN;
  return { shape: shapeOf(stage), gap: (1e3 * timings.tokenGap.mean) / stage.itl_ms - 1, first };
}

const batching = regressed(paced.filter((stage) => isFitted(stage) && loadOf(stage) <= 0.75));
console.log(`\nFrom two shapes: ${listed(batching)}`);
head('Share of saturation', 'Stages', 'Token gap, median', 'Worst', 'First token, median', 'Worst');
for (const [from, to] of [
  [0, 0.5],
  [0.5, 0.75],
  [0.75, 0.9],
]) {
  const errors = [];
  for (const stage of paced)
    if (!isFitted(stage) && loadOf(stage) > from && loadOf(stage) <= to) errors.push(await errorsAt(stage, batching));
  const cells = ['gap', 'first'].flatMap((key) => {
    const worst = errors
      .filter((each) => !Number.isNaN(each[key]))
      .sort((a, b) => Math.abs(b[key]) - Math.abs(a[key]))[0];
    return [signed(median(errors, (each) => each[key])), `${signed(worst[key])} (${worst.shape})`];
  });
  row(`${100 * from}% to ${100 * to}%`, errors.length, ...cells);
}
