import { UNSET } from '../../../kernel/pool';
import type { Call } from '../calls/call';
import { Ending } from '../../../trace-options';
import type { Client } from './client';

/** What a client asks for: the task of the results. It exists until the last of its abandoned visits has ended. */
export class Request {
  client: Client = UNSET;
  /** From 1, in order of arrival over all clients. */
  number = 0;
  /** These two decide its draws: its number among those of its client or user, and the root of its call tree. */
  serial = 0;
  path = 0;
  /** In a closed loop, who awaits it. Otherwise −1. */
  user = -1;
  arrivedAtNs = 0;
  key = 0;
  /** These two are from its client's trace. */
  cpuNs = 0;
  ending: Ending = Ending.Served;
  /** Its own call, until that has ended. */
  call: Call | null = null;
  /** Its calls that still exist, at any depth. */
  holders = 0;

  constructor(readonly id: number) {}
}
