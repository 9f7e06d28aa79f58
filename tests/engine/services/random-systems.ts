// The seed picks the whole system: its call graph, every option, and its faults. Times are whole tenths of a millisecond
// as often as not, so that things meet at one instant.
import { Random } from '../../../src/engine/kernel/random';

/** Faults end by this time, and callers have forgotten them 20 ms later. */
const FAULTS_UNTIL_MS = 60;

export function randomSystem(seed) {
  const random = new Random(`system ${seed}`);
  const between = (low, high) => low + random.below(high - low + 1);
  const oneOf = (...values) => values[random.below(values.length)];
  const maybe = (chance, make) => (random.chance(chance) ? make() : {});
  const several = (low, high, make) => Array.from({ length: between(low, high) }, (_, index) => make(index));
  const time = (low, high) => `${between(low * 10, high * 10) * 100}us`;
  const isRegular = random.chance(0.5);
  const drawn = (low, high) =>
    isRegular || random.chance(0.3) ? time(low, high) : { type: 'exponential', mean: time(Math.max(low, 0.1), high) };

  const zones = random.chance(0.4) ? ['a', 'b', 'c'].slice(0, between(2, 3)) : undefined;
  const count = between(1, 4);
  const policies = [
    'round-robin',
    'random',
    'weighted-round-robin',
    'weighted-random',
    'shortest-queue',
    'power-of-d',
    'shortest-delay',
    'idle-queue',
    'least-request',
    'peak-ewma',
    'water-fill',
    'consistent-hash',
    { type: 'consistent-hash', balance: 1.25 },
    'prequal',
    { type: 'power-of-d', weighted: true },
  ];

  const callOptions = () => ({
    ...maybe(0.5, () => ({ policy: oneOf(...policies) })),
    ...maybe(0.2, () => ({ view: 'own' })),
    ...maybe(0.2, () => ({ connections: between(1, 3) })),
    ...maybe(0.4, () => ({ timeout: time(0.1, 6) })),
    ...maybe(0.2, () => ({ deadline: time(0.1, 12) })),
    ...maybe(0.5, () => ({ cancel: oneOf('never', 'waiting', 'always') })),
    ...maybe(0.25, () => ({
      retry: {
        attempts: between(1, 3),
        backoff: oneOf(0, time(0, 2)),
        jitter: oneOf('none', 'full', 'equal', 'decorrelated'),
      },
    })),
    ...maybe(0.2, () => ({
      hedge: { after: oneOf(0, time(0, 2), 'p50'), copies: between(1, 2), tied: random.chance(0.5) },
    })),
    ...maybe(0.2, () => ({ redraw: false })),
    ...maybe(0.15, () => ({ budget: { ratio: 0.2, burst: between(1, 3) } })),
    ...maybe(0.2, () => ({ breaker: { failures: between(1, 3), for: time(1, 10), maxShare: oneOf(1, 0.5) } })),
    ...maybe(zones ? 0.4 : 0, () => ({ locality: 'zone' })),
  });

  const replicas = several(count, count, () => between(1, 3));

  function action(service, depth) {
    const inner = (least) => several(least, 2, () => step(service, depth + 1));
    const kind = oneOf(
      'cpu',
      'cpu',
      'wait',
      'fail',
      'call',
      'call',
      'call',
      ...(depth < 2 ? ['steps', 'parallel', 'oneOf', 'cache'] : []),
    );
    if (kind === 'call' && service < count - 1) {
      const target = between(service + 1, count - 1);
      const toAll = maybe(0.15, () => ({ to: 'all', ...maybe(0.5, () => ({ need: between(1, replicas[target]) })) }));
      return { call: `s${target}.work`, ...callOptions(), ...toAll, ...maybe(0.15, () => ({ await: false })) };
    }
    if (kind === 'wait') return { wait: drawn(0, 2) };
    if (kind === 'fail') return { fail: oneOf(0.05, 0.3) };
    if (kind === 'steps') return { steps: inner(0) };
    if (kind === 'parallel') return { parallel: inner(1), ...maybe(0.4, () => ({ need: 1 })) };
    if (kind === 'oneOf') return { oneOf: inner(1).map((part) => ({ ...part, weight: between(1, 3) })) };
    if (kind === 'cache') return { cache: { size: between(1, 8), miss: inner(0) } };
    return { cpu: drawn(0, 1) };
  }

  function step(service, depth) {
    const repeats = maybe(0.12, () => ({
      times: oneOf(2, { type: 'uniform', min: 0, max: 3 }),
      atOnce: oneOf(1, 2, 'all'),
      ...maybe(0.3, () => ({ need: 1 })),
    }));
    return {
      ...action(service, depth),
      ...repeats,
      ...maybe(0.2, () => ({ chance: 0.6 })),
      ...maybe(0.15, () => ({ optional: true })),
    };
  }

  function service(index) {
    const scales = random.chance(0.25);
    const loop = random.chance(0.1) ? [{ call: `s${between(0, index)}.again`, chance: 0.3, ...callOptions() }] : [];
    return {
      name: `s${index}`,
      replicas: scales || random.chance(0.7) ? replicas[index] : [{ count: replicas[index] }, { cores: 2, speed: 0.7 }],
      cores: scales ? between(1, 2) : oneOf(1, 1, 2, 3, 'unlimited'),
      speed: oneOf(1, 1, 2, 1.3),
      discipline: oneOf('fifo', 'lifo', 'priority', { type: 'priority', preempt: true }, 'srpt', 'ps', {
        type: 'round-robin',
        quantum: time(0.1, 0.5),
        switchCost: oneOf(0, '100us'),
      }),
      endpoints: {
        work: [...several(1, 3, () => step(index, 0)), ...loop],
        again: [{ cpu: drawn(0, 1) }],
        ping: [{ cpu: '10us' }],
      },
      healthCheck: oneOf(0, time(0, 8)),
      ...maybe(0.35, () => ({ threads: between(1, 4) })),
      ...maybe(0.25, () => ({
        concurrencyLimit: oneOf(between(1, 6), { type: 'adaptive', samples: 5, window: '3ms', every: '20ms' }),
      })),
      ...maybe(0.25, () => ({ maxWait: oneOf(time(0, 3), { type: 'codel', target: '300us', interval: '3ms' }) })),
      ...(scales && {
        autoscale: { max: 5, target: oneOf(0.1, 0.5), every: time(2, 8), startup: time(0, 8), downAfter: time(0, 10) },
      }),
    };
  }

  function fault() {
    const target = between(0, count - 1);
    const place =
      zones && random.chance(0.3)
        ? { zone: oneOf(...zones) }
        : { node: `s${target}${oneOf('', `-${between(0, replicas[target] - 1)}`)}` };
    const kind = oneOf(
      { type: 'crash' },
      { type: 'crash', silent: random.chance(0.5) },
      { type: 'slowdown', factor: oneOf(0.5, 4) },
      { type: 'errors', share: oneOf(1, 0.5) },
    );
    return { ...kind, ...place, at: time(0, FAULTS_UNTIL_MS - 20), for: time(0, 20) };
  }

  const clients = several(1, 3, (index) => ({
    name: `c${index}`,
    call: `s${oneOf(0, between(0, count - 1))}.work`,
    ...oneOf({ rate: `${between(100, 900)}/s` }, { gap: time(1, 4) }, { users: between(1, 4), think: drawn(1, 4) }),
    count: between(1, 3),
    priority: between(0, 2),
    key: { count: 20, skew: oneOf(0, 1) },
    ...callOptions(),
  }));
  const services = several(count, count, service);
  // Once all is well again, this asks every service for a sign of life.
  const canary = {
    name: 'canary',
    call: 'canary',
    gap: '5ms',
    profile: [
      { at: 0, factor: 0 },
      { at: `${FAULTS_UNTIL_MS + 20}ms`, factor: 1 },
    ],
  };
  const pings = services.flatMap(({ name }) => [{ call: `${name}.ping`, to: 'all' }, { call: `${name}.ping` }]);
  return {
    model: 'services',
    seed,
    duration: '100ms',
    drain: random.chance(0.8),
    network: { latency: oneOf(0, '100us', drawn(0, 0.5)), ...(zones && { crossZone: drawn(0, 1) }) },
    ...(zones && { zones }),
    clients: [...clients, canary],
    services: [...services, { name: 'canary', steps: pings }],
    faults: several(0, 4, fault),
  };
}

