// A finished run, as the store hands it to analysis.
import type { Members, RunResult, RunSummary } from '../engine/result';
import type { TraceSource } from '../engine/traces';
import type { Mapping } from '../scenario/data';
import type { PrecisionSpec } from '../scenario/precision';
import type { SearchSpec } from '../scenario/search';
import type { Diagnosis } from './statistics/diagnosis';

export interface RunDetails extends Omit<RunResult, 'summary'> {
  /** Set where there were too many members to store, so that each row stands for a run of them. */
  areMembersFolded?: boolean;
}

export interface StoredSummary extends RunSummary {
  wallSeconds: number;
  /** Of the run's model. */
  engineVersion: number;
  diagnosis: Diagnosis;
  /** Added on loading, where a correction has touched the run since: what to tell the user. */
  outdated?: string;
}

export interface SweepPoint {
  experiment: number;
  name: string;
  index: number;
  /** The swept values. Empty in an experiment without a sweep. */
  params: Mapping;
  settings: Mapping;
  search?: SearchSpec;
  /** Where a point's scopes are drawn apart, the one that this stands for. Its name is among `params` too. */
  scope?: { kind: string; name: string };
  precision?: PrecisionSpec;
  /** For replays of a scenario that has a trace. */
  traces?: TraceSource;
}

export interface FinishedRun {
  point: SweepPoint;
  replication: number;
  summary: StoredSummary;
  /** Loaded on demand, since most tables and sweep charts need only summaries. */
  details(): RunDetails;
}

/** One of the lists that a model declares. */
export function membersOf(members: Members, list: string): { name: string }[] {
  return (members as unknown as Record<string, { name: string }[] | undefined>)[list] ?? [];
}

/** The replication that has the slowest task of them all. */
export function slowestRunOf(runs: readonly FinishedRun[]): FinishedRun {
  return runs.reduce((a, b) => ((b.summary.latency.max ?? -1) > (a.summary.latency.max ?? -1) ? b : a));
}

/** The replication of this number, or else the first. */
export function replicationAmong(runs: readonly FinishedRun[], wanted: number | null | undefined): FinishedRun {
  return runs.find(({ replication }) => replication === wanted) ?? runs[0];
}

export function referenceOf({ point, replication }: FinishedRun): string {
  return `${point.experiment}.${point.index}.${replication}`;
}
