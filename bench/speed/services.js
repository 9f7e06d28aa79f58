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
    least: 35,
    prepare: ['/usr/bin/python3', '-c', 'import simpy'],
    run: ['/usr/bin/python3', peer('fanout_simpy.py'), '15000'],
  },
  {
    name: 'plain C',
    least: 0.2,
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

/** Forty gateways that each call four leaves of their own, all with 50 replicas at the fan-out's load. */
function manyServices() {
  const groups = Array.from({ length: 40 }, (_, group) => group);
  const work = { cpu: exponential('4ms') };
  return {
    ...FANOUT,
    duration: '2s',
    clients: groups.map((group) => ({ name: `client${group}`, rate: '8750/s', call: `gateway${group}` })),
    services: groups.flatMap((group) => {
      const leaves = ['a', 'b', 'c', 'd'].map((leaf) => `leaf${group}${leaf}`);
      const calls = leaves.map((call) => ({ call, policy: 'power-of-d', timeout: '1s' }));
      return [
        { name: `gateway${group}`, replicas: 50, steps: [work, { parallel: calls }] },
        ...leaves.map((name) => ({ name, replicas: 50, steps: [work] })),
      ];
    }),
  };
}

export async function* services() {
  const present = PEERS.filter(({ prepare: [command, ...args] }) => spawnSync(command, args).status === 0);
  const rateOf = ({ run: [command, ...args] }) =>
    JSON.parse(execFileSync(command, args, { stdio: 'pipe' })).tasksPerSecond;
  const [fanOut, tier, cluster, many, ...theirs] = await inTurns(
    3,
    ...[FANOUT, oneTier, supermarket(100, 1e7), manyServices()].map(perSecond),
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
    least: 0.4,
    from: `${thousands(tier)}, ${thousands(cluster)}`,
  };
  yield {
    what: "Services: cost per visit at 200 services and 10,000 replicas, over the fan-out's",
    value: fanOut / many,
    most: 3,
    from: `${thousands(many * VISITS_PER_REQUEST)}, ${thousands(fanOut * VISITS_PER_REQUEST)} visits`,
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
