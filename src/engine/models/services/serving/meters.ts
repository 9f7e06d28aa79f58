// What is measured of model servers.
import type { Clock } from '../../../kernel/event-queue';
import type { ElasticLevel } from '../../../recording/elastic-level';
import type { Ledger } from '../../../recording/ledger';
import type { TimingLog } from '../../../recording/timing-log';
import { FIRST_TOKEN, TOKEN_GAP } from '../../../timings';
import { SERVICES_SIGNALS as SIGNALS } from '../results/declarations';
import { sumOf } from '../results/tally';
import type { BatchingOptions } from './options';
import type { TokenStream } from './prompt';

/** The timings of a client, a service or the whole system whose tasks generate tokens. */
export class TokenTimes {
  private readonly firstToken: TimingLog;
  private readonly tokenGap: TimingLog;

  constructor(ledger: Ledger) {
    this.firstToken = ledger.timing(FIRST_TOKEN);
    this.tokenGap = ledger.timing(TOKEN_GAP);
  }

  /** For a task that has succeeded. One with a single token has no gap. */
  add({ firstAtNs, gapsNs, gaps }: TokenStream, arrivedAtNs: number): void {
    this.firstToken.add(firstAtNs - arrivedAtNs, arrivedAtNs);
    if (gaps > 0) this.tokenGap.add(gapsNs / gaps, arrivedAtNs);
  }
}

/** The signals of some model servers in one ledger. Its levels are means over their replicas. */
export class BatchSignals {
  readonly batch: ElasticLevel;
  /** These two are of the servers with and without `cacheTokens`. */
  readonly memory: ElasticLevel | undefined;
  readonly memoryTokens: ElasticLevel | undefined;
  readonly servers: BatchMeters[] = [];

  constructor(ledger: Ledger, options: readonly BatchingOptions[]) {
    const { servers } = this;
    const limits = options.filter(({ cacheTokens }) => cacheTokens !== undefined).length;
    const total = (key: 'promptTokens' | 'cachedTokens' | 'preemptions') => (): number =>
      sumOf(servers, (server) => server[key]);
    ledger.ratio(SIGNALS.outputTokens, () => sumOf(servers, (server) => server.outputSoFar()));
    ledger.ratio(SIGNALS.promptTokens, total('promptTokens'));
    ledger.ratio(SIGNALS.cachedTokens, total('cachedTokens'), total('promptTokens'));
    if (limits > 0) ledger.ratio(SIGNALS.preemptions, total('preemptions'));
    this.batch = ledger.elasticLevel(SIGNALS.batch);
    this.memory = limits > 0 ? ledger.elasticLevel(SIGNALS.memory) : undefined;
    this.memoryTokens = limits < options.length ? ledger.elasticLevel(SIGNALS.memoryTokens) : undefined;
  }
}

/** Of one service with `batching`. */
export class BatchMeters {
  /** A prompt counts once, when it is first admitted. */
  promptTokens = 0;
  cachedTokens = 0;
  outputTokens = 0;
  preemptions = 0;
  /** From the warm-up on. */
  readonly measured = { promptTokens: 0, cachedTokens: 0, maxBatch: 0 };
  readonly signals: BatchSignals;
  readonly batches: { catchUp(): void; record(): void }[] = [];

  private readonly ownMemory: ElasticLevel;
  private readonly wholeMemory: ElasticLevel;
  /** What one replica's tokens in memory are shown as a share of. */
  private readonly divisor: number;
  private readonly block: number;
  private replicas = 0;

  constructor(
    ledger: Ledger,
    private readonly whole: BatchSignals,
    options: BatchingOptions,
    private readonly clock: Clock,
    private readonly warmupNs: number,
  ) {
    const { cacheTokens, block } = options;
    const memory = cacheTokens === undefined ? 'memoryTokens' : 'memory';
    this.signals = new BatchSignals(ledger, [options]);
    this.ownMemory = this.signals[memory] as ElasticLevel;
    this.wholeMemory = whole[memory] as ElasticLevel;
    this.divisor = cacheTokens === undefined ? 1 : cacheTokens - (cacheTokens % block);
    this.block = block;
    for (const { servers } of [whole, this.signals]) servers.push(this);
  }

  setExists(id: number, exists: boolean): void {
    this.replicas += exists ? 1 : -1;
    this.whole.batch.resize(id, Number(exists));
    this.wholeMemory.resize(id, Number(exists) * this.divisor);
    this.signals.batch.resize(0, this.replicas);
    this.ownMemory.resize(0, this.replicas * this.divisor);
  }

  addPrompt(tokens: number, cached: number): void {
    this.promptTokens += tokens;
    this.cachedTokens += cached;
    if (this.clock.nowNs < this.warmupNs) return;
    this.measured.promptTokens += tokens;
    this.measured.cachedTokens += cached;
  }

  setLevels(id: number, running: number, blocks: number): void {
    const { whole, wholeMemory, measured } = this;
    const [joined, taken] = [running - whole.batch.of(id), blocks * this.block - wholeMemory.of(id)];
    if (running > measured.maxBatch && this.clock.nowNs >= this.warmupNs) measured.maxBatch = running;
    if (joined !== 0) {
      whole.batch.add(id, joined);
      this.signals.batch.shift(joined);
    }
    if (taken === 0) return;
    wholeMemory.add(id, taken);
    this.ownMemory.shift(taken);
  }

  /** Asked at the end of every bucket, which also keeps the series of memory fresh while a batch does not change. */
  outputSoFar(): number {
    for (const batch of this.batches) {
      batch.catchUp();
      batch.record();
    }
    return this.outputTokens;
  }
}
