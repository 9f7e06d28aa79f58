// What a user does, the same in the desktop app and in a browser.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });

export const chart = (page, name) => page.locator(`[data-chart="${name}"]`);

export function goTo(page, screen) {
  return button(page.getByRole('navigation', { name: 'Screens' }), new RegExp(`^${screen}`)).click();
}

export async function openExample(page, name) {
  await goTo(page, 'Scenarios');
  // A workspace with no scenario shows the examples by itself.
  const add = button(page, 'New scenario');
  await expect(add.or(page.locator('.example')).first()).toBeVisible();
  if (await add.isVisible()) await add.click();
  await page.locator('.example', { has: page.getByText(name, { exact: true }) }).click();
  await expect(page.locator('.view-lines')).toContainText('name:');
  await expect(page.getByRole('heading', { name: 'Offered load' })).toBeVisible();
}

export async function typeAtEnd(page, text) {
  await page.locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

export async function replaceText(page, text) {
  await page.locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+A');
  // Pasted, since typing would indent each line again.
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
}

export async function queueAndWait(page, number) {
  await button(page, 'Queue run').click();
  await expect(page.getByRole('region', { name: 'Latest run' })).toContainText(new RegExp(`#${number}\\s*Done`));
}

export async function choose(page, menu, item) {
  await menu.click();
  await page.locator('.n-dropdown-option').filter({ hasText: item, visible: true }).last().click();
}

/** Runs the command line beside the app, and gives what it printed. */
export async function rackbench(...args) {
  return (await promisify(execFile)(process.execPath, ['bin/rackbench.js', ...args], { maxBuffer: 1e9 })).stdout;
}
