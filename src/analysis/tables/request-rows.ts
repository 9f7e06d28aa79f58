// A row for each request of some runs, found by running them again. Only one step's rows are held at a time.
import { prepareEngine } from '../../engine/prepare';
import type { Slice } from '../../engine/replay/stream';
import { scenarioOf } from '../../scenario/point';
import type { OnProgress } from '../../traces/source';
import { AnalysisError } from '../comparison';
import { replayOf } from '../following/replay';
import { type Group, isMeasured } from '../groups';
import { hasTokens } from '../metrics';
import { type FinishedRun, referenceOf } from '../runs';
import { type CsvRow, runColumns } from './csv-rows';

const HEADER = ['request', 'client', 'start_s', 'latency_s', 'outcome', 'node', 'attempts', 'measured'];
const OF_TOKENS = ['first_token_s', 'token_gap_s', 'prompt_tokens', 'output_tokens'];

function clientOf({ name, children: [call] }: Slice): string {
  return name || (call.track ?? '');
}

function rowOf(task: Slice, warmupNs: number): CsvRow {
  const [{ children: attempts, outcome, toNs }] = task.children;
  const answered = attempts.find((attempt) => attempt.outcome === 'success') ?? attempts.at(-1);
  return [
    task.task,
    clientOf(task),
    task.fromNs / 1e9,
    toNs === Infinity ? null : (toNs - task.fromNs) / 1e9,
    outcome,
    answered?.track ?? null,
    attempts.length,
    Number(task.fromNs >= warmupNs),
  ];
}

function tokenCells({ tokens }: Slice): CsvRow {
  if (!tokens) return OF_TOKENS.map(() => null);
  return [tokens.firstNs / 1e9, tokens.gapNs === null ? null : tokens.gapNs / 1e9, tokens.prompt, tokens.output];
}

async function* rowsOfRun(
  finished: FinishedRun,
  which: CsvRow,
  client: string | undefined,
  withTokens: boolean,
  onProgress: OnProgress,
): AsyncGenerator<CsvRow[]> {
  const scenario = scenarioOf(finished.point.settings);
  await prepareEngine(scenario);
  const rows: CsvRow[] = [];
  const onEnd = (slice: Slice): void => {
    if (slice.kind === 'task' && clientOf(slice) === (client ?? clientOf(slice)))
      rows.push([...which, ...rowOf(slice, scenario.warmup), ...(withTokens ? tokenCells(slice) : [])]);
  };
  const run = replayOf(finished, { onEnd }, onProgress);
  while (!run.isOver) {
    run.advanceWhile(() => rows.length === 0);
    yield rows.splice(0);
  }
  if (run.result().summary.fingerprint !== finished.summary.fingerprint)
    throw new AnalysisError(
      `This version of Rackbench does not repeat run ${referenceOf(finished)} exactly, so its requests are lost. Run its scenario again.`,
    );
}

/** In batches. A request's row comes when all its work is over. Groups that are narrowed to a client give only its requests. */
export async function* requestRows(groups: readonly Group[], onProgress?: OnProgress): AsyncGenerator<CsvRow[]> {
  const measured = groups.find(isMeasured);
  if (measured)
    throw new AnalysisError(
      `${measured.name} is a measured run, which has no replay. Its requests are in its recording.`,
    );
  const columns = runColumns(groups, true);
  const withTokens = hasTokens(groups);
  yield [[...columns.header, ...HEADER, ...(withTokens ? OF_TOKENS : [])]];
  const runs = groups.flatMap((group) => group.runs.map((run) => ({ group, run })));
  for (const [index, { group, run }] of runs.entries())
    yield* rowsOfRun(run, columns.of(group, run), group.part?.name, withTokens, (share) =>
      onProgress?.((index + share) / runs.length),
    );
}
