// The servers that a log names. Their names are addresses, and go no further than the fit.
import { TRACE_LIMITS } from '../../engine/trace-options';
import { formatCount, TraceError } from '../error';
import type { KnownFormat } from '../table';
import { folded } from '../values/cells';

export interface LoggedServer {
  /** Empty in a log that names no servers. */
  name: string;
  /** Those that the log names for it. Several routers may lead to one address and port. */
  services: string[];
  /** It stands for the proxy, in the requests that failed before they reached a server. */
  isProxy: boolean;
  requests: number;
  /** Of its first requests. */
  paths: string[];
}

const PATHS_KEPT = 300;
const PATH = /^(?:[A-Z]+ )?(?:\w+:\/\/[^/ ]*)?(\/[^?#; ]{0,300})/;

/** Of a path, a URL or a whole request line. */
export function pathIn(request: string): string | undefined {
  return PATH.exec(request)?.[1];
}

/** Copies a string. V8 keeps the whole chunk of the file alive for as long as a slice of it is held. */
function copyOf(text: string): string {
  return [...text].join('');
}

/** Of several servers that were tried, the last one answered. Empty for a cell that names none. */
export function lastServerIn(cell: string): string {
  const name = cell.includes(' ') ? (cell.split(/, | : /).at(-1) as string) : cell;
  return name === '-' ? '' : name;
}

/** Normalizes a name, so that differences of case and spacing in a hand-edited table do not make two servers. */
export function spelled(name: string): string {
  return folded(name.replace(/\p{Cc}/gu, ' '));
}

/** Numbers them from 0. */
export class Servers {
  readonly all: LoggedServer[] = [];
  /** Server numbers by the raw cells, as a cache, and by the normalized identity. */
  private readonly numbers = new Map<string, number>();
  private readonly identities = new Map<string, number>();

  numberOf(name: string, service: string, isProxy: boolean, known?: KnownFormat): number {
    const key = service === '' && !isProxy ? name : `${isProxy ? '' : name}\n${service}\n${isProxy}`;
    const seen = this.numbers.get(key);
    if (seen !== undefined) return seen;
    if (this.numbers.size === TRACE_LIMITS.servers) {
      const fix = 'check that the column holds servers, or keep fewer with `filter`';
      throw new TraceError(
        ['server'],
        `the file names more than the limit of ${formatCount(this.numbers.size)} servers; ${fix}`,
      );
    }
    const [plainName, plainService] = (known?.place?.(name, service) ?? [name, service]).map(copyOf);
    const own = isProxy ? '' : plainName;
    const identity = /:\d+\/?$/.test(own) ? own : [spelled(own), spelled(plainService), isProxy].join('\n');
    const number =
      this.identities.get(identity) ?? this.all.push({ name: own, services: [], isProxy, requests: 0, paths: [] }) - 1;
    if (!['', '-'].includes(plainService)) this.all[number].services.push(plainService);
    this.identities.set(identity, number);
    this.numbers.set(copyOf(key), number);
    return number;
  }

  count(number: number, request: string): void {
    const server = this.all[number];
    const path = server.requests++ < PATHS_KEPT && pathIn(request);
    if (path) server.paths.push(copyOf(path));
  }
}
