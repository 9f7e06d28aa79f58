import { group, rollup } from 'd3-array';
import { attemptsFrom } from '../../../call-graph';
import type { Clock } from '../../../kernel/event-queue';
import type { ElasticLevel } from '../../../recording/elastic-level';
import { Fingerprint } from '../../../recording/fingerprint';
import type { Level } from '../../../recording/level';
import { MeanOverTime } from '../../../recording/mean-over-time';
import type { Recorder } from '../../../recording/recorder';
import type { TaskLog } from '../../../recording/task-log';
import { BATCH_QUEUE, CPU } from '../../../resources';
import type { SignalInfo } from '../../../result';
import type { Link } from '../calls/link';
import type { Replica, Service } from '../fleet/service';
import { Outcome, OUTCOME_NAMES } from '../outcome';
import type { Attempt, AttemptKind, Call, Request, Visit } from '../records';
import { awaitingGeneration, innerSites } from '../scenario/loops';
import { hostOf, replicaGroupsOf } from '../scenario/replicas';
import type { Topology } from '../scenario/topology';
import { BatchMeters, BatchSignals, TokenTimes } from '../serving/meters';
import type { TokenStream } from '../serving/prompt';
import { ClientMeters } from './client-meters';
import { SERVICES_SIGNALS as SIGNALS } from './declarations';
import { HostMeters } from './host-meters';
import { MessageMeters, QueueMeters } from './queue-meters';
import { recordWork, ServiceMeters } from './service-meters';
import { Tally } from './tally';

/** As many arrows as a playback draws. */
const RECORDED_LINKS = 160;

function canAbandon({ sites, steps, options }: Topology): boolean {
  const forks = steps.some(({ step }) => step.parallel ?? step.atOnce ?? step.to);
  const fails =
    options.faults?.length ||
    options.deploys?.length ||
    options.services.some(
      (each) => (each.concurrencyLimit ?? each.maxWait ?? each.queueTimeout ?? each.rateLimit) !== undefined,
    );
  return (
    sites.some(({ options: { timeout, deadline, hedge } }) => timeout ?? deadline ?? hedge) ||
    steps.some(({ step }) => step.need ?? (forks && step.fail)) ||
    Boolean(fails)
  );
}

/** Whether the system, or one service, generates tokens and never computes on a core. */
function isOnlyServing({ steps }: Topology, service?: number): boolean {
  const own = steps.filter(({ endpoint }) => (service ?? endpoint.service) === endpoint.service);
  return own.some(({ step }) => step.generate) && !own.some(({ step }) => step.cpu);
}

function queueSignalOf(topology: Topology, service?: number): SignalInfo {
  return isOnlyServing(topology, service) ? BATCH_QUEUE : CPU.queue;
}

function logVisit(tasks: TaskLog, visit: Visit, outcome: Outcome, nowNs: number): void {
  const { arrivedAtNs } = visit;
  if (outcome === Outcome.Success) {
    // Strands that run at once may each have added the same time.
    const waitedNs = Math.min(visit.waitedNs, nowNs - arrivedAtNs);
    tasks.complete(visit.request.number, visit.replica.id, arrivedAtNs, waitedNs);
  } else if (outcome === Outcome.Cancelled) tasks.withdraw(arrivedAtNs);
  else tasks.fail(arrivedAtNs);
}

/** All that the model tells the recorder. Each thing counts for its client or service, and for the whole system. */
export class Meters {
  readonly fingerprint = new Fingerprint();
  readonly visits: TaskLog;
  // By replica. Unlimited cores have no utilization, and are left out of the system's.
  readonly running: ElasticLevel;
  readonly waiting: Level;
  private readonly threads: Level;
  /** Each replica's threads are worth a track only where they can run out. */
  private readonly tracksThreads: boolean;
  readonly ready: Level;
  readonly requests: ClientMeters;
  readonly clients: ClientMeters[];
  readonly services: ServiceMeters[];
  /** By machine, over all groups. */
  readonly hosts: HostMeters[];
  readonly paused: ElasticLevel | null;
  readonly queues: QueueMeters[];
  /** Of all queues together, if there are any. */
  readonly queued: MessageMeters | null;
  /** Of all model servers together, if there are any. */
  readonly batches: BatchSignals | null;
  /** Those that have crossed the network. */
  messages = 0;
  /** Of the faults in force. */
  faultsThatEnd = 0;

