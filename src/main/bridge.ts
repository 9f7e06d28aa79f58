import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { type BrowserWindow, ipcMain } from 'electron';
import { z } from 'zod';
import { type FileKind, kindOf, pickedKindOf } from '../scenario/file-kinds';
import type { ExportRequest, JobOptions, Opened } from '../workbench/api';
import { hostParameters } from '../workbench/host-api';
import { type Reply, replyOf } from '../workbench/errors';
import { askToOpen, askToSave } from './dialogs';
import { markUse } from './in-use';
import { PAGE_URL } from './security';
import type { Session } from './session';

/** Answers the preload script's calls, from our own page and no other sender. `waiting` has files to be opened. */
export function connect({ webContents }: BrowserWindow, session: Session, waiting: string[]): void {
  const { linkedFile, exportRequest, fileName, kind } = hostParameters;
  const handle = (channel: string, answer: (...values: unknown[]) => Promise<unknown>): void =>
    ipcMain.handle(channel, ({ sender, senderFrame }, ...values: unknown[]) => {
      if (sender !== webContents || !senderFrame?.url.startsWith(PAGE_URL)) throw new Error('Refused.');
      return answer(...values);
    });

  /** The page's requests that have not been answered, by the ids that it gave them. */
  const jobs = new Map<unknown, AbortController>();
  const handleJob = (channel: string, answer: (job: JobOptions, ...values: unknown[]) => Promise<unknown>): void =>
    handle(channel, (id, ...values) => {
      if (typeof id !== 'string') return answer({}, ...values);
      const controller = new AbortController();
      const onProgress = (share: number): void => {
        if (!webContents.isDestroyed()) webContents.send('progress', id, share);
      };
      jobs.set(id, controller);
      return answer({ signal: controller.signal, onProgress }, ...values).finally(() => jobs.delete(id));
    });
  handle('cancel', async (id) => jobs.get(id)?.abort());
  // A page that was reloaded no longer waits for its answers.
  webContents.on('did-navigate', () => jobs.forEach((controller) => controller.abort()));

  const picked: { path: string; kind?: FileKind }[] = [];
  async function pickFiles(wanted: Exclude<FileKind, 'workspace'>): Promise<void> {
    for (const path of await askToOpen(wanted)) picked.push({ path, kind: pickedKindOf(path, wanted) });
  }

  async function exportFile(
    request: ExportRequest,
    name: string,
    job: JobOptions,
  ): Promise<{ fileName: string; warnings: string[] } | null> {
    const path = await askToSave(name, { name: request.format.toUpperCase(), extensions: [request.format] });
    return path === null
      ? null
      : { fileName: basename(path), warnings: await session.workbench.exportTo(request, path, job) };
  }

  async function takeOpened(job: JobOptions): Promise<Reply<Opened | null>[]> {
    const replies: Reply<Opened | null>[] = [];
    picked.push(...waiting.splice(0).map((path) => ({ path })));
    for (const { path, kind } of picked.splice(0))
      if (!job.signal?.aborted) replies.push(await replyOf(() => session.open(path, job, kind)));
    return replies;
  }

  markUse(webContents, () => session.workbench.queue.isFull);
  handleJob('call', (job, method, input) => session.workbench.reply(method, input, job));
  handle('pickFiles', (wanted) => pickFiles(kind.parse(wanted)));
  // Only the preload script can learn a dropped file's path, and a page cannot make up a file that has one.
  handleJob('openDropped', (job, dropped) =>
    replyOf(async () => {
      const path = z.string().min(1, 'save it as a file first').parse(dropped);
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return session.open(path, job);
      const { paths, notes } = await session.workbench.filesIn(path, job);
      picked.push(
        ...paths.map((each) => ({ path: each, kind: kindOf(each) === 'bundle' ? undefined : ('trace' as const) })),
      );
      return { kind: 'folder', notes };
    }),
  );
  handleJob('takeOpened', takeOpened);
  handle('saveScenario', (file) => replyOf(() => session.files.save(linkedFile.parse(file))));
  handleJob('exportFile', (job, request, name) =>
    replyOf(() => exportFile(exportRequest.parse(request), fileName.parse(name), job)),
  );
  handleJob('backUp', (job) => replyOf(() => session.backUp(job)));
}
