// `npm run bench -- [--beside FOLDER] [GROUP...]`: speed and memory as ratios, each measured beside its peer in this
// one run. With `--beside`, the engine of another built checkout is measured too.
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT, setUp } from '../scripts/setup.js';
import { measureBuildIn } from './speed/tools.js';

setUp();
const ofEngine = {
  ...(await import('./speed/engine.js')),
  ...(await import('./speed/services.js')),
  ...(await import('./speed/serving.js')),
};
const groups = {
  ...ofEngine,
  ...(await import('./speed/traces.js')),
  ...(await import('./speed/recordings.js')),
  ...(await import('./speed/exports.js')),
  ...(await import('./speed/app.js')),
};
const { values, positionals } = parseArgs({ options: { beside: { type: 'string' } }, allowPositionals: true });
const offered = values.beside ? ofEngine : groups;
const names = positionals.length > 0 ? [...new Set(positionals)] : Object.keys(offered);
const unknown = names.find((name) => !Object.hasOwn(offered, name));
if (unknown) throw new Error(`There is no group ${unknown}. Use ${Object.keys(offered).join(', ')}.`);

const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en');
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** Its cell for each row. An older build may lack what a group needs. */
async function cellsOfOther(group) {
  const cells = new Map();
  measureBuildIn(resolve(values.beside));
  try {
    for await (const { what, value, from, skipped } of group())
      if (!skipped) cells.set(what, `${rounded(value)}${from ? ` (${from})` : ''}`);
  } catch (error) {
    console.error(`The other build: ${error.message.split('\n')[0]}`);
  }
  measureBuildIn(ROOT);
  return cells;
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
const titles = ['What', 'Measured', 'Target', 'Met', 'From', ...(values.beside ? ['The other build'] : [])];
printRow(titles);
printRow(titles.map(() => '---'));
for (const name of names) {
  const other = values.beside && (await cellsOfOther(groups[name]));
  for await (const { what, value, least, most, from = '', skipped } of groups[name]()) {
    const target = least === undefined ? `≤ ${rounded(most ?? 0)}` : `≥ ${rounded(least)}`;
    const isMet = value >= (least ?? -Infinity) && value <= (most ?? Infinity);
    const cells = skipped
      ? ['skipped', '', '', skipped]
      : [rounded(value), ...((least ?? most) ? [target, isMet ? 'yes' : '**no**'] : ['', '']), from];
    printRow([what, ...cells, ...(other ? [other.get(what) ?? ''] : [])]);
  }
}
