// The model of services. Each export is a group of rows.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { exponential, inTurns, peer, perSecond, scratch, simulate, supermarket, thousands } from './tools.js';

const FANOUT = parse(readFileSync(peer('fanout.yaml'), 'utf8'));
const VISITS_PER_REQUEST = 5;

const PEERS = [
  {
    name: 'SimPy',
    least: 40,
    prepare: ['/usr/bin/python3', '-c', 'import simpy'],
    run: ['/usr/bin/python3', peer('fanout_simpy.py'), '15000'],
  },
  {
    name: 'plain C',
    least: 0.17,
    prepare: ['cc', '-O2', peer('fanout.c'), '-lm', '-o', join(scratch, 'fanout')],
    run: [join(scratch, 'fanout'), '3000000'],
  },
];

const oneTier = {
  model: 'services',
  duration: '40s',
  clients: [{ rate: '90000/s', call: 's', policy: { type: 'power-of-d', replacement: true } }],
  services: [{ name: 's', replicas: 100, steps: [{ cpu: exponential('1ms') }] }],
};

/** 101 copies of the fan-out, each with 11 times its replicas and its traffic: 202 services and 9,999 replicas. */
function manyFanOuts(duration) {
  const [[client], [gateway, leaf]] = [FANOUT.clients, FANOUT.services];
  const [work, call] = gateway.steps;
  const copies = Array.from({ length: 101 }, (_, copy) => copy);
  return {
    ...FANOUT,
    duration,
    traffic: 11,
    clients: copies.map((copy) => ({ ...client, name: `client${copy}`, call: `gateway${copy}` })),
    services: copies.flatMap((copy) => [
      { ...gateway, name: `gateway${copy}`, replicas: 11, steps: [work, { ...call, call: `leaf${copy}` }] },
      { ...leaf, name: `leaf${copy}`, replicas: 11 * leaf.replicas },
    ]),
  };
}

/** The fan-out's twelve cores as three machines, with each replica limited to the cores that it had. */
const onHosts = {
  ...FANOUT,
  hosts: [{ name: 'machine', count: 3, cores: 4 }],
  services: FANOUT.services.map(({ cores = 1, ...rest }) => ({
    ...rest,
    cores,
    host: 'machine',
    cpu: { limit: cores },
  })),
};

/** The rate of what a longer run adds to a short one, which leaves out building the system and writing its result. */
const addedPerSecond = (short, long) => async () => {
  const [first, second] = [await simulate(short), await simulate(long)];
  return (second.tasks.completed - first.tasks.completed) / (second.wallSeconds - first.wallSeconds);
};

export async function* services() {
  const present = PEERS.filter(({ prepare: [command, ...args] }) => spawnSync(command, args).status === 0);
  const rateOf = ({ run: [command, ...args] }) =>
    JSON.parse(execFileSync(command, args, { stdio: 'pipe' })).tasksPerSecond;
  const [fanOut, tier, cluster, ...theirs] = await inTurns(
    3,
    ...[FANOUT, oneTier, supermarket(100, 1e7)].map(perSecond),
    ...present.map((each) => () => rateOf(each)),
  );
  for (const each of PEERS) {
    const what = `Services, fan-out: requests per second over ${each.name}`;
    const rate = theirs[present.indexOf(each)];
    yield rate
      ? { what, value: fanOut / rate, least: each.least, from: `${thousands(fanOut)}, ${thousands(rate)}` }
      : { what, skipped: 'not installed' };
  }
  yield {
    what: 'Services with one tier: requests per second over the cluster model',
    value: tier / cluster,
    least: 0.5,
    from: `${thousands(tier)}, ${thousands(cluster)}`,
  };
}

export async function* manyReplicas() {
  const [few, many] = await inTurns(
    3,
    addedPerSecond({ ...FANOUT, duration: '100s' }, { ...FANOUT, duration: '600s' }),
    addedPerSecond(manyFanOuts('90ms'), manyFanOuts('540ms')),
  );
  yield {
    what: "Services: cost per visit at 200 services and 10,000 replicas, over the fan-out's",
    value: few / many,
    most: 2.5,
    from: `${thousands(many * VISITS_PER_REQUEST)}, ${thousands(few * VISITS_PER_REQUEST)} visits`,
  };
}

export async function* sharedHosts() {
  const [limited, free] = await inTurns(3, perSecond(onHosts), perSecond(FANOUT));
  yield {
    what: 'Services: requests per second with every replica on a shared host with a limit, over the same without',
    value: limited / free,
    least: 0.5,
    from: `${thousands(limited)}, ${thousands(free)}`,
  };
}

export async function* servicesMemory() {
  const [short, long] = [
    await simulate({ ...FANOUT, duration: '100s' }),
    await simulate({ ...FANOUT, duration: '1000s' }),
  ];
  yield {
    what: 'Services: peak memory of a run ten times as long',
    value: long.peakMegabytes / short.peakMegabytes,
    most: 1.2,
    from: `${long.peakMegabytes} MB, ${short.peakMegabytes} MB`,
  };
}
