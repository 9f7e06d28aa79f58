import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { call, request, WRITERS } from '../traces/spans';
import { violationsOf } from './axe';
import { testInOwnApp as test } from './desktop';
import { button, openExample, queueAndWait } from './steps';

/** Makes the jobs that a test holds last for ever, by keeping them from their processes. */
async function holdJobs(desktop) {
  await desktop.inMain(({ utilityProcess }) => {
    const { fork } = utilityProcess;
    Object.assign(globalThis, { held: undefined, holding: 0 });
    utilityProcess.fork = (...values) => {
      const child = fork(...values);
      const send = child.postMessage.bind(child);
      child.postMessage = (message) => {
        if (message.name !== globalThis.held) return send(message);
        globalThis.holding++;
        child.once('exit', () => globalThis.holding--);
      };
      return child;
    };
  });
  const holding = () => desktop.app.evaluate(() => globalThis.holding);
  return {
    hold: (job) => desktop.inMain((_, name) => void (globalThis.held = name), job),
    expectHolding: (count) => expect.poll(holding).toBe(count),
  };
}

test('a long job holds up nothing, and ends when it is no longer wanted', async ({ desktop }) => {
  const { page, folder } = desktop;
  const { hold, expectHolding } = await holdJobs(desktop);
  const player = page.getByRole('region', { name: 'Playback' });
  await openExample(page, 'Two unequal nodes');
  await queueAndWait(page, 1);

  await test.step('a scenario is queued during a fit, which closing the dialog cancels', async () => {
    writeFileSync(join(folder, 'spans.json'), WRITERS.zipkin([request(30, [call('db', 10, 20)])]));
    await hold('fitRecording');
    await desktop.drop(join(folder, 'spans.json'));
    await expect(page.getByRole('progressbar', { name: 'Reading the recording' })).toBeVisible();
    await expectHolding(1);
    const scenario = { name: 'Other', text: 'duration: 1s\nnodes: [{}]\nworkload: { load: 0.5, cpu: 1ms }' };
    const queued = await page.evaluate((input) => window.rackbench.call('experiments.submit', input), scenario);
    expect(queued).toMatchObject({ value: { number: 2 } });
    await expectHolding(1);
    await button(page.getByRole('dialog'), 'Cancel').click();
    await expectHolding(0);
  });

  await test.step('an export passes the replay of single tasks, which Cancel and unticking stop', async () => {
    await button(page, 'Results').click();
    await button(player, 'Play it back').click();
    await expect(player).toHaveAttribute('aria-busy', 'false');
    await hold('playback');
    await player.getByText('Single tasks').click();
    await button(player, 'Cancel: Replaying the run').click();
    await expectHolding(0);
    await button(player, 'Try again').click();
    await expect(player.getByRole('progressbar')).toBeVisible();
    expect(await violationsOf(page)).toEqual([]);
    await desktop.exported('summary.csv', () => desktop.menu('export-summary'));
    await expectHolding(1);
    await hold(undefined);
    await player.getByText('Single tasks').click();
    await expectHolding(0);
    await expect(player).toHaveAttribute('aria-busy', 'false');
  });

  await test.step('a backup has a Cancel among the notices, and reloading the page cancels it too', async () => {
    await hold('backUp');
    await desktop.willPick('backup.rackbench');
    const cancel = button(page, 'Cancel: Backing up the workspace');
    for (const stop of [() => cancel.click(), () => page.reload()]) {
      await desktop.menu('back-up');
      await expect(cancel).toBeVisible();
      await expectHolding(1);
      await stop();
      await expectHolding(0);
      await expect(cancel).toBeHidden();
    }
    expect(readdirSync(folder).filter((name) => /backup|\.part/.test(name))).toEqual([]);
  });
});
