import { existsSync } from 'node:fs';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { testInOwnApp as test } from './desktop';
import { keepQueue, keepRuns, keepScenarios, photographer } from './keeping';

test('slips of the hand lose nothing, Back keeps the place, and runs have the priority of any program', async ({
  desktop,
}) => {
  const { page, app, folder, workspace } = desktop;
  const shoot = photographer(page, folder);
  await keepScenarios(page, shoot);
  await keepQueue(page, async (name) => {
    const pids = await app.evaluate(({ app }) =>
      app.getAppMetrics().flatMap(({ name, pid }) => (name === 'Rackbench engine' ? [pid] : [])),
    );
    expect(new Set(pids.map((pid) => getPriority(pid)))).toEqual(new Set([getPriority()]));
    expect(existsSync(join(folder, 'user', 'in-use'))).toBe(true);
    await shoot(name);
  });
  await keepRuns(page, shoot, { folder, workspace, back: () => desktop.menu('back') });
});
