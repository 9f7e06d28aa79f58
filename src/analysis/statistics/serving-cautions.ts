// Why a model server that was fitted to a benchmark may mislead in these runs.
import { max } from 'd3-array';
import { fittedServerOf } from '../fitted-load';
import type { FinishedRun } from '../runs';
import { parsedTracesOf } from '../../scenario/trace-sections';

/** A step's time is taken to follow its batch in a straight line, for this far past the batches that were recorded. */
const REACH = { above: 1.25, below: 0.5 };
/** Batches take about one latency to fill, so a replay that lasts only a few is mostly its start. */
const LATENCIES_TO_SETTLE = 10;

/** Empty for any other scenario. The texts are the same for every point of a sweep. */
export function beyondBenchmark(runs: readonly FinishedRun[], isPrediction = true): string[] {
  const [{ point, summary }] = runs;
  const { batch, unsettled = [] } = fittedServerOf(point.settings);
  if (!batch) return [];
  const largest = max(runs, (run) => max(run.summary.scopes ?? [], ({ values }) => values?.maxBatch)) ?? NaN;
  const traffic = Number(point.settings.traffic ?? 1);
  const replayedSeconds =
    (max(Object.values(parsedTracesOf(point.settings)), ({ spanNs }) => spanNs) ?? NaN) / 1e9 / traffic;
  return [
    unsettled.length > 0 &&
      `The fit could not settle ${new Intl.ListFormat('en').format(unsettled)}. The scenario's first lines say what would.`,
    largest > REACH.above * batch.most + 1 &&
      `This is beyond what the fit has seen: the batches are well over the benchmark's largest, of ${batch.most} requests. Fit again with a busier run, and give the limits of the batch and the memory.`,
    largest < REACH.below * batch.least &&
      `This is beyond what the fit has seen: the batches are under half the benchmark's smallest, of ${batch.least} requests. Fit again with a quieter run.`,
    isPrediction &&
      replayedSeconds < LATENCIES_TO_SETTLE * (summary.latency.mean ?? 0) &&
      'The replay is a short burst, and a lasting load may need more replicas. “Find the cheapest” asks about that load, as does `rackbench run --lasting`.',
  ].flatMap((text) => text || []);
}
