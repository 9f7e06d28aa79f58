// Regenerates the tables of docs/policies.md. After a build: node bench/policies.js [--jobs N] [TABLE]...
import { exponential, interval, mean, run, showInterval, writeTables } from './harness.js';

const REPLICATIONS = 5;
const LOADS = [0.8, 0.9, 0.95];
const mixture = (...parts) => ({ type: 'mixture', of: parts.map(([weight, value]) => ({ weight, value })) });

/** Each duration leaves about 300,000 tasks after the warm-up. */
const SERVICE = {
  Exponential: { cpu: exponential('75us'), duration: '600ms' },
  'Two-valued': { cpu: mixture([0.8, '50us'], [0.2, '250us']), duration: '650ms' },
  Bimodal: { cpu: mixture([0.5, exponential('50us')], [0.5, exponential('500us')]), duration: '1350ms' },
  Trimodal: {
    cpu: mixture([0.75, exponential('50us')], [0.2, exponential('500us')], [0.05, exponential('5000us')]),
    duration: '1800ms',
  },
};

/** The drain makes a policy pay for its backlog, which would otherwise be left out of its latency. */
const RACK = {
  duration: '600ms',
  warmup: '300ms',
  drain: true,
  replications: REPLICATIONS,
  nodes: [
    { name: 'big', count: 4, cores: 12 },
    { name: 'small', count: 10, cores: 4 },
  ],
  network: { latency: '5us' },
  heartbeat: { interval: '100us' },
  workload: { load: 0.9, cpu: exponential('75us') },
  dispatcher: { policy: 'random' },
};

const balancer = (policy, stealing) => ({ balancer: { policy, stealing } });
const dispatcher = (policy) => ({ dispatcher: { policy } });

const POLICIES = {
  '`cooperative`': balancer('cooperative'),
  '`malcolm`': balancer('malcolm'),
  '`water-fill`, `informed` stealing': balancer('water-fill', 'informed'),
  '`random`, `random` stealing': balancer('random', 'random'),
  '`water-fill`': balancer('water-fill'),
  '`shortest-delay`': balancer('shortest-delay'),
  '`shortest-queue`': balancer('shortest-queue'),
  '`power-of-d`': balancer('power-of-d'),
  '`accept-ratio`': balancer('accept-ratio'),
  'central `shortest-delay`': dispatcher('shortest-delay'),
  'central `idle-queue`': dispatcher('idle-queue'),
  'central `least-request`': dispatcher('least-request'),
  'central `peak-ewma`': dispatcher('peak-ewma'),
  'central `weighted-round-robin`': dispatcher('weighted-round-robin'),
  'central `weighted-random`': dispatcher('weighted-random'),
};

/** The same tasks behind one queue, on as many cores of the mean speed. */
function pooled({ duration, warmup, drain, replications, nodes, workload, sweep }) {
  const total = (pick) => nodes.reduce((sum, node) => sum + (node.count ?? 1) * (node.cores ?? 1) * pick(node), 0);
  const cores = total(() => 1);
  const speed = total((node) => node.speed ?? 1) / cores;
  return run({ duration, warmup, drain, replications, workload, sweep, nodes: [{ cores, speed }] });
}

/** Each run is divided by the pooled run that met the same tasks. */
function overPooled(runs, yardsticks) {
  if (runs.some(({ tasks }) => tasks.completed !== tasks.arrived)) throw new Error('A task was not completed.');
  const ratios = runs.map(({ latency }, index) => latency.p99 / yardsticks[index].latency.p99);
  const { middle } = interval(ratios);
  return showInterval(ratios, middle < 2 ? 3 : middle < 20 ? 1 : 0);
}

function messagesPerTask(runs) {
  return mean(runs.map(({ counters, tasks }) => (counters.messages - counters.heartbeats) / tasks.arrived)).toFixed(1);
}

