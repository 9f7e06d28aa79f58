// `npm run bench [GROUP...]`: speed and memory as ratios, each measured beside its peer in this one run.
import { cpus } from 'node:os';
import { setUp } from '../scripts/setup.js';

setUp();
const groups = {
  ...(await import('./speed/engine.js')),
  ...(await import('./speed/services.js')),
  ...(await import('./speed/serving.js')),
  ...(await import('./speed/traces.js')),
  ...(await import('./speed/recordings.js')),
  ...(await import('./speed/exports.js')),
  ...(await import('./speed/app.js')),
};
const names = process.argv.length > 2 ? [...new Set(process.argv.slice(2))] : Object.keys(groups);
const unknown = names.find((name) => !Object.hasOwn(groups, name));
if (unknown) throw new Error(`There is no group ${unknown}. Use ${Object.keys(groups).join(', ')}.`);

const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en');

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
console.log('| What | Measured | Target | Met | From |\n| --- | --- | --- | --- | --- |');
for (const name of names) {
  for await (const { what, value, least, most, from = '', skipped } of groups[name]()) {
    const target = least === undefined ? `≤ ${rounded(most ?? 0)}` : `≥ ${rounded(least)}`;
    const isMet = value >= (least ?? -Infinity) && value <= (most ?? Infinity);
    const cells = skipped
      ? ['skipped', '', '', skipped]
      : [rounded(value), ...((least ?? most) ? [target, isMet ? 'yes' : '**no**'] : ['', '']), from];
    console.log(`| ${[what, ...cells].join(' | ')} |`);
  }
}
