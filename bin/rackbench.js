#!/usr/bin/env node
import { existsSync } from 'node:fs';

const entry = new URL('../out/main/cli.js', import.meta.url);
if (existsSync(entry)) {
  await import(entry.href);
} else {
  console.error('Rackbench is not built yet. Run `npm run setup` in its folder.');
  process.exitCode = 1;
}
