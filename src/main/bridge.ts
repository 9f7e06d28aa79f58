import { type BrowserWindow, ipcMain } from 'electron';
import { hostParameters } from '../workbench/api';
import { type Reply, replyOf } from '../workbench/errors';
import type { Workbench } from '../workbench/workbench';
import { Files } from './files';
import { PAGE_URL } from './security';

/** Answers the preload script's calls, from our own page and no other sender. */
export function connect(window: BrowserWindow, workbench: Workbench): void {
  const { webContents } = window;
  const { linkedFile, exportRequest, fileName } = hostParameters;
  const files = new Files(window, workbench);
  const handle = (channel: string, answer: (...values: unknown[]) => Promise<Reply<unknown>>): void =>
    ipcMain.handle(channel, ({ sender, senderFrame }, ...values: unknown[]) => {
      if (sender !== webContents || !senderFrame?.url.startsWith(PAGE_URL)) throw new Error('Refused.');
      return answer(...values);
    });

  handle('call', (method, input) => workbench.reply(method, input));
  handle('openScenario', () => replyOf(() => files.openScenario()));
  handle('saveScenario', (file) => replyOf(() => files.saveScenario(linkedFile.parse(file))));
  handle('exportFile', (request, name) =>
    replyOf(() => files.exportFile(exportRequest.parse(request), fileName.parse(name))),
  );
  const unsubscribe = workbench.onChange((topics) => webContents.send('change', topics));
  window.on('close', unsubscribe);
}