  constructor(
    private readonly topology: Topology,
    recorder: Recorder,
    private readonly clock: Clock,
  ) {
    const { options } = topology;
    const { clients, services } = options;
    const tallies = clients.map(() => new Tally());
    const withCache = new Set(topology.steps.flatMap(({ step, endpoint }) => (step.cache ? endpoint.service : [])));
    const wastes = canAbandon(topology) && !isOnlyServing(topology);
    this.visits = recorder.logVisits();
    this.running = recorder.elasticLevel(CPU.utilization);
    this.waiting = recorder.level(queueSignalOf(topology));
    this.tracksThreads = services.some(({ threads }) => threads < Infinity);
    this.threads = this.tracksThreads ? recorder.level(SIGNALS.threads) : recorder.totalLevel(SIGNALS.threads);
    this.ready = recorder.totalLevel(SIGNALS.replicas);
    this.requests = new ClientMeters(recorder, clock, options, clients, tallies);
    this.clients = clients.map(
      (client, index) => new ClientMeters(recorder.scopes[index], clock, options, [client], [tallies[index]]),
    );
    this.services = services.map((service, index) => {
      const isLimited = replicaGroupsOf(service, options).every(({ capacity }) => capacity < Infinity);
      return new ServiceMeters(
        recorder.scopes[clients.length + index],
        clock,
        isLimited,
        {
          queue: service.batching ? queueSignalOf(topology, index) : CPU.queue,
          wastes,
          caches: withCache.has(index),
          throttles: service.cpu?.limit !== undefined,
          pauses: service.pauses !== undefined,
        },
        new MeanOverTime(clock, options),
        options,
      );
    });
    for (const { ledger } of this.services) ledger.tasks.byNode = this.visits;
    recordWork(recorder, this.services);
    this.batches = services.some(({ batching }) => batching) ? this.recordServing(recorder) : null;
    this.paused = services.some(({ pauses }) => pauses) ? recorder.elasticLevel(SIGNALS.paused) : null;
    this.hosts = (options.hosts ?? [])
      .flatMap((host) => Array<typeof host>(host.count).fill(host))
      .map(
        ({ cores, price = 0 }, index) =>
          new HostMeters(recorder.scopes[clients.length + services.length + index], cores, price),
      );
    for (const { cores } of this.hosts) this.running.addShared(cores);
    const { queues = [] } = options;
    const queued = (this.queued = queues.length > 0 ? new MessageMeters(recorder) : null);
    this.queues = queues.map(
      (queue, index) =>
        new QueueMeters(
          recorder.scopes[recorder.scopes.length - queues.length + index],
          clock,
          options,
          new Set(innerSites(topology).flatMap((site) => (site.queue === queue ? site.from.service : []))),
          this.services[topology.consumerOf(queue).service].tally,
          options.services[topology.consumerOf(queue).service].healthCheck,
          queued as MessageMeters,
          this.fingerprint,
        ),
    );
  }

  /** Returns the request's number. */
  beginRequest({ client }: Request): number {
    client.meters.begin();
    return this.requests.begin();
  }

  endRequest(request: Request, cause: Outcome): void {
    const { meters, tally } = request.client;
    meters.end(request, cause);
    this.requests.end(request, cause);
    if (cause !== Outcome.Success) tally.failures[cause]++;
    this.fingerprint.add(this.clock.nowNs, (Math.imul(request.number, OUTCOME_NAMES.length) + cause) & 0x3fffffff);
  }

  /** For a request that is about to succeed. */
  addStream({ client, arrivedAtNs }: Request, stream: TokenStream): void {
    client.meters.tokenTimes?.add(stream, arrivedAtNs);
    this.requests.tokenTimes?.add(stream, arrivedAtNs);
  }

  beginAttempt(call: Call, kind: AttemptKind): void {
    const { request, route } = call;
    request.client.tally.addAttempt(kind, request.call === call);
    route.tally.addAttempt(kind, true);
    route.link.attempts++;
  }

  countUnawaited({ request, route }: Call, counter: 'unawaited' | 'unawaitedFailed'): void {
    request.client.tally[counter]++;
    route.tally[counter]++;
  }

  /** Where several services call one, its own attempts and those of the clients do not tell each caller's. */
  recordLinks(links: readonly Link[]): void {
    const byService = group(
      links.filter(({ callers }) => !callers.isClient),
      ({ service }) => service.name,
    );
    const shared = [...byService.values()].filter(({ length }) => length > 1).flat();
    for (const link of shared.length <= RECORDED_LINKS ? shared : [])
      link.service.meters.ledger.ratio(attemptsFrom(link.callers.name), () => link.attempts);
  }

  endAttempt({ request, route }: Call, outcome: Outcome): void {
    if (outcome === Outcome.Success) return;
    route.tally.failures[outcome]++;
    if (outcome !== Outcome.Timeout) return;
    route.tally.timeouts++;
    request.client.tally.timeouts++;
  }

