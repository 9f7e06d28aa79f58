// Which services share machines, where the user has given a machine's cores.
import type { OwnTimes } from './own-times';
import type { Periods } from './sharing';

export interface SharedHost {
  name: string;
  /** What the recording calls them. */
  machines: string[];
  services: OwnTimes[];
}

/** Services that have a machine in common, directly or through others, share one entry of `hosts`. */
export function hostsOf(services: OwnTimes[]): SharedHost[] {
  let hosts: Omit<SharedHost, 'name'>[] = [];
  for (const service of services) {
    if (!service.machines) continue;
    const own = new Set(Object.values(service.machines));
    const joined = hosts.filter(({ machines }) => machines.some((machine) => own.has(machine)));
    hosts = hosts.filter((host) => !joined.includes(host));
    hosts.push({
      machines: [...new Set([...joined.flatMap(({ machines }) => machines), ...own])],
      services: [...joined.flatMap((host) => host.services), service],
    });
  }
  const taken = new Set(services.map(({ name }) => name));
  return hosts.map((host, at) => {
    let name = at === 0 ? 'node' : `node${at + 1}`;
    while (taken.has(name)) name += '_';
    return { ...host, name };
  });
}

/** The periods of all its services, one service after the other, with machines as their places. */
export function periodsOn({ machines, services }: SharedHost, periodsOf: (service: OwnTimes) => Periods): Periods {
  const length = services.reduce((total, service) => total + periodsOf(service).kinds.length, 0);
  const all = {
    startsNs: new Float64Array(length),
    takenNs: new Float64Array(length),
    places: new Int32Array(length),
    kinds: new Int32Array(length),
  };
  let first = 0;
  services.forEach((service, index) => {
    const { startsNs, takenNs, places, kinds } = periodsOf(service);
    const numbers = (service.machines ?? []).map((machine) => machines.indexOf(machine));
    all.startsNs.set(startsNs, first);
    all.takenNs.set(takenNs, first);
    all.places.set(
      places.map((replica) => numbers[replica] ?? -1),
      first,
    );
    all.kinds.set(
      kinds.map((kind) => kind * services.length + index),
      first,
    );
    first += kinds.length;
  });
  return all;
}
