import type { Context } from '../context';
import type { Entry, Service } from '../fleet/service';
import type { CallOptions } from '../scenario/call-options';
import { Balancer } from './balancer';
import { Breaker } from './breaker';
import { Budget } from './budget';
import type { Call } from './call';
import { Connections } from './connections';
import { Hedge } from './hedge';

/** A client or a service, as those who call. */
export interface Callers {
  name: string;
  count: number;
  isClient: boolean;
}

/**
 * What the callers of one client or service keep about one service that they call. Steps that give an option the same
 * value share its state, so two steps with `connections: 4` have four between them.
 */
export class Link {
  /** For each pair of a caller and a replica. Kept only where a policy has `view: own`. */
  unanswered: Int32Array | null = null;
  attempts = 0;
  private readonly kept = new Map<string, unknown>();

  constructor(
    private readonly context: Context,
    readonly callers: Callers,
    readonly service: Service,
  ) {}

  balancerFor({ policy, view, locality }: CallOptions): Balancer {
    if (view === 'own') this.unanswered ??= new Int32Array(this.callers.count * this.service.replicas.length);
    return this.keep({ policy, view, locality }, () => new Balancer(this.context, this, { policy, view, locality }));
  }

  connectionsFor({ connections }: CallOptions): Connections | null {
    if (connections === Infinity) return null;
    return this.keep({ connections }, () => new Connections(this.context, connections, this.callers.count));
  }

  /** Each endpoint has percentiles of its own. */
  hedgeFor({ hedge }: CallOptions, { name }: Entry): Hedge | null {
    return hedge ? this.keep({ hedge, name }, () => new Hedge(hedge, this.callers.count)) : null;
  }

  budgetFor({ budget }: CallOptions): Budget | null {
    return budget ? this.keep({ budget }, () => new Budget(budget, this.callers.count)) : null;
  }

  breakerFor({ breaker }: CallOptions): Breaker | null {
    const { context, service, callers } = this;
    return breaker ? this.keep({ breaker }, () => new Breaker(breaker, context.events, service, callers.count)) : null;
  }

  private keep<State>(options: object, create: () => State): State {
    const key = JSON.stringify(options);
    if (!this.kept.has(key)) this.kept.set(key, create());
    return this.kept.get(key) as State;
  }
}

export function callerName({ route, caller }: Call): string {
  const { name, count, isClient } = route.link.callers;
  return isClient && count === 1 ? name : `${name}-${caller}`;
}
