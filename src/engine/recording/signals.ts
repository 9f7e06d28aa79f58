import type { SignalInfo, Usage } from '../result';
import type { Level } from './level';

/** The signals that models share. Runs overlay wherever their signals have the same id. */
export const SIGNALS = {
  cpuUtilization: { id: 'cpuUtilization', label: 'CPU utilization', unit: 'share' },
  cpuQueue: { id: 'cpuQueue', label: 'CPU queue', unit: 'tasks' },
  latency: { id: 'latency', label: 'Latency', unit: 's' },
  ioUtilization: { id: 'ioUtilization', label: 'IO utilization', unit: 'share' },
  ioQueue: { id: 'ioQueue', label: 'IO queue', unit: 'tasks' },
} as const satisfies Record<string, SignalInfo>;

/** The levels of one stage of service. */
export interface StageLevels {
  readonly running: Level;
  readonly waiting: Level;
}

/** The summary for one node, or for the cluster. A model without an IO stage leaves it out. */
export function usageOf(member: number, cpu: StageLevels, io?: StageLevels): Usage {
  const cpuBusy = cpu.running.summary(member);
  const ioBusy = io?.running.summary(member);
  return {
    cpuUtilization: cpuBusy.mean,
    cpuUtilizationRange: [cpuBusy.min, cpuBusy.max],
    ioUtilization: ioBusy?.mean ?? null,
    ioUtilizationRange: ioBusy ? [ioBusy.min, ioBusy.max] : null,
    cpuQueue: cpu.waiting.summary(member),
    ioQueue: io?.waiting.summary(member) ?? null,
  };
}
