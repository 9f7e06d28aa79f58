// `npm run dist`: builds this system's installers. Further words go to electron-builder.
import { IS_MODERN_NODE, run, setUp } from './setup.js';

// An older Node gets better-sqlite3 12, whose addon is built for that Node and would not load in the app.
if (!IS_MODERN_NODE) {
  console.error(`Building the installers needs Node 22.12 or later, and this is v${process.versions.node}.`);
  process.exit(1);
}
await setUp();
run(process.execPath, 'node_modules/electron-builder/cli.js', '--publish=never', ...process.argv.slice(2));
