import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import writeFileAtomic from 'write-file-atomic';

/** This file lies two folders below the root, both as source and when built. */
const ROOT = join(fileURLToPath(import.meta.url), '..', '..', '..');

export const PATHS = {
  root: ROOT,
  manifest: join(ROOT, 'package.json'),
  examples: join(ROOT, 'resources', 'examples'),
  /** Native code reads these, and cannot see into an installer's archive, so they are unpacked beside it. */
  fonts: join(ROOT.replace(/\.asar$/, '.asar.unpacked'), 'resources', 'fonts'),
  icon: join(ROOT, 'resources', 'icon.png'),
  worker: join(ROOT, 'out', 'main', 'worker.js'),
  preload: join(ROOT, 'out', 'preload', 'preload.cjs'),
  renderer: join(ROOT, 'out', 'renderer'),
};

const DATA = envPaths('rackbench', { suffix: '' }).data;
/** Holds the path of the workspace that was last chosen in the app. */
const POINTER = join(DATA, 'current-workspace');

/** The workspace that the app and the command line share unless they are given another. */
export function defaultWorkspace(): string {
  const chosen = existsSync(POINTER) ? readFileSync(POINTER, 'utf8') : '';
  return process.env.RACKBENCH_WORKSPACE || (existsSync(chosen) ? chosen : join(DATA, 'workspace.rackbench'));
}

export function setDefaultWorkspace(file: string): void {
  mkdirSync(DATA, { recursive: true });
  writeFileAtomic.sync(POINTER, file);
}
