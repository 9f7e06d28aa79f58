// Pages are stood in for by the class that keeps their scenarios, on a real workbench.
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ScenarioSync } from '../../src/renderer/scenarios/sync';
import { openWorkbench } from '../support/workbench';

async function openPage(workbench) {
  const page = new ScenarioSync(
    (method, input) => workbench.call(method, JSON.parse(JSON.stringify(input))),
    () => undefined,
  );
  await page.pull();
  return page;
}

async function twoPages() {
  const { workbench } = await openWorkbench();
  await workbench.call('scenarios.create', { name: 'A', text: 'name: A\n' });
  const texts = async () => (await workbench.call('scenarios.list', {})).map(({ text }) => text);
  return { workbench, texts, first: await openPage(workbench), second: await openPage(workbench) };
}

test('a page follows the other, and an edit of an old text becomes a copy', async () => {
  const { first, second, texts } = await twoPages();
  first.all.value[0].text += 'seed: 1\n';
  await first.push();
  await second.pull();
  expect(second.all.value[0].text).toBe('name: A\nseed: 1\n');

  const [{ key }] = second.all.value;
  first.all.value[0].text += '# first\n';
  second.all.value[0].text += '# second\n';
  await first.push();
  await second.pull();
  await second.push();
  await second.pull();
  expect(await texts()).toEqual(['name: A (other edit)\nseed: 1\n# second\n', 'name: A\nseed: 1\n# first\n']);
  expect(second.all.value).toMatchObject([{ key, id: 2, name: 'A (other edit)' }, { id: 1 }]);
});

test('a change of name or file from a page that is behind leaves the newer text alone', async () => {
  const { workbench, first, second } = await twoPages();
  const file = { handle: null, name: 'a.yaml', text: 'name: A\n' };
  first.all.value[0].text = 'newer';
  second.all.value[0].file = file;
  await first.push();
  await second.push();
  expect(await workbench.call('scenarios.list', {})).toMatchObject([{ id: 1, name: 'A', text: 'newer', file }]);
  expect(second.drafts).toEqual([]);
});

test('a save whose reply is lost is no conflict, even after a restart', async () => {
  const { workbench, texts } = await twoPages();
  let losesReply = true;
  const page = new ScenarioSync(async (method, input) => {
    const reply = await workbench.call(method, JSON.parse(JSON.stringify(input)));
    if (method === 'scenarios.update' && losesReply) throw new Error('No reply.');
    return reply;
  }, expect.unreachable);
  await page.pull();
  page.all.value[0].text += '# 1\n';
  await expect(page.push()).rejects.toThrow('No reply');
  page.all.value[0].text += '# 2\n';
  losesReply = false;
  await page.push();
  expect(await texts()).toEqual(['name: A\n# 1\n# 2\n']);

  losesReply = true;
  page.all.value[0].text = 'name: A\n';
  await expect(page.push()).rejects.toThrow('No reply');
  page.all.value[0].text = 'name: A\n# 1\n# 2\n';
  const next = await openPage(workbench);
  next.recover(JSON.parse(JSON.stringify(page.drafts)));
  await next.push();
  expect(await texts()).toEqual(['name: A\n# 1\n# 2\n']);
});

test('a text is kept before a burst of typing and before much of it goes, until compacting', async () => {
  const { workbench, first } = await twoPages();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const edit = async (text, afterMs = 100) => {
    vi.setSystemTime(Date.now() + afterMs);
    first.all.value[0].text = text;
    await first.push();
  };
  const kept = async () => {
    const versions = await workbench.call('scenarios.versions', { id: 1 });
    return Promise.all(versions.map((version) => workbench.call('scenarios.version', version)));
  };
  const typed = 'name: A\nduration: 10s\nseed: 1';
  for (let length = 9; length <= typed.length; length++) await edit(typed.slice(0, length));
  await edit('x');
  await edit('xy');
  await edit('xyz', 60_000);
  expect(await kept()).toEqual(['xy', typed, 'name: A\n']);

  for (let minute = 0; minute < 200; minute++) await edit(`# ${minute}`, 60_000);
  expect((await kept()).length).toBeLessThan(56);
  expect((await kept()).at(-1)).toBe('name: A\n');
  await workbench.call('workspace.compact', {});
  expect(await kept()).toEqual([]);
});

test('removed scenarios wait until compacting, and an edit outlives even that', async () => {
  const { workbench, first, second, texts } = await twoPages();
  await workbench.call('scenarios.create', { name: 'A', text: 'twin' });
  for (const id of [1, 2]) await workbench.call('scenarios.delete', { id });
  expect([await texts(), await workbench.call('scenarios.removed', {})]).toMatchObject([
    [],
    [{ text: 'twin' }, { id: 1 }],
  ]);
  await workbench.call('scenarios.restore', { id: 2 });
  first.all.value[0].text = 'edited';
  await first.push();
  expect(await texts()).toEqual(['twin', 'edited']);

  await workbench.call('scenarios.delete', { id: 1 });
  await workbench.call('workspace.compact', {});
  expect(await workbench.call('scenarios.removed', {})).toEqual([]);
  second.all.value[0].text = 'late';
  await second.push();
  expect(await texts()).toEqual(['late', 'twin']);
});

test('no line is lost, in whatever order three pages type, save, follow, remove and restart', async () => {
  const step = fc.tuple(fc.constantFrom('type', 'type', 'push', 'pull', 'remove', 'restart'), fc.nat(2), fc.nat(5));
  for (const steps of fc.sample(fc.array(step, { minLength: 40, maxLength: 40 }), { seed: 11, numRuns: 15 })) {
    const { workbench, first, second } = await twoPages();
    const pages = [first, second, await openPage(workbench)];
    const typed = [];
    for (const [index, [action, who, which]] of steps.entries()) {
      const page = pages[who];
      const scenario = page.all.value[which % page.all.value.length];
      if (action === 'push' || action === 'pull') await page[action]();
      if (action === 'remove' && scenario) await workbench.call('scenarios.delete', scenario);
      if (action === 'type' && scenario) scenario.text += typed[typed.push(`# ${index}\n`) - 1];
      if (action === 'restart') {
        pages[who] = await openPage(workbench);
        pages[who].recover(JSON.parse(JSON.stringify(page.drafts)));
      }
    }
    for (const page of pages) await page.push();
    for (const page of pages) await page.pull();
    const kept = [...pages[0].all.value, ...pages[0].removed.value].map(({ text }) => text).join('');
    expect(
      typed.filter((line) => !kept.includes(line)),
      JSON.stringify(steps),
    ).toEqual([]);
    expect(new Set(pages.map(({ all }) => JSON.stringify(all.value.map(({ id, text }) => [id, text])))).size).toBe(1);
  }
});