  beginVisit({ replica }: Visit): void {
    replica.service.meters.ledger.tasks.arrive();
    replica.host?.meters.ledger.tasks.arrive();
  }

  endVisit(visit: Visit, outcome: Outcome): void {
    const { replica, attempt } = visit;
    const { meters } = replica.service;
    meters.ended[outcome]++;
    if (!attempt.isOpen) meters.wastedNs += visit.cpuNs;
    logVisit(meters.ledger.tasks, visit, outcome, this.clock.nowNs);
    if (replica.host !== null) logVisit(replica.host.meters.ledger.tasks, visit, outcome, this.clock.nowNs);
    if (attempt.stream !== null && outcome === Outcome.Success)
      meters.tokenTimes?.add(attempt.stream, visit.arrivedAtNs);
  }

  addBusy(replica: Replica, change: number): void {
    replica.service.meters.running.shift(change);
    replica.host?.meters.running.shift(change);
    if (replica.capacity < Infinity) this.running.add(replica.id, change);
  }

  addPaused({ service, id }: Replica, change: number): void {
    service.meters.paused?.shift(change);
    this.paused?.add(id, change);
  }

  addPrice({ service, price }: Replica, change: number): void {
    service.meters.cost.add(change * price);
  }

  addQueued(replica: Replica, change: number): void {
    replica.service.meters.waiting.shift(change);
    this.waiting.add(replica.id, change);
    replica.host?.meters.waiting.shift(change);
  }

  addThreads(replica: Replica, change: number): void {
    replica.service.meters.threads.shift(change);
    if (this.tracksThreads) this.threads.add(replica.id, change);
    else this.threads.shift(change);
  }

  lookUp({ meters: { cache } }: Service, isHit: boolean): void {
    cache.lookups++;
    cache.hits += Number(isHit);
    if (this.clock.nowNs < this.topology.options.warmup) return;
    cache.measuredLookups++;
    cache.measuredHits += Number(isHit);
  }

  addReady({ meters }: Service, change: number): void {
    meters.ready.shift(change);
    this.ready.shift(change);
  }

  /** A replica has become ready, or is gone. Replicas on hosts together have no more cores than those. */
  setExists({ service: { meters, options }, id, capacity, host }: Replica, exists: boolean): void {
    const change = exists ? 1 : -1;
    const group = hostOf(options, this.topology.options);
    if (capacity < Infinity) this.running.resize(id, exists ? capacity : 0, host !== null);
    if (meters.paused) this.paused?.resize(id, Number(exists));
    meters.batch?.setExists(id, exists);
    meters.replicas += change;
    meters.paused?.resize(0, meters.replicas);
    if (!meters.isLimited) return;
    meters.cores = meters.replicas === 0 ? 0 : meters.cores + change * capacity;
    meters.running.resize(0, Math.min(meters.cores, group ? group.count * group.cores : Infinity));
    meters.provision(change * capacity);
  }

  addFault(change: 1 | -1, willEnd: boolean): void {
    if (willEnd) this.faultsThatEnd += change;
    for (const { recovery } of [this.requests, ...this.clients, ...this.queues]) recovery?.addFault(change, willEnd);
  }

  /** The name of the one with the longest queue, or without queues of the one that most attempts are waiting for. */
  fullestService(attempts: readonly Attempt[]): string {
    const open = rollup(
      attempts.filter(({ isOpen }) => isOpen),
      ({ length }) => length,
      ({ call }) => call.route.service.index,
    );
    const sizes = this.services.map(({ waiting, threads }, index) => {
      const [queued, served] = [waiting.of(waiting.total), threads.of(threads.total)];
      return Math.max(queued, (open.get(index) ?? 0) - served, served / 1000);
    });
    return this.topology.options.services[sizes.indexOf(Math.max(...sizes))].name;
  }

  private recordServing(recorder: Recorder): BatchSignals {
    const { topology, clock } = this;
    const { clients, services, warmup } = topology.options;
    const awaiting = awaitingGeneration(topology);
    const whole = new BatchSignals(
      recorder,
      services.flatMap(({ batching }) => batching ?? []),
    );
    const streaming = this.clients.filter((_, index) => awaiting.has(topology.siteOf(clients[index]).to));
    for (const meters of streaming.length > 0 ? [this.requests, ...streaming] : [])
      meters.tokenTimes = new TokenTimes(meters.ledger);
    for (const { service } of awaiting)
      this.services[service].tokenTimes ??= new TokenTimes(this.services[service].ledger);
    this.services.forEach((meters, index) => {
      const { batching } = services[index];
      if (batching) meters.batch = new BatchMeters(meters.ledger, whole, batching, clock, warmup);
    });
    return whole;
  }
}
