// Installs and builds whatever is missing or stale. It uses nothing but Node, since it runs before any install.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
const [MAJOR, MINOR] = process.versions.node.split('.').map(Number);
/** Electron's installer and better-sqlite3 13 both need this. */
export const IS_MODERN_NODE = MAJOR > 22 || (MAJOR === 22 && MINOR >= 12);
const QUIET = ['--no-audit', '--no-fund', '--loglevel=error'];

/** Runs a command in the project's folder, and ends this process if it fails. */
export function run(command, ...args) {
  // On Windows, npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32' && command === 'npm';
  const [file, words] = shell ? [`npm "${args.join('" "')}"`, []] : [command, args];
  const { status, error } = spawnSync(file, words, { cwd: ROOT, stdio: 'inherit', shell });
  if (status === 0) return;
  console.error(`Failed: ${command} ${args.join(' ')}${error ? ` (${error.message})` : ''}`);
  process.exit(status ?? 1);
}

function hashOf(paths) {
  const hash = createHash('sha256');
  const add = (path) => {
    if (statSync(join(ROOT, path)).isFile()) hash.update(path).update(readFileSync(join(ROOT, path)));
    else for (const name of readdirSync(join(ROOT, path)).sort()) add(join(path, name));
  };
  paths.forEach(add);
  return hash.digest('hex');
}

/** Does `work` unless the stamp says that it was done for the same inputs. */
function unlessCurrent(stamp, inputs, work) {
  const file = join(ROOT, stamp);
  if (existsSync(file) && readFileSync(file, 'utf8') === inputs) return;
  work();
  writeFileSync(file, inputs);
}

function sqliteMajor() {
  return parseInt(JSON.parse(readFileSync(join(ROOT, 'node_modules/better-sqlite3/package.json'), 'utf8')).version);
}

export function install() {
  if (MAJOR < 20 || (MAJOR === 20 && MINOR < 19)) {
    console.error(`Building Rackbench needs Node 20.19 or later, and this is ${process.version}.`);
    process.exit(1);
  }
  const line = IS_MODERN_NODE ? 'modern' : process.versions.modules;
  unlessCurrent('node_modules/.rackbench-installed', `${hashOf(['package-lock.json'])} ${line}`, () => {
    console.error('Installing dependencies…');
    // better-sqlite3 13 ships its binary, but its install script would still ask for Python.
    run('npm', 'ci', '--ignore-scripts', '--include=dev', ...QUIET);
  });
}

/** Checked every time, since any `npm install` brings version 13 back. */
function useSqlite12() {
  if (sqliteMajor() >= 13)
    run('npm', 'install', '--no-save', '--ignore-scripts', '--include=dev', ...QUIET, 'better-sqlite3@12');
  if (!existsSync(join(ROOT, 'node_modules/better-sqlite3/build/Release/better_sqlite3.node'))) {
    console.error(`Preparing better-sqlite3 12 for Node ${MAJOR}, which may compile for a few minutes…`);
    run('npm', 'rebuild', 'better-sqlite3', ...QUIET);
  }
}

export function build() {
  const sources = [
    'src',
    'resources/fonts',
    'resources/icon.svg',
    'scripts/licences.ts',
    'electron.vite.config.ts',
    'tsconfig.json',
    'package-lock.json',
  ];
  unlessCurrent('out/.rackbench-built', hashOf(sources), () => {
    console.error('Building…');
    run('npm', 'run', '--silent', 'build');
  });
}

export function setUp() {
  install();
  if (!IS_MODERN_NODE) useSqlite12();
  build();
}

if (realpathSync(process.argv[1]) === import.meta.filename) setUp();
