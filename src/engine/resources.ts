// The kinds of core that a node can have. A model lists its own in `resources`.
import type { Level } from './recording/level';
import type { DeclaredSignal, Usage } from './result';

/** Has a utilization and a queue, each as a signal, a metric and a figure of every node. */
export interface Resource {
  id: 'cpu' | 'io';
  utilization: DeclaredSignal;
  queue: DeclaredSignal;
}

function resource(id: Resource['id'], label: string): Resource {
  return {
    id,
    utilization: { id: `${id}Utilization`, label: `${label} utilization`, unit: 'share' },
    queue: { id: `${id}Queue`, label: `${label} queue`, unit: 'tasks', isBacklog: true },
  };
}

export const CPU = resource('cpu', 'CPU');
export const IO = resource('io', 'IO');

/** The same queue, where nothing computes on a core and requests wait for a place in a batch. */
export const BATCH_QUEUE: DeclaredSignal = { ...CPU.queue, label: 'Waiting requests' };

export interface ResourceLevels {
  readonly running: Level;
  readonly waiting: Level;
}

/** The figures of one node, or of all. They are null for a resource that is left out. */
export function usageOf(member: number, { cpu, io }: Partial<Record<Resource['id'], ResourceLevels>> = {}): Usage {
  const cpuBusy = cpu?.running.summary(member);
  const ioBusy = io?.running.summary(member);
  return {
    cpuUtilization: cpuBusy?.mean ?? null,
    cpuUtilizationRange: cpuBusy ? [cpuBusy.min, cpuBusy.max] : null,
    ioUtilization: ioBusy?.mean ?? null,
    ioUtilizationRange: ioBusy ? [ioBusy.min, ioBusy.max] : null,
    cpuQueue: cpu?.waiting.summary(member) ?? null,
    ioQueue: io?.waiting.summary(member) ?? null,
  };
}
