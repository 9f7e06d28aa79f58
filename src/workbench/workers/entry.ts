// The entry of every worker process, whether Electron or Node started it.
import { setFlagsFromString } from 'node:v8';
import { replyOf } from '../errors';
import { giveWay } from './give-way';
import { type JobMessage, runJob } from './jobs';
import { tuneOptimizer } from './optimizer';
import type { WorkerMessage } from './worker';

interface ParentPort {
  on(event: 'message', listener: (event: { data: JobMessage }) => void): void;
  postMessage(message: WorkerMessage): void;
}

const PROGRESS_EVERY_MS = 100;
const { parentPort } = process as unknown as { parentPort?: ParentPort };
const parent = process.ppid;

tuneOptimizer();
// Electron 33's V8 keeps assuming that a field holds an object after a later run has left it undefined. Node 24's does not,
// and Electron has had its V8 or a later one since version 36.
if (parseInt(process.versions.electron ?? '') < 36) setFlagsFromString('--no-track-field-types');

function send(message: WorkerMessage): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

async function onJob(job: JobMessage): Promise<void> {
  let reportedAt = performance.now();
  const onProgress = (progress: number): void => {
    if (job.name.startsWith('simulate')) giveWay();
    if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    // A simulation never yields, so this is the only chance to notice that the host was killed.
    if (process.ppid !== parent) process.exit(1);
    send({ progress });
  };
  send(await replyOf(() => runJob(job, onProgress)));
}

// In a utility process, Electron only warns of this. Ending the process fails the job that would wait for ever.
process.on('unhandledRejection', (reason) => {
  console.error(reason);
  process.exit(1);
});

if (parentPort) {
  parentPort.on('message', ({ data }) => void onJob(data));
} else {
  process.on('message', (job: JobMessage) => void onJob(job));
  // Ctrl+C reaches the whole process group. The host decides what becomes of the run.
  process.on('SIGINT', () => undefined);
}
