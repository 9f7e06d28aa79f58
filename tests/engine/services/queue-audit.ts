// The rules of queues, pools and rate limits, on top of those that every system keeps.
import { Outcome } from '../../../src/engine/models/services/outcome';
import { StrandState } from '../../../src/engine/models/services/records';
import { Audit, insist } from './audit';

export const poolsAt = ({ pools }) => [...(pools?.byName.values() ?? [])].flatMap((byKey) => [...byKey.values()]);

export class QueueAudit extends Audit {
  private queues = new Map();
  /** By the row of a message that has been delivered. */
  private messages = new Map();
  /** By service or replica: when visits were let in. */
  private admissions = new Map();

  constructor(
    clock,
    poolOf,
    private scenario,
  ) {
    super(clock, poolOf);
    for (const options of scenario.queues ?? []) {
      const lines = Array.from({ length: options.partitions ?? 1 }, () => ({ waiting: [], current: null }));
      this.queues.set(options.name, { options, lines, held: new Map(), turn: 0, published: 0, consumed: 0, dead: 0 });
    }
  }

  totalsOfQueue(name) {
    const { published, consumed, dead, lines } = this.queues.get(name);
    const delivered = [...this.messages.values()].filter(({ queue }) => queue.options.name === name);
    return { published, consumed, dead, backlog: lines.flatMap(({ waiting }) => waiting).length + delivered.length };
  }

  check(system) {
    if ([...this.changed].some(({ service }) => service.options.pools)) this.checkPools(system);
    super.check();
  }

  publish({ request }, name) {
    const queue = this.queues.get(name);
    const hasKey = this.scenario.clients.find((client) => client.name === request.client.name).key;
    const line = queue.lines[(hasKey ? request.key : queue.turn++) % queue.lines.length];
    line.waiting.push({ queue, line, task: request.number, atNs: this.clock.nowNs, deliveries: 0, backAtNs: 0 });
    queue.published++;
  }

  beginDelivery({ call, replica }, name) {
    const { options, lines, held } = this.queues.get(name);
    const isIt = ({ waiting: [first] }) =>
      first?.task === call.request.number && first.atNs === call.request.arrivedAtNs;
    const message =
      this.messages.get(call.message) ?? lines.find((line) => isIt(line) && line.current === null)?.waiting.shift();
    insist(
      message,
      'a message is first delivered when all before it in its partition are over, or are out without one',
    );
    insist(this.clock.nowNs >= message.backAtNs, 'a message is in one hand at a time, and rests for `redeliver`');
    insist(++message.deliveries <= options.attempts, 'deliveries are limited');
    insist(replica.isReady && !replica.isDown, 'only a live replica takes a message');
    held.set(replica, (held.get(replica) ?? 0) + 1);
    if (options.partitions) message.line.current = message;
    else insist(held.get(replica) <= (options.prefetch ?? 1), 'prefetch holds');
    message.backAtNs = Infinity;
    this.messages.set(call.message, message);
  }

  endDelivery({ call, replica }, outcome, isOver) {
    const message = this.messages.get(call.message);
    const { queue, line, deliveries } = message;
    insist(isOver === (outcome === Outcome.Success || deliveries === queue.options.attempts), 'no message is lost');
    queue.held.set(replica, queue.held.get(replica) - 1);
    message.backAtNs = this.clock.nowNs + queue.options.redeliver;
    if (!isOver) return;
    queue[outcome === Outcome.Success ? 'consumed' : 'dead']++;
    line.current = null;
    this.messages.delete(call.message);
  }

  endVisit(visit, outcome) {
    super.endVisit(visit, outcome);
    const { service } = visit.replica;
    const { rate, burst, per } = service.options.rateLimit ?? {};
    // A replica's own bucket is full again after a crash.
    if (per !== 'service' || outcome !== Outcome.Success) return;
    const times = [...(this.admissions.get(service) ?? []), visit.arrivedAtNs].sort((a, b) => a - b);
    this.admissions.set(service, times);
    const at = times.indexOf(visit.arrivedAtNs);
    const fits = (ns, other) => Math.abs(other - at) + 1 <= burst + (Math.abs(ns - times[at]) * rate) / 1e9 + 1e-3;
    insist(times.every(fits), 'the rate limit holds');
  }

  private checkPools({ records, visits }) {
    const [holders, waiters] = [new Map(), new Set()];
    for (const { permits, state } of records.strandsUnderWay()) {
      const held = [...(permits ?? [])];
      if (state === StrandState.WaitingForPermit) waiters.add(held.pop());
      for (const pool of held) holders.set(pool, (holders.get(pool) ?? 0) + 1);
    }
    for (const server of visits.servers) {
      for (const pool of poolsAt(server)) {
        const [count, size] = [holders.get(pool) ?? 0, server.replica.service.options.pools[pool.name]];
        insist(count <= size, 'no pool is overdrawn');
        insist(pool.inUse === count, 'no pool is left held');
        insist(!waiters.has(pool) || count === size, 'no permit idles while a step waits');
        holders.delete(pool);
      }
    }
    insist(holders.size === 0, 'a key has one pool');
  }
}
