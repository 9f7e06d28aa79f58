import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { asVllm, benchmarked } from '../traces/benchmarks';
import { test } from './desktop';
import { button } from './steps';

test("a model server's benchmark becomes a scenario, a measured run and their comparison", async ({ desktop }) => {
  const { page } = desktop;
  const dialog = page.getByRole('dialog');
  const batching = { step: '10ms', perToken: '40us', batchRequests: 8 };
  const file = join(desktop.folder, 'benchmark.json');
  writeFileSync(file, asVllm(benchmarked({ batching }, { requests: 80, perSecond: 9, prompt: 800, output: 100 })));
  await desktop.drop(file);
  const requests = dialog.getByLabel('Requests in a batch');
  await expect(requests).toHaveAttribute('placeholder', '8, inferred', { timeout: 30_000 });
  await expect(dialog.getByRole('status')).toContainText('the memory of a replica is not known', { ignoreCase: true });
  await dialog.getByLabel('Tokens in memory').fill('400,000');
  await expect(dialog).not.toContainText('memory of a replica', { timeout: 30_000 });
  await button(dialog, 'Fit and compare').click();
  await expect(page.getByRole('region', { name: 'Against the measured run' })).toContainText(
    /First-token time.*Token gap.*reproduces the recording's mean within [1-3]%/,
    { timeout: 30_000 },
  );
});
