import type { Clock } from '../kernel/event-queue';
import { RUN_LIMITS } from '../limits';
import type { LatencySummary, SparseHistogram, TaskCounts } from '../result';
import { Fingerprint } from './fingerprint';
import { binOf, COARSE_BINS, COARSE_SHIFT, Histograms, quantileOf, sparse } from './histogram';
import type { Samples } from './samples';

class Counts {
  arrived = 0;
  completed = 0;
  failed = 0;

  get inSystem(): number {
    return this.arrived - this.completed - this.failed;
  }

  toPlain(): TaskCounts {
    return { arrived: this.arrived, completed: this.completed, failed: this.failed, inSystem: this.inSystem };
  }
}

/** What became of the tasks: counts, latencies and the fingerprint. A model reports each task's start and end once. */
export class TaskLog {
  readonly all = new Counts();
  /** Those that arrived at or after the warm-up. */
  readonly measured = new Counts();
  readonly fingerprint = new Fingerprint();
  slowestTask = 0;

  private slowestNs = -1;
  private endingTask = 0;
  private endingArrivedAtNs = 0;
  private readonly completedOn: Float64Array;
  private readonly histograms: Histograms;
  private readonly coarse = new Uint32Array(COARSE_BINS);

  constructor(
    private readonly clock: Clock,
    private readonly warmupNs: number,
    private readonly latencies: Samples,
  ) {
    const nodes = latencies.cluster;
    this.completedOn = new Float64Array(nodes);
    this.histograms = new Histograms(nodes <= RUN_LIMITS.nodesWithPercentiles ? nodes : 1);
  }

  /** Returns the task's number. */
  arrive(): number {
    if (this.clock.nowNs >= this.warmupNs) this.measured.arrived++;
    return ++this.all.arrived;
  }

  complete(task: number, node: number, arrivedAtNs: number): void {
    // Large numbers are boxed when they cross a real call, so this part is small enough to be inlined.
    this.endingTask = task;
    this.endingArrivedAtNs = arrivedAtNs;
    this.recordCompletion(node);
  }

  private recordCompletion(node: number): void {
    const latencyNs = this.clock.nowNs - this.endingArrivedAtNs;
    const isMeasured = this.endingArrivedAtNs >= this.warmupNs;
    const bin = binOf(latencyNs);
    this.all.completed++;
    this.completedOn[node]++;
    this.coarse[bin >> COARSE_SHIFT]++;
    this.fingerprint.add(this.clock, node);
    this.latencies.add(node, latencyNs, isMeasured);
    if (!isMeasured) return;
    this.measured.completed++;
    this.histograms.add(this.histograms.rows === 1 ? 0 : node, bin);
    if (latencyNs > this.slowestNs) {
      this.slowestNs = latencyNs;
      this.slowestTask = this.endingTask;
    }
  }

  fail(arrivedAtNs: number): void {
    this.all.failed++;
    if (arrivedAtNs >= this.warmupNs) this.measured.failed++;
  }

  completedAt(node: number): number {
    return this.completedOn[node];
  }

  /** The coarse histogram of the latencies that ended since the last call. */
  takeCoarseHistogram(): SparseHistogram {
    const histogram = sparse(this.coarse);
    this.coarse.fill(0);
    return histogram;
  }

  histogram(): SparseHistogram {
    return this.histograms.read(0, this.histograms.rows);
  }

  clusterLatency(): LatencySummary {
    return this.summarize(this.latencies.cluster, this.histogram());
  }

  nodeLatency(node: number): LatencySummary {
    const hasOwnHistogram = this.histograms.rows === this.latencies.cluster;
    return this.summarize(node, hasOwnHistogram ? this.histograms.read(node, node + 1) : undefined);
  }

  private summarize(member: number, histogram: SparseHistogram | undefined): LatencySummary {
    const { mean, min, max } = this.latencies.summary(member);
    const at = (share: number): number | null => {
      const ns = histogram ? quantileOf(histogram, share) : null;
      return ns === null || min === null || max === null ? null : Math.min(max, Math.max(min, ns / 1e9));
    };
    return { mean, min, p50: at(0.5), p95: at(0.95), p99: at(0.99), p999: at(0.999), max };
  }
}
