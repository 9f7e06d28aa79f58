import { availableParallelism } from 'node:os';
import { chartNamed } from '../analysis/figures/charts';
import type { TraceRequest } from '../scenario/trace-sections';
import {
  type ExportRequest,
  type Input,
  type Method,
  type Opened,
  PARAMETERS,
  type Params,
  type Result,
  type Topic,
} from './api';
import { type Reply, replyOf, WorkbenchError } from './errors';
import { listExamples } from './examples';
import { PATHS } from './paths';
import { Queue } from './queue';
import * as claims from './store/claims';
import { Database } from './store/database';
import * as documents from './store/documents';
import * as experiments from './store/experiments';
import { labelExperiment } from './store/labels';
import { listVersions, textOfVersion } from './store/versions';
import type { TracePlace } from './traces/finder';
import { leavingNoPart } from './whole-file';
import { Trials } from './trials';
import { type StartProcess, Worker } from './workers/worker';

export interface WorkbenchOptions {
  workspace: string;
  startProcess: StartProcess;
  /** How many runs may go at once. Defaults to one for each core. */
  workers?: number;
  /** The folder of a scenario file that this host gave a handle. */
  folderOf?(handle: string): string | undefined;
}

type Handlers = { [Name in Method]: (params: Params<Name>) => Result<Name> | Promise<Result<Name>> };

/** Changes are announced at most this often. */
const ANNOUNCE_MS = 60;
const WATCH_MS = 300;

/** A workspace with its queue and workers, behind the method map that every host offers. */
export class Workbench {
  readonly queue: Queue;

  /** Three more workers keep charts, edits and exports from waiting for each other. */
  private readonly analyst: Worker;
  private readonly editor: Worker;
  private readonly exporter: Worker;
  private readonly trials: Trials;
  private readonly handlers: Handlers;
  private readonly listeners = new Set<(topics: Topic[]) => void>();
  private readonly unannounced = new Set<Topic>();
  private readonly watcher: NodeJS.Timeout;
  private recordingRead = 0;
  private announcer: NodeJS.Timeout | undefined;

  static async open(options: WorkbenchOptions): Promise<Workbench> {
    return new Workbench(await Database.open(options.workspace), options);
  }

  private constructor(
    readonly database: Database,
    private readonly options: WorkbenchOptions,
  ) {
    const { startProcess, workers = availableParallelism() } = options;
    this.queue = new Queue(database, startProcess, workers, (...topics) => this.changed(...topics));
    [this.analyst, this.editor, this.exporter] = [0, 1, 2].map(() => new Worker(startProcess));
    this.trials = new Trials(startProcess, () => this.queue.isFull);
    this.handlers = this.createHandlers();

    let seen = database.dataVersion;
    const watch = (): void => {
      if (database.dataVersion === seen) return;
      seen = database.dataVersion;
      this.changed('queue', 'runs', 'scenarios', 'comparisons');
    };
    // A workspace that cannot be read just now is reported by the next call that needs it.
    this.watcher = setInterval(() => void replyOf(watch), WATCH_MS).unref();
  }

  async call<Name extends Method>(method: Name, input: Input<Name>): Promise<Result<Name>> {
    if (!Object.hasOwn(PARAMETERS, method)) throw new WorkbenchError('input', `There is no method ${method}.`);
    return this.handlers[method](PARAMETERS[method].parse(input) as Params<Name>);
  }

  /** For calls that come from a page. */
  reply(method: unknown, input: unknown): Promise<Reply<unknown>> {
    return replyOf(() => this.call(String(method) as Method, input as Input<Method>));
  }

  /** For hosts alone, since it takes a path. Returns any warnings. */
  async exportTo(request: ExportRequest, path: string): Promise<string[]> {
    const writing = this.exporter.run('export', { workspace: this.database.file, request, path });
    return (await leavingNoPart(path, writing)).warnings;
  }

  /** For hosts alone: imports a bundle, or reads the start of a trace and remembers where it lies. */
  async receive(kind: 'trace' | 'bundle', path: string, name: string): Promise<Opened> {
    const file = { workspace: this.database.file, path, name };
    if (kind === 'trace') return { kind, trace: await this.editor.run('offerTrace', file) };
    const imported = await this.editor.run('importBundle', file);
    this.changed('queue', 'runs', 'scenarios', 'comparisons');
    return { kind, name, imported };
  }

  /** The bundles in a folder, or else its recordings. */
  filesIn(folder: string): Promise<{ paths: string[]; notes: string[] }> {
    return this.editor.run('filesIn', { folder });
  }

  backUp(path: string): Promise<void> {
    return leavingNoPart(path, this.exporter.run('backUp', { workspace: this.database.file, path }));
  }

