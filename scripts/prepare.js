// npm runs this before it packs the project or installs it from git, and after `npm install`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, ROOT } from './setup.js';

// These are meant for the command that the user typed, and would misdirect the install of the build's tools.
for (const name of ['global', 'location', 'install_links', 'allow_scripts', 'dry_run'])
  Reflect.deleteProperty(process.env, `npm_config_${name}`);

if (!existsSync(join(ROOT, 'node_modules/electron-vite'))) install();
build();
