import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

/** This file lies two folders below the root, both as source and when built. */
const ROOT = join(fileURLToPath(import.meta.url), '..', '..', '..');

export const PATHS = {
  root: ROOT,
  manifest: join(ROOT, 'package.json'),
  examples: join(ROOT, 'resources', 'examples'),
  fonts: join(ROOT, 'resources', 'fonts'),
  icon: join(ROOT, 'resources', 'icon.png'),
  worker: join(ROOT, 'out', 'main', 'worker.js'),
  preload: join(ROOT, 'out', 'preload', 'preload.cjs'),
  renderer: join(ROOT, 'out', 'renderer'),
};

/** The workspace that the app and the command line share unless they are given another. */
export function defaultWorkspace(): string {
  return process.env.RACKBENCH_WORKSPACE || join(envPaths('rackbench', { suffix: '' }).data, 'workspace.rackbench');
}
