// Everything that could hold up a host for long. It runs in worker processes.
import { stringify } from 'yaml';
import type { Comparison } from '../../analysis/comparison';
import { buildFigure } from '../../analysis/figures/charts';
import { groupRuns } from '../../analysis/groups';
import { reportOn } from '../../analysis/report';
import { diagnose } from '../../analysis/statistics/diagnosis';
import { ENGINE_VERSION, MODELS } from '../../engine/models';
import { prepareEngine } from '../../engine/prepare';
import { simulate } from '../../engine/run';
import type { Mapping } from '../../scenario/data';
import { formatDiagnostic, isError } from '../../scenario/diagnostics';
import { scenarioOf } from '../../scenario/point';
import { readScenario } from '../../scenario/read';
import type { ExportRequest, Params, Result } from '../api';
import { WorkbenchError } from '../errors';
import type { Outcome } from '../store/claims';
import { Database } from '../store/database';
import { encodeDetails } from '../store/details';
import { deleteExperiment, insertExperiment } from '../store/experiments';
import { FinishedRuns } from '../store/finished-runs';
import type { JobMessage } from './worker';

type In<Rest> = { workspace: string } & Rest;
type Opened = { database: Database; runs: FinishedRuns };

const workspaces = new Map<string, Opened>();

async function open(workspace: string): Promise<Opened> {
  const known = workspaces.get(workspace);
  if (known) return known;
  const database = await Database.open(workspace);
  const opened = { database, runs: new FinishedRuns(database) };
  workspaces.set(workspace, opened);
  return opened;
}

const JOBS = {
  async simulate(
    { settings, replication }: { settings: string; replication: number },
    onProgress: (share: number) => void,
  ): Promise<Outcome & { expectedEvents: number }> {
    const scenario = scenarioOf(JSON.parse(settings) as Mapping);
    const outline = MODELS[scenario.model].outline(scenario);
    await prepareEngine(scenario);
    const startedAt = performance.now();
    const { summary, ...details } = simulate(scenario, replication, { onProgress });
    const wallSeconds = (performance.now() - startedAt) / 1000;
    return {
      summary: {
        ...summary,
        wallSeconds,
        engineVersion: ENGINE_VERSION,
        diagnosis: diagnose(scenario, outline, details.series),
      },
      details: encodeDetails(details),
      expectedEvents: outline.expectedEvents,
    };
  },

  async submit({ workspace, ...request }: In<Params<'experiments.submit'>>): Promise<number> {
    const { plan, diagnostics } = readScenario(request.text, request.overrides);
    if (!plan)
      throw new WorkbenchError(
        'input',
        diagnostics
          .filter(isError)
          .map((each) => formatDiagnostic(request.name, each))
          .join('\n'),
      );
    const { database } = await open(workspace);
    return database.write(() => insertExperiment(database, plan, request));
  },

  async delete({ workspace, experiments }: In<Params<'experiments.delete'>>): Promise<void> {
    const { database } = await open(workspace);
    await database.write(() => experiments.forEach((number) => deleteExperiment(database, number)));
  },

  async report({ workspace, view }: In<{ view: Comparison }>): Promise<Result<'analysis.report'>> {
    return reportOn((await open(workspace)).runs.picked(view.picks), view);
  },

  async figure({ workspace, view, chart }: In<Params<'analysis.figure'>>): Promise<Result<'analysis.figure'>> {
    return buildFigure(chart, groupRuns((await open(workspace)).runs.picked(view.picks), view), view);
  },

  async scenario({ workspace, experiment, point }: In<Params<'analysis.scenario'>>): Promise<string> {
    const found = (await open(workspace)).runs.point(experiment, point);
    if (!found) throw new WorkbenchError('input', 'This run has been deleted.');
    return stringify(found.settings, { aliasDuplicateObjects: false, lineWidth: 0 });
  },

  /** Writes to `path`, or without one returns the bytes. */
  async export({
    workspace,
    request,
    path,
  }: In<{ request: ExportRequest; path?: string }>): Promise<Result<'export.render'>> {
    // Drawing needs ECharts, fonts and PDF code, which a process that only simulates should not load.
    const { exportGroups } = await import('../exports/export');
    return exportGroups(
      groupRuns((await open(workspace)).runs.picked(request.view.picks), request.view),
      request,
      path,
    );
  },
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export function runJob({ name, input }: JobMessage, onProgress: (share: number) => void): unknown {
  return JOBS[name](input as never, onProgress);
}
