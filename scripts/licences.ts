import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const OUTPUT = 'out/THIRD-PARTY-LICENSES.txt';
const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|thirdpartynotices)/i;

/** The packages in every bundle so far: the main process's, the page's and its workers'. */
const bundled = new Set<string>();

function legalText(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => LEGAL_FILE.test(entry.name))
    .map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }))
    .flatMap(({ path, isFolder }) => (isFolder ? readdirSync(path).map((file) => join(path, file)) : [path]))
    .map((path) => readFileSync(path, 'utf8').trim());
  return [`======== ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Gathers the licences of bundled packages. Vite's `build.license` would leave out workers and NOTICE files. */
export function licences(): Plugin {
  return {
    name: 'licences',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = PACKAGE_FOLDER.exec(id.replaceAll('\\', '/'))?.[0];
        if (folder) bundled.add(folder);
      }
    },
    writeBundle() {
      writeFileSync(OUTPUT, `${[...bundled].sort().map(legalText).join('\n\n')}\n`);
    },
  };
}
