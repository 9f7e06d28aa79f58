import { branch, pathOf } from '../../../kernel/path-draws';
import type { RunContext } from '../../../model';
import { scaled } from '../../../quantities/distribution';
import { KeyedSampler } from '../../../quantities/keyed-sampler';
import { Sampler } from '../../../quantities/sampler';
import { rowsOf } from '../../../traces';
import { type Arrivals, DrawnArrivals, NEVER, ProfiledArrivals, ReplayedArrivals } from '../../../workload/arrivals';
import { Profile } from '../../../workload/profile';
import type { Calls } from '../calls/calls';
import type { Route } from '../calls/route';
import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { Records, Request } from '../records';
import type { Meters } from '../results/meters';
import type { ClientOptions, ServicesOptions } from '../scenario/options';
import { Prompts, sharedTextOf } from '../serving/prompts';
import type { Client } from './client';
import { Keys } from './keys';
import { Users } from './users';

// Branches of a request's path. Its attempts take those from 0 up.
const CALLER = -1;
const KEY = -2;

interface OpenStream {
  client: Client;
  arrivals: Arrivals;
  replay: ReplayedArrivals | null;
  arrived: number;
}

/** Makes the requests of all clients. */
export class Requests {
  readonly clients: Client[] = [];
  /** By the subject of `Event.Arrival`. */
  private readonly streams: OpenStream[] = [];
  /** By the subject of `Event.ThinkingEnds`. */
  private readonly clientOfUser: Client[] = [];

  /** `routes` has one for each client. */
  constructor(
    private readonly kernel: Kernel,
    private readonly records: Records,
    private readonly calls: Calls,
    private readonly meters: Meters,
    private readonly options: ServicesOptions,
    routes: readonly Route[],
    run: RunContext,
  ) {
    const texts = options.clients.map(sharedTextOf);
    options.clients.forEach((own, index) => {
      const { name, count, priority, key } = own;
      const keys = key?.count === undefined ? null : new Keys(key.count, key.skew);
      const [path, route, users] = [pathOf(name), routes[index], this.usersOf(own)];
      const hasKey = key !== undefined;
      const prompts = new Prompts(own, texts.indexOf(texts[index]), own.trace && rowsOf(own.trace, run), kernel.draws);
      const measured = { meters: meters.clients[index], tally: meters.clients[index].tallies[0] };
      const client = { index, name, count, priority, path, route, hasKey, keys, prompts, users, ...measured };
      this.clients.push(client);
      for (let user = 0; user < (own.users ?? 0); user++) this.clientOfUser.push(client);
      if (users !== null) return;
      const arrivals = this.arrivalsOf(own, run);
      const replay = arrivals instanceof ReplayedArrivals ? arrivals : null;
      this.planArrival(this.streams.push({ client, arrivals, replay, arrived: 0 }) - 1);
    });
  }

  onArrival(subject: number): void {
    const stream = this.streams[subject];
    const { client, replay } = stream;
    const request = this.create(client, stream.arrived++, client.path);
    if (replay !== null) {
      const { rows, row } = replay;
      request.cpuNs = rows.cpuNs?.[row] ?? 0;
      request.ending = rows.outcomes?.[row] ?? request.ending;
      if (client.keys === null) request.key = rows.keys?.[row] ?? 0;
    }
    this.begin(request);
    this.planArrival(subject);
  }

  onThinkingEnded(subject: number): void {
    const client = this.clientOfUser[subject];
    const users = client.users as Users;
    const user = subject - users.first;
    const request = this.create(client, users.nextSerial(user), users.pathOf(user));
    request.user = user;
    this.begin(request);
  }

  private create(client: Client, serial: number, path: number): Request {
    const { events, draws } = this.kernel;
    const request = this.records.newRequest(client, serial, path);
    request.arrivedAtNs = events.nowNs;
    request.key = client.keys === null ? 0 : client.keys.draw(draws.at(serial, branch(path, KEY)));
    return request;
  }

  private begin(request: Request): void {
    const { count } = request.client;
    const caller = count === 1 ? 0 : this.kernel.draws.at(request.serial, branch(request.path, CALLER)).below(count);
    request.number = this.meters.beginRequest(request);
    this.calls.beginFor(request, caller);
  }

  private planArrival(subject: number): void {
    const delayNs = this.streams[subject].arrivals.nextDelayNs();
    if (delayNs !== NEVER) this.kernel.events.scheduleAfter(delayNs, Event.Arrival, subject);
  }

  private usersOf({ name, users, think = { type: 'constant', value: 0 } }: ClientOptions): Users | null {
    if (users === undefined) return null;
    const { events, draws } = this.kernel;
    const [client, thinking] = [{ name, path: pathOf(name) }, new KeyedSampler(think, draws)];
    return new Users(events, client, thinking, this.options.duration, this.clientOfUser.length, users);
  }

  private arrivalsOf(own: ClientOptions, run: RunContext): Arrivals {
    const { duration, traffic } = this.options;
    const { name, trace, rate = 0, gap = { type: 'exponential', mean: 1e9 / rate }, profile } = own;
    if (trace)
      return new ReplayedArrivals(run.events, duration, rowsOf(trace, run), { speedup: trace.speedup * traffic });
    const gaps = new Sampler(scaled(gap, 1 / traffic), run.streams(`arrivals of ${name}`));
    return profile?.length
      ? new ProfiledArrivals(run.events, duration, gaps, new Profile(profile))
      : new DrawnArrivals(run.events, duration, gaps);
  }
}