  /** Returns a function that ends the subscription. */
  onChange(listener: (topics: Topic[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    clearInterval(this.watcher);
    this.listeners.clear();
    for (const worker of [this.analyst, this.editor, this.exporter, this.trials]) worker.stop();
    await this.queue.stop();
    await this.database.close();
  }

  private changed(...topics: Topic[]): void {
    for (const topic of topics) this.unannounced.add(topic);
    this.announcer ??= setTimeout(() => {
      const announced = [...this.unannounced];
      this.unannounced.clear();
      this.announcer = undefined;
      for (const listener of this.listeners) listener(announced);
    }, ANNOUNCE_MS).unref();
  }

  /** A scenario that has no file can name the examples' traces, and any that it pins by their sums. */
  private placeOf(handle: string | null): TracePlace {
    const folder = handle === null ? undefined : this.options.folderOf?.(handle);
    return folder === undefined ? { folder: PATHS.examples, limit: 'inside' } : { folder, limit: 'traces' };
  }

  private createHandlers(): Handlers {
    const { database, queue } = this;
    const workspace = database.file;
    const edit = async <Value>(topic: Topic, work: () => Value): Promise<Value> => {
      const value = await database.write(work);
      this.changed(topic);
      return value;
    };
    const afterQueueEdit = async (): Promise<void> => {
      this.changed('queue', 'runs');
      await queue.tick();
    };
    const editQueue = async <Value>(work: () => Value): Promise<Value> => {
      const value = await database.write(work);
      await afterQueueEdit();
      return value;
    };
    const onRead = (share: number): void => void (this.recordingRead = share);

    return {
      'workspace.info': () => ({
        file: workspace,
        settings: Object.fromEntries(
          [...PARAMETERS['settings.set'].shape.key.options, 'comparison'].map((key) => [
            key,
            documents.getSetting(database, key),
          ]),
        ),
      }),
      'workspace.compact': () => this.editor.run('compact', { workspace }).finally(afterQueueEdit),
      'settings.set': ({ key, value }) => edit('settings', () => documents.setSetting(database, key, value)),
      'examples.list': listExamples,

      'scenarios.list': () => documents.listScenarios(database),
      'scenarios.create': (scenario) => edit('scenarios', () => documents.createScenario(database, scenario)),
      'scenarios.update': (change) => edit('scenarios', () => documents.updateScenario(database, change)),
      'scenarios.delete': ({ id }) => edit('scenarios', () => documents.setScenarioRemoved(database, id, true)),
      'scenarios.removed': () => documents.listRemovedScenarios(database),
      'scenarios.restore': ({ id }) => edit('scenarios', () => documents.setScenarioRemoved(database, id, false)),
      'scenarios.versions': ({ id }) => listVersions(database, id),
      'scenarios.version': ({ version }) => textOfVersion(database, version),

      'traces.find': ({ request, handle, keeps }) =>
        this.editor.run('findTrace', {
          workspace,
          request: JSON.parse(request) as TraceRequest,
          place: this.placeOf(handle),
          keeps,
        }),

      'trials.run': ({ page, handle, ...request }) =>
        this.trials.run(page, { workspace, ...request, place: this.placeOf(handle) }),
      'trials.cancel': ({ page }) => this.trials.cancel(page),

      'recordings.fit': (request) =>
        this.editor.run('fitRecording', { workspace, ...request }, onRead).finally(() => onRead(0)),
      'recordings.keep': (request) =>
        this.editor.run('keepRecording', { workspace, ...request }).finally(afterQueueEdit),
      'recordings.preview': (request) => this.editor.run('previewRecording', { workspace, ...request }),
      'recordings.sum': (request) => this.editor.run('sumRecording', { workspace, ...request }),
      'recordings.progress': () => this.recordingRead,

      'experiments.submit': async (request) => {
        const number = await this.editor.run('submit', { workspace, ...request, place: this.placeOf(request.handle) });
        await afterQueueEdit();
        return experiments.getExperiment(database, number);
      },
      'experiments.list': (query) => experiments.listExperiments(database, query),
      'experiments.get': ({ experiment }) => ({
        ...experiments.getExperiment(database, experiment),
        text: experiments.textOf(database, experiment),
        isDeleted: experiments.isDeleted(database, experiment),
      }),
      'experiments.label': (labels) => editQueue(() => labelExperiment(database, labels)),
      'experiments.delete': (request) => editQueue(() => experiments.deleteAll(database, request.experiments)),
      'experiments.restore': (request) => editQueue(() => experiments.restoreAll(database, request.experiments)),
      'points.list': (query) => experiments.listPoints(database, query),
      'runs.list': (query) =>
        experiments
          .listRuns(database, query)
          .map((run) => ({ ...run, progress: queue.progressOf(run.id) ?? run.progress })),

      'queue.state': () => queue.state(),
      'queue.pause': ({ experiment, isPaused }) =>
        editQueue(() =>
          experiment === undefined ? queue.setPaused(isPaused) : claims.pause(database, experiment, isPaused),
        ),
      'queue.move': (request) => editQueue(() => claims.move(database, request)),
      'queue.cancel': (target) => editQueue(() => claims.cancel(database, target)),
      'queue.retry': (target) => editQueue(() => claims.retry(database, target)),
      'queue.clear': () => editQueue(() => claims.clearEnded(database)),

      'analysis.report': (request) => this.analyst.run('report', { workspace, ...request }),
      // A chart that replays a run may take as long as the run did.
      'analysis.figure': (request) =>
        (chartNamed(request.chart).isReplayed ? this.exporter : this.analyst).run('figure', {
          workspace,
          ...request,
        }),
      'analysis.playback': ({ view }) =>
        (view.playing.tasksFrom === null ? this.analyst : this.exporter).run('playback', { workspace, view }),
      'analysis.slowTasks': ({ view }) => this.exporter.run('slowTasks', { workspace, view }),
      'analysis.scenario': (request) => this.analyst.run('scenario', { workspace, ...request }),
      'analysis.fit': (request) => this.analyst.run('checkFit', { workspace, ...request }),
      'analysis.trafficSweep': (request) => this.analyst.run('trafficSweep', { workspace, ...request }),
      'export.render': (request) => this.exporter.run('export', { workspace, request }),

      'comparisons.list': () => documents.listComparisons(database),
      'comparisons.save': ({ name, view }) => edit('comparisons', () => documents.saveComparison(database, name, view)),
      'comparisons.remember': (states) => edit('settings', () => documents.rememberComparison(database, states)),
      'comparisons.delete': ({ name }) => edit('comparisons', () => documents.deleteComparison(database, name)),
    };
  }
}
