import type { Level } from '../../recording/level';
import { Population } from '../../recording/population';
import type { Recorder } from '../../recording/recorder';
import type { Samples } from '../../recording/samples';
import { CPU, type ResourceLevels } from '../../resources';
import type { DeclaredSignal } from '../../result';
import type { ClientOptions } from './scenario/options';

export const EXECUTORS_SIGNALS = {
  down: { id: 'down', label: 'Time down', unit: 'share' },
  storageJobQueue: { id: 'storageJobQueue', label: 'Stored jobQueue', unit: 'tasks' },
  storageNewJobs: { id: 'storageNewJobs', label: 'Stored newJobs', unit: 'tasks' },
  storageReRouted: { id: 'storageReRouted', label: 'Stored reRouted', unit: 'tasks' },
  clientGap: { id: 'clientGap', label: 'Gap between jobs', unit: 's', list: 'clients' },
  clientWork: { id: 'clientWork', label: 'Job work', unit: 's', list: 'clients' },
  clientServiceTime: { id: 'clientServiceTime', label: 'Service time', unit: 's', list: 'clients' },
} as const satisfies Record<string, DeclaredSignal>;

/** The number of buckets depends only on the number of executors, so the clients' tracks need their own limit. */
const MAX_CLIENT_TRACKS = 32;

/** What the model measures. No actor decides anything by these, and no crash touches them. */
export class Meters implements ResourceLevels {
  readonly running: Level;
  readonly waiting: Level;
  readonly down: Level;
  readonly jobQueue: Level;
  readonly newJobs: Level;
  readonly reRouted: Level;
  readonly gap: Samples;
  readonly work: Samples;
  readonly serviceTime: Samples;
  /** Executions that ran to their end, for each executor. */
  readonly processed: Float64Array;
  forwarded = 0;
  retries = 0;
  failovers = 0;
  duplicates = 0;
  crashes = 0;
  lostWorkNs = 0;

  constructor(recorder: Recorder, clients: Population) {
    const oneEach = new Float64Array(recorder.nodes.size).fill(1);
    this.running = recorder.level(CPU.utilization, oneEach);
    this.waiting = recorder.level(CPU.queue);
    this.down = recorder.level(EXECUTORS_SIGNALS.down, oneEach);
    this.jobQueue = recorder.level(EXECUTORS_SIGNALS.storageJobQueue);
    this.newJobs = recorder.level(EXECUTORS_SIGNALS.storageNewJobs);
    this.reRouted = recorder.level(EXECUTORS_SIGNALS.storageReRouted);
    this.gap = recorder.samples(EXECUTORS_SIGNALS.clientGap, clients);
    this.work = recorder.samples(EXECUTORS_SIGNALS.clientWork, clients);
    this.serviceTime = recorder.samples(EXECUTORS_SIGNALS.clientServiceTime, clients);
    recorder.measureWaiting();
    this.processed = new Float64Array(recorder.nodes.size);
  }
}

/** One track per client. If there are too many clients, one per entry; if too many entries, one for all. */
export function clientPopulation(entries: readonly ClientOptions[]): Population {
  const population = new Population(entries);
  const { names, size } = population;
  if (size <= MAX_CLIENT_TRACKS) return population;
  const groups = entries.length <= MAX_CLIENT_TRACKS ? entries : [{ name: 'clients', count: size }];
  return { names, size, tracks: groups.map(({ name, count }) => ({ name, members: count })) };
}
