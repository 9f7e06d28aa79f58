// The names and types of all jobs, and how a worker process runs one.
import { SIMULATION_JOBS } from './simulation-jobs';
import type { WORKSPACE_JOBS } from './workspace-jobs';

type Jobs = typeof SIMULATION_JOBS & typeof WORKSPACE_JOBS;

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export interface JobMessage {
  name: JobName;
  input: unknown;
}

/** Most processes only simulate, and start sooner without the code of the other jobs. */
export async function runJob({ name, input }: JobMessage, onProgress: (share: number) => void): Promise<unknown> {
  const jobs = name in SIMULATION_JOBS ? SIMULATION_JOBS : (await import('./workspace-jobs')).WORKSPACE_JOBS;
  return (jobs as Jobs)[name](input as never, onProgress);
}