function results() {
  const scenarios = Object.values(SERVICE).map(({ cpu, duration }) => ({
    ...RACK,
    duration,
    workload: { load: LOADS[0], cpu },
    sweep: { 'workload.load': LOADS },
  }));
  const yardsticks = scenarios.map(pooled);
  const measured = Object.entries(POLICIES).map(([name, policy]) => {
    console.error(`  ${name}`);
    return { name, columns: scenarios.map((scenario) => run({ ...scenario, ...policy })) };
  });
  const rows = LOADS.flatMap((load) => {
    const atLoad = (runs) => runs.filter(({ params }) => params['workload.load'] === load);
    const micros = yardsticks.map(
      (runs) => `${mean(atLoad(runs).map(({ latency }) => latency.p99 * 1e6)).toFixed(0)} µs`,
    );
    return [
      [`**${load}**`, '**Pooled p99**', ...micros.map((text) => `**${text}**`), ''],
      ...measured.map(({ name, columns }) => [
        load,
        name,
        ...columns.map((runs, column) => overPooled(atLoad(runs), atLoad(yardsticks[column]))),
        messagesPerTask(columns.flatMap(atLoad)),
      ]),
    ];
  });
  return [['Load', 'Policy', ...Object.keys(SERVICE), 'Messages'], ...rows];
}

const twoValued = SERVICE['Two-valued'].cpu;
const unequalSpeeds = [
  { name: 'fast', count: 4, cores: 4, speed: 3 },
  { name: 'slow', count: 8, cores: 4, speed: 0.5 },
];

const VARIATIONS = {
  'Heartbeats every 1 ms': { heartbeat: { interval: '1ms' } },
  'The same, two-valued at load 0.95': { heartbeat: { interval: '1ms' }, workload: { load: 0.95, cpu: twoValued } },
  'All times × 1,000': {
    duration: '250s',
    warmup: '50s',
    network: { latency: '5ms' },
    heartbeat: { interval: '100ms' },
    workload: { load: 0.9, cpu: exponential('75ms') },
  },
  'Tasks of 7.5 ms': { duration: '10s', warmup: '1s', workload: { load: 0.9, cpu: exponential('7.5ms') } },
  'Load 0.3': { workload: { load: 0.3, cpu: exponential('75us') } },
  'Ideal links, two-valued': { network: {}, workload: { load: 0.9, cpu: twoValued } },
  'Links of 50 µs': { network: { latency: '50us' } },
  '64 nodes of 1 core': { nodes: [{ count: 64 }] },
  '1 node of 64 cores, 24 of 1': {
    nodes: [
      { name: 'big', cores: 64 },
      { name: 'small', count: 24 },
    ],
  },
  '4 nodes of speed 3, 8 of 0.5, all of 4 cores': { nodes: unequalSpeeds },
  'Ten times the nodes': {
    duration: '30ms',
    warmup: '10ms',
    nodes: RACK.nodes.map((node) => ({ ...node, count: 10 * node.count })),
  },
};

function elsewhere() {
  const names = ['`cooperative`', '`water-fill`, `informed` stealing', 'central `shortest-delay`'];
  const rows = Object.entries(VARIATIONS).map(([variation, changes]) => {
    const scenario = { ...RACK, duration: '250ms', warmup: '50ms', ...changes };
    const yardsticks = pooled(scenario);
    const columns = names.map((name) => run({ ...scenario, ...POLICIES[name] }));
    const cells = columns.map((runs) => overPooled(runs, yardsticks));
    return [variation, cells[0], messagesPerTask(columns[0]), ...cells.slice(1)];
  });
  return [['Change', names[0], 'Its messages', ...names.slice(1)], ...rows];
}

function learning() {
  const slowed = (node) => ({ type: 'slowdown', node, at: '500ms', factor: 1.5 });
  const cases = {
    'Load 0.85': { load: 0.85 },
    'Load 0.95': { load: 0.95 },
    'Load 0.78, the four big nodes slowed': { load: 0.78, faults: [slowed('big')] },
    'Load 0.85, four small nodes slowed': { load: 0.85, faults: [0, 1, 2, 3].map((index) => slowed(`small-${index}`)) },
  };
  const policies = {
    Learning: balancer('malcolm'),
    '`learning: false`': balancer({ type: 'malcolm', learning: false }),
    '`cooperative`': balancer('cooperative'),
  };
  const rows = Object.entries(cases).map(([name, { load, faults }]) => {
    const scenario = { ...RACK, duration: '1300ms', warmup: '1s', workload: { ...RACK.workload, load }, faults };
    const p99s = (policy) => run({ ...scenario, ...policy }).map(({ latency }) => latency.p99 * 1e6);
    return [name, ...Object.values(policies).map((policy) => showInterval(p99s(policy), 0))];
  });
  return [['p99 in µs', ...Object.keys(policies)], ...rows];
}

await writeTables('docs/policies.md', { elsewhere, learning, results });
