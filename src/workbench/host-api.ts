// What a host offers a page besides the workbench's methods: files, and the commands of its menu.
import { z } from 'zod';
import type { FileKind } from '../scenario/file-kinds';
import type { ExportRequest, LinkedFile, Opened, Topic } from './api';
import type { Reply } from './errors';
import { exportRequest, linkedFile } from './parameters';

export type Command =
  | 'new'
  | 'open'
  | 'save'
  | 'save-as'
  | 'queue'
  | 'pause'
  | 'export-summary'
  | 'export-series'
  | 'import-trace'
  | 'fit-figures'
  | 'import-bundle'
  | 'export-bundle'
  | 'back-up'
  | 'compact'
  | 'take-opened'
  | 'shortcuts'
  | 'back'
  | 'forward'
  | `screen:${'scenarios' | 'queue' | 'runs' | 'compare'}`
  | `theme:${'system' | 'light' | 'dark'}`;

/**
 * What a page needs of its host. Files come and go as contents and handles: a page never names a path.
 * `job` is an id that the page makes up for a request, to hear of its progress and to cancel it.
 */
export interface Host {
  call(method: string, params: unknown, job?: string): Promise<Reply<unknown>>;
  /** The request still gets its reply, which has the code `cancelled` unless the work was done by then. */
  cancel(job: string): void;
  onProgress(listener: (job: string, share: number) => void): void;
  onChange(listener: (topics: Topic[]) => void): void;
  /** For a host with a native menu. */
  onCommand?(listener: (command: Command) => void): void;
  /** Asks the user for files, which then wait to be opened. */
  pickFiles(kind: Exclude<FileKind, 'workspace'>): Promise<void>;
  /** Opens the files that wait: those that were picked, and any that the system handed over. */
  takeOpened(job?: string): Promise<Reply<Opened | null>[]>;
  /** Each of these gives null when the user cancels. */
  openDropped(file: File, job?: string): Promise<Reply<Opened | null>>;
  saveScenario(file: LinkedFile): Promise<Reply<LinkedFile | null>>;
  exportFile(
    request: ExportRequest,
    fileName: string,
    job?: string,
  ): Promise<Reply<{ fileName: string; warnings: string[] } | null>>;
  /** For a host that can save a workspace under another name. */
  backUp?(job?: string): Promise<Reply<void>>;
}

export const hostParameters = {
  linkedFile,
  exportRequest,
  fileName: z.string().max(300),
  kind: z.enum(['scenario', 'trace', 'bundle']),
};
