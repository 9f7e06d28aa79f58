import type { Roster } from '../../balancing/roster';
import type { RunContext } from '../../model';
import type { ClusterOptions } from './scenario/options';
import type { TaskSlices } from './tasks/slices';
import type { TaskPool } from './tasks/task-pool';

/** What every part of the model is built from. */
export interface ClusterContext extends RunContext {
  options: ClusterOptions;
  tasks: TaskPool;
  /** Of the nodes. */
  names: readonly string[];
  /** The nodes that really are up. */
  living: Roster;
  /** Present only in a replay. */
  slices: TaskSlices | undefined;
}

export function dispatcherName({ dispatcher }: ClusterOptions, index: number): string {
  return dispatcher.count === 1 ? 'dispatcher' : `dispatcher-${index}`;
}
