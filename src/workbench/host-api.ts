// What a host offers a page besides the workbench's methods: files, and the commands of its menu.
import { z } from 'zod';
import type { FileKind } from '../scenario/file-kinds';
import { type ExportRequest, exportRequest, type LinkedFile, linkedFile, type Opened, type Topic } from './api';
import type { Reply } from './errors';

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
  | 'import-bundle'
  | 'export-bundle'
  | 'compact'
  | 'take-opened'
  | 'shortcuts'
  | 'back'
  | 'forward'
  | `screen:${'scenarios' | 'queue' | 'runs' | 'compare'}`
  | `theme:${'system' | 'light' | 'dark'}`;

/** What a page needs of its host. Files come and go as contents and handles: a page never names a path. */
export interface Host {
  call(method: string, params: unknown): Promise<Reply<unknown>>;
  onChange(listener: (topics: Topic[]) => void): void;
  /** For a host with a native menu. */
  onCommand?(listener: (command: Command) => void): void;
  /** Asks the user for files, which then wait to be opened. */
  pickFiles(kind: Exclude<FileKind, 'workspace'>): Promise<void>;
  /** Opens the files that wait: those that were picked, and any that the system handed over. */
  takeOpened(): Promise<Reply<Opened | null>[]>;
  /** Each of these gives null when the user cancels. */
  openDropped(file: File): Promise<Reply<Opened | null>>;
  saveScenario(file: LinkedFile): Promise<Reply<LinkedFile | null>>;
  exportFile(request: ExportRequest, fileName: string): Promise<Reply<{ fileName: string; warnings: string[] } | null>>;
}

export const hostParameters = {
  linkedFile,
  exportRequest,
  fileName: z.string().max(300),
  kind: z.enum(['scenario', 'trace', 'bundle']),
};
