// Names the service that a client span called, where that service recorded no spans of its own.
import type { SafeNames } from '../names';
import { hasAddress, isPlainWord } from '../words';
import { firstOf, type Tags } from './tags';

export interface Peer {
  /** What the caller says that the service is called. */
  name: string;
  /** Such as `postgresql` or `kafka`. */
  system: string;
  host: string;
}

const NAMES = ['service.peer.name', 'peer.service'];
const SYSTEMS = ['db.system.name', 'db.system', 'db.type', 'messaging.system'];
const HOSTS = ['server.address', 'net.peer.name', 'peer.hostname', 'http.host', 'url.full', 'http.url'];
const PORTS = ['server.port', 'net.peer.port', 'peer.port'];
/** A crawler calls more hosts than a scenario should have services. */
const MOST_HOSTS = 30;

export function peerIn(tags: Tags): Peer {
  const [name, system, port] = [NAMES, SYSTEMS, PORTS].map((keys) => firstOf(tags, keys));
  const [host] = firstOf(tags, HOSTS)
    .replace(/^\w+:\/\/(?:[^?#]*@)?/, '')
    .split(/[/?#]/, 1);
  return { name: name === system ? '' : name, system, host: system && host && port ? `${host}:${port}` : host };
}

export class Peers {
  /** By system, the name of its first host. */
  private readonly firsts = new Map<string, string>();
  private readonly hosts = new Set<string>();

  /** The services that recorded spans have their names already. */
  constructor(private readonly names: SafeNames) {}

  /** Undefined where the span does not say, or gives only an address, which may be that of any replica. */
  nameOf({ name, system, host }: Peer): string | undefined {
    const { names, firsts, hosts } = this;
    if (name !== '' && !hasAddress(name)) return names.peer(name);
    if (system === '' && (host === '' || hasAddress(host))) return undefined;
    const recorded = system === '' ? names.givenTo(host.split(/[.:]/, 1)[0]) : undefined;
    if (recorded !== undefined) return recorded;
    if (!hosts.has(host) && hosts.size >= MOST_HOSTS) return firsts.get(system) ?? names.peer('peers');
    hosts.add(host);
    if (system === '') return names.machine(host, 'peer', true);
    const given =
      (host === '' && firsts.get(system)) || names.machine(host, isPlainWord(system) ? system : 'store', false);
    if (!firsts.has(system)) firsts.set(system, given);
    return given;
  }
}
