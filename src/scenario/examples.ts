// For the keys that need one, a small value that works. Errors show it, and completion inserts it.
import { childOf } from './data';

const COMMON = {
  duration: '10s',
  cpu: '1ms',
  dispatcher: '{ policy: random }',
  balancer: '{ policy: random }',
  heartbeat: '{ interval: 1ms }',
  network: '{ latency: 50us }',
  objective: '{ p99: 20ms }',
  objectives: '[{ p99: 20ms }]',
  sensitivity: '{ metric: p99, change: 10% }',
  parameter: 'workload.load',
  file: 'requests.csv',
  code: '"function pick(nodes) { return nodes[0]; }"',
  trace: '{ file: jobs.swf }',
  sweep: '{ workload.load: [0.5, 0.9] }',
  profile: '[{ at: 1s, factor: 2 }]',
};

const BY_MODEL = {
  cluster: {
    nodes: '[{ name: node, count: 4, cores: 2 }]',
    workload: '{ load: 0.8, cpu: 1ms }',
    variants: '{ Today: {}, Busier: { workload.load: 0.9 } }',
    over: '{ nodes.0.count: { from: 1, to: 16 } }',
    faults: '[{ type: crash, node: node, at: 1s, for: 1s }]',
    search: '{ parameter: workload.load, from: 0.1, to: 1, find: largest, objective: { p99: 20ms } }',
  },
  executors: {
    clients: '[{ gap: 1s, work: 500ms }]',
    executors: '[{ count: 4 }]',
    gap: '1s',
    work: '500ms',
    crash: '{ duringJob: 0.1 }',
    parameter: 'executors.0.count',
    sweep: '{ executors.0.count: [2, 4] }',
    variants: '{ Today: {}, Larger: { executors.0.count: 8 } }',
    over: '{ executors.0.count: { from: 1, to: 16 } }',
    search: '{ parameter: executors.0.count, from: 1, to: 16, find: smallest, objective: { p99: 5s } }',
  },
  services: {
    clients: '[{ name: users, rate: 100/s, call: web }]',
    services: '[{ name: web, replicas: 2, steps: [{ cpu: 1ms }] }]',
    endpoints: '{ get: [{ cpu: 1ms }] }',
    steps: '[{ cpu: 1ms }]',
    callers: '{ policy: random }',
    queues: '[{ name: orders, consumer: worker }]',
    batching: '{ step: 7ms, perToken: 18us, perContext: 50ns }',
    tokens: '{ prompt: 500, output: 200 }',
    pools: '{ db: 10 }',
    rateLimit: '{ rate: 100/s, burst: 10 }',
    autoscale: '{ max: 10, target: 0.6 }',
    parameter: 'traffic',
    sweep: '{ traffic: [1, 2] }',
    variants: '{ Today: {}, Peak: { traffic: 2 } }',
    over: '{ services.0.replicas: { from: 1, to: 16 } }',
    search: '{ parameter: traffic, from: 1, to: 4, find: largest, objective: { p99: 20ms } }',
  },
};

/** As YAML on one line. */
export function exampleOf(key: string, model: string): string | undefined {
  return (childOf(childOf(BY_MODEL, model), key) ?? childOf(COMMON, key)) as string | undefined;
}