/** The same system on hosts, with limits, pauses, cold starts, deploys and long-lived connections. All deploys end early. */
export function randomDeployment(seed) {
  const system = randomSystem(seed);
  const random = new Random(`deployment ${seed}`);
  const between = (low, high) => low + random.below(high - low + 1);
  const oneOf = (...values) => values[random.below(values.length)];
  const maybe = (chance, make) => (random.chance(chance) ? make() : {});
  const time = (low, high) => `${between(low * 10, high * 10) * 100}us`;
  const drawn = (low, high) => oneOf(time(low, high), { type: 'exponential', mean: time(low, high) });

  const scaled = (endpoints) =>
    Object.fromEntries(
      Object.entries(endpoints).map(([name, steps]) => [
        name,
        name === 'ping' ? steps : [{ scale: { type: 'exponential', mean: 1 }, steps: [{ wait: '10us' }, ...steps] }],
      ]),
    );

  const own = system.services.slice(0, -1).map(({ cores, ...service }) => ({
    ...service,
    ...maybe(0.6, () => ({ cores })),
    ...maybe(0.6, () => ({ host: oneOf('h', 'h', 'g') })),
    cpu: {
      ...maybe(0.5, () => ({ request: oneOf(0.1, '250m', 0.5) })),
      ...maybe(0.5, () => ({
        limit: oneOf(0.5, '700m', 1.5),
        period: time(1, 5),
        ...maybe(0.3, () => ({ burst: time(0, 2) })),
      })),
      ...maybe(0.3, () => ({ idle: oneOf(0.01, 0.03) })),
    },
    ...maybe(0.4, () => ({ pauses: { [oneOf('every', 'perCpu')]: drawn(2, 10), for: drawn(0.1, 2) } })),
    ...maybe(0.4, () => ({ coldStart: { speed: oneOf(0.3, 0.5), for: time(0.1, 10) } })),
    ...maybe(0.3, () => ({ price: 2 })),
    ...maybe(0.3, () => ({ endpoints: scaled(service.endpoints) })),
    ...maybe(0.3, () => ({ callers: { sticky: oneOf(true, time(1, 10)) } })),
  }));
  const hosts = [...new Set(own.flatMap(({ host }) => host ?? []))].map((name) => ({
    name,
    count: between(1, 3),
    cores: between(1, 3),
    ...maybe(0.3, () => ({ price: 5 })),
  }));
  const deploy = () => ({
    service: oneOf(...own).name,
    at: time(0, 15),
    ...oneOf({}, { surge: 1, unavailable: 0 }, { surge: 0, unavailable: 1 }, { surge: '100%', unavailable: '100%' }),
    startup: time(0, 3),
    preStop: time(0, 4),
    grace: time(0, 6),
    speed: oneOf(1, 0.8, 2),
  });
  const hostFaults = hosts.flatMap(({ name }) =>
    random.chance(0.5)
      ? {
          ...oneOf({ type: 'crash' }, { type: 'slowdown', factor: 3 }),
          host: oneOf(name, `${name}-0`),
          at: time(0, 20),
          for: time(0, 10),
        }
      : [],
  );
  const slowStart = () => ({
    policy: oneOf('weighted-round-robin', 'weighted-random', 'least-request'),
    slowStart: time(1, 20),
  });
  return {
    ...system,
    hosts,
    clients: system.clients.map((client) => ({ ...client, ...maybe(0.3, slowStart) })),
    services: [...own, system.services.at(-1)],
    faults: [...system.faults, ...hostFaults],
    deploys: Array.from({ length: between(0, 2) }, deploy),
  };
}
