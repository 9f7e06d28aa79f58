import { pathOf } from '../../../kernel/path-draws';
import { scaled } from '../../../quantities/distribution';
import { Sampler } from '../../../quantities/sampler';
import { rowsOf } from '../../../traces';
import { type Arrivals, DrawnArrivals, NEVER, ProfiledArrivals, ReplayedArrivals } from '../../../workload/arrivals';
import { Profile } from '../../../workload/profile';
import type { Route } from '../calls/route';
import type { Context } from '../context';
import { Event } from '../events';
import type { ClientMeters } from '../results/client-meters';
import type { ClientOptions } from '../scenario/options';
import { Keys } from './keys';
import { Users } from './users';

/** A class of request: an open stream of arrivals, or a closed loop of users. */
export class Client {
  readonly priority: number;
  readonly path: number;
  readonly keys: Keys | null;
  readonly meters: ClientMeters;
  readonly users: Users | null;
  private readonly arrivals: Arrivals | null;
  private readonly replay: ReplayedArrivals | null;
  private arrived = 0;

  /** Its users, if any, are numbered from `firstUser`. */
  constructor(
    private readonly context: Context,
    readonly index: number,
    readonly options: ClientOptions,
    readonly route: Route,
    firstUser: number,
  ) {
    const { priority, name, key, users, trace } = options;
    const { duration, traffic } = context.options;
    this.priority = priority;
    this.path = pathOf(name);
    this.keys = key?.count === undefined ? null : new Keys(key.count, key.skew);
    this.meters = context.meters.clients[index];
    this.users = users === undefined ? null : new Users(context, this, firstUser, users);
    this.replay = trace
      ? new ReplayedArrivals(context.events, duration, rowsOf(trace, context.run), { speedup: trace.speedup * traffic })
      : null;
    this.arrivals = this.users ? null : (this.replay ?? this.drawnArrivals());
    this.planArrival();
  }

  onArrival(): void {
    const { requests } = this.context;
    const request = requests.create(this, this.arrived++, this.path);
    if (this.replay !== null) {
      const { rows, row } = this.replay;
      request.cpuNs = rows.cpuNs?.[row] ?? 0;
      request.ending = rows.outcomes?.[row] ?? request.ending;
      if (this.keys === null) request.key = rows.keys?.[row] ?? 0;
    }
    requests.begin(request);
    this.planArrival();
  }

  private planArrival(): void {
    const delayNs = this.arrivals?.nextDelayNs() ?? NEVER;
    if (delayNs !== NEVER) this.context.events.scheduleAfter(delayNs, Event.Arrival, this.index);
  }

  private drawnArrivals(): Arrivals {
    const { events, streams, options } = this.context;
    const { name, rate = 0, gap = { type: 'exponential', mean: 1e9 / rate }, profile } = this.options;
    const gaps = new Sampler(scaled(gap, 1 / options.traffic), streams(`arrivals of ${name}`));
    return profile?.length
      ? new ProfiledArrivals(events, options.duration, gaps, new Profile(profile))
      : new DrawnArrivals(events, options.duration, gaps);
  }
}
