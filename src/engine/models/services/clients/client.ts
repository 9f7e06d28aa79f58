import type { Route } from '../calls/route';
import type { ClientMeters } from '../results/client-meters';
import type { Tally } from '../results/tally';
import type { Prompts } from '../serving/prompts';
import type { Keys } from './keys';
import type { Users } from './users';

/** A class of request: an open stream of arrivals, or a closed loop of users. */
export interface Client {
  readonly index: number;
  readonly name: string;
  /** How many separate callers its requests come from. */
  readonly count: number;
  readonly priority: number;
  /** The root of its requests' draws. */
  readonly path: number;
  readonly route: Route;
  /** Whether its requests have keys, drawn from `keys` or read from its trace. */
  readonly hasKey: boolean;
  readonly keys: Keys | null;
  readonly prompts: Prompts;
  readonly users: Users | null;
  readonly meters: ClientMeters;
  readonly tally: Tally;
}
