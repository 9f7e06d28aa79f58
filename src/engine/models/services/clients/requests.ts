import { branch } from '../../../kernel/path-draws';
import { Pool } from '../../../kernel/pool';
import { Ending } from '../../../trace-options';
import type { Context } from '../context';
import type { Outcome } from '../outcome';
import type { Client } from './client';
import { Request } from './request';

// Branches of a request's path. Its attempts take those from 0 up.
const CALLER = -1;
const KEY = -2;

export class Requests {
  readonly pool: Pool<Request>;

  constructor(private readonly context: Context) {
    this.pool = new Pool((id) => new Request(context.withinLimit(id, 'requests')));
  }

  /** A new request, whose fields may still be changed before `begin`. */
  create(client: Client, serial: number, path: number): Request {
    const { events, draws } = this.context;
    const request = this.pool.take();
    request.client = client;
    request.serial = serial;
    request.path = path;
    request.user = -1;
    request.ending = Ending.Served;
    request.arrivedAtNs = events.nowNs;
    request.key = client.keys === null ? 0 : client.keys.draw(draws.at(serial, branch(path, KEY)));
    return request;
  }

  begin(request: Request): void {
    const { draws, calls, meters, witness } = this.context;
    const { count } = request.client.options;
    const caller = count === 1 ? 0 : draws.at(request.serial, branch(request.path, CALLER)).below(count);
    request.number = meters.beginRequest(request);
    witness?.requestBegins?.(request);
    calls.beginFor(request, caller);
  }

  end(request: Request, cause: Outcome): void {
    request.call = null;
    this.context.meters.endRequest(request, cause);
    this.context.witness?.requestEnds?.(request, cause);
    request.client.users?.think(request.user);
  }

  letGo(request: Request): void {
    if (--request.holders > 0) return;
    this.context.witness?.requestIsOver?.(request);
    this.pool.release(request);
  }
}
