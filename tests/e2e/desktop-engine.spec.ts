import { fork } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import electron from 'electron';
import { parse } from 'yaml';
import { readScenario } from '../../src/scenario/read';
import { replyOf } from '../../src/workbench/errors';
import { Worker } from '../../src/workbench/workers/worker';

/** A load profile followed by none is the case that V8's field types get wrong. */
const FIRST = ['24-node-lost-at-peak.yaml', '25-retry-storm.yaml'];
const PINNED = 'tests/examples/__snapshots__/examples.test.ts.snap';

const textOf = (file) => readFileSync(`resources/examples/${file}`, 'utf8');

test("a worker on Electron's V8 gives the pinned fingerprints, whatever it ran before", async () => {
  // A trace would need a workspace.
  const others = readdirSync('resources/examples').filter(
    (file) => file.endsWith('.yaml') && !/\btrace:/.test(textOf(file)) && !FIRST.includes(file),
  );
  expect(others.length).toBeGreaterThan(25);
  const pinned = readFileSync(PINNED, 'utf8').match(/(?<=`").* has the fingerprint \w+/g);
  // The flags make V8 optimize the engine for the earlier runs, soon and at the same moment each time.
  const worker = new Worker(({ onMessage, onExit }) =>
    fork('out/main/worker.js', {
      execPath: electron,
      execArgv: ['--no-concurrent-recompilation', '--invocation-count-for-turbofan=3000'],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    })
      .on('message', onMessage)
      .on('exit', (code, signal) => onExit(signal ?? `status ${code}`)),
  );
  try {
    for (const file of [...FIRST, ...others.reverse()]) {
      const [{ settings }] = readScenario(textOf(file)).plan.points;
      const reply = await replyOf(() => worker.run('simulate', { settings: JSON.stringify(settings), replication: 0 }));
      expect(reply.error, file).toBeUndefined();
      expect(pinned).toContain(`${parse(textOf(file)).name} has the fingerprint ${reply.value.summary.fingerprint}`);
    }
  } finally {
    worker.stop();
  }
});
