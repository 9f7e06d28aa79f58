import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { effectScope, nextTick, ref } from 'vue';
import { QUICK } from '../support/workbench';
import { notices, openPage, patiently, slowJobs } from './page';

vi.mock('../../src/renderer/scenarios/check.worker?worker', async () => {
  const { check } = await import('../../src/renderer/scenarios/preview');
  return {
    default: class {
      onmessage;
      postMessage = (values) => setImmediate(() => this.onmessage({ data: check(...values) }));
    },
  };
});

const { useCompare } = await import('../../src/renderer/compare/store');
const { useQueue } = await import('../../src/renderer/queue/store');
const { useRuns } = await import('../../src/renderer/runs/store');
const { useScenarios } = await import('../../src/renderer/scenarios/store');
const { useTrials } = await import('../../src/renderer/scenarios/trials');
const { useQuery } = await import('../../src/renderer/shared/query');

const eventually = (read) => expect.poll(read, patiently);
const said = () => notices.value.map(({ text }) => text);

describe('runs and comparisons', () => {
  test('a deleted run leaves the selection, its page and the comparison, and Undo brings it back to the comparison', async () => {
    const { submit, get } = await openPage();
    const [runs, compare] = [useRuns(), useCompare()];
    await Promise.all([submit(QUICK), submit(QUICK)]);
    compare.open(['1', '2']);
    runs.toggle('1');
    runs.toggle('2');
    runs.openRun('2');

    await runs.remove([2], 'second');
    expect([runs.selected, runs.pageView.picks, compare.view.picks]).toEqual([['1'], [], ['1']]);
    expect(said()).toEqual(['Deleted “second”.']);
    notices.value[0].action.run();
    await eventually(() => compare.view.picks).toEqual(['1', '2']);
    expect((await get(2)).isDeleted).toBe(false);
  });

  test('saving a comparison that another window has changed keeps that version among the unsaved edits', async () => {
    const { workbench } = await openPage();
    const compare = useCompare();
    compare.open(['1']);
    await compare.save('Mine');
    await workbench.call('comparisons.save', { name: 'Mine', view: { picks: ['7'] } });
    compare.toggle('2');
    await compare.save('Mine');
    expect(compare.unsaved.map(({ view }) => view.picks)).toEqual([['7']]);
    expect(await workbench.call('comparisons.list', {})).toMatchObject([{ view: { picks: ['1', '2'] } }]);
  });

  test('a sweep that ends opens in Compare, unless the user has moved on', async () => {
    const { shell } = await openPage();
    const sweep = { name: 'Sweep', text: `${QUICK}sweep: { workload.load: [0.3, 0.6] }` };
    await useQueue().submit(sweep, () => false);
    await eventually(said).toEqual(['“Sweep” is done.']);
    expect(shell.screen).toBe('scenarios');
    await useQueue().submit({ ...sweep, text: `seed: 2\n${sweep.text}` }, () => true);
    await eventually(() => [shell.screen, useCompare().view.picks]).toEqual(['compare', ['2']]);
  });
});

describe('scenarios', () => {
  const TRACED = 'nodes: [{ count: 4 }]\nworkload: { cpu: 1ms, trace: { file: traces/requests.csv } }\n';

  async function withScenario(text) {
    const page = await openPage();
    const scenarios = useScenarios();
    return { ...page, scenarios, create: () => scenarios.create('A', text) };
  }

  test('an edit of a text that another window has changed goes on as a copy', async () => {
    const { workbench, scenarios, create } = await withScenario('name: A\n');
    await create();
    const was = { name: 'A', text: 'name: A\n' };
    await workbench.call('scenarios.update', { id: 1, was, now: { ...was, text: 'name: A\nseed: 1\n' } });
    scenarios.edit('name: A\nseed: 2\n');
    await scenarios.refresh();
    expect(scenarios.current).toMatchObject({ id: 2, text: expect.stringContaining('seed: 2') });
    expect(scenarios.all.find(({ id }) => id === 1).text).toBe('name: A\nseed: 1\n');
    expect(said()).toEqual([expect.stringContaining('Both texts are kept')]);
  });

  test('a scenario that another window removes leaves the editor, and Undo brings it back', async () => {
    const { workbench, scenarios, create } = await withScenario(QUICK);
    await create();
    await workbench.call('scenarios.delete', { id: 1 });
    await eventually(said).toEqual(['“A” was removed in another window.']);
    expect([scenarios.current, scenarios.preview]).toEqual([undefined, undefined]);
    notices.value[0].action.run();
    await eventually(() => scenarios.checked?.text).toBe(QUICK);
  });

  test('the reading of a trace outlasts other edits, and is cancelled by the one that removes the trace', async () => {
    const { scenarios, create, held, processesOf } = await withScenario(TRACED);
    held.add('findTrace');
    await create();
    await eventually(() => [...slowJobs.values()]).toEqual(['Reading the trace']);
    scenarios.edit(`seed: 2\n${TRACED}`);
    await scenarios.refresh();
    expect(processesOf('findTrace')).toMatchObject([{ jobs: ['findTrace'], isKilled: false }]);
    scenarios.edit(QUICK);
    await scenarios.queue();
    expect([scenarios.queuedAs[1], slowJobs.size]).toEqual([[1], 0]);
    await eventually(() => processesOf('findTrace')[0].isKilled).toBe(true);
  });

  test('Cancel stops the reading that queuing waits for, and queuing again reads the trace', async () => {
    const { scenarios, create, held } = await withScenario(TRACED);
    held.add('findTrace');
    await create();
    const queueing = scenarios.queue();
    await eventually(() => slowJobs.size).toBe(1);
    [...slowJobs.keys()][0].cancel();
    await queueing;
    expect(scenarios.checked.diagnostics).toMatchObject([{ message: expect.stringContaining('was cancelled') }]);
    held.clear();
    await scenarios.queue();
    expect(scenarios.queuedAs[1]).toEqual([1]);
  });

  test('an edit cancels the trial of the text before it', async () => {
    const { scenarios, create, held, processesOf } = await withScenario(QUICK);
    const trials = useTrials();
    held.add('trial');
    await create();
    await eventually(() => processesOf('trial').length).toBe(1);
    held.clear();
    scenarios.edit(QUICK.replace('1s', '2s'));
    await eventually(() => trials.shown?.trial.fullSeconds).toBe(2);
    expect([trials.hindrance, processesOf('trial')[0].isKilled]).toEqual([undefined, true]);
  });
});

describe('a query', () => {
  /** Of the playback of a run, which replays it when `tasksFrom` is a number. The first replay never ends. */
  async function withReplay() {
    const page = await openPage();
    await page.until(await page.submit(QUICK), ({ done }) => done === 1);
    const [scope, tasksFrom] = [effectScope(), ref(0.5)];
    onTestFinished(() => scope.stop());
    page.held.add('playback');
    const input = () => ({ view: { picks: ['1'], playing: { tasksFrom: tasksFrom.value } } });
    const query = scope.run(() => useQuery('analysis.playback', input, 'runs'));
    page.held.clear();
    const [replaying] = page.processesOf('playback');
    return { ...page, scope, tasksFrom, query, replaying };
  }

  test('that is superseded is cancelled, and shows only the later answer', async () => {
    const { tasksFrom, query, replaying } = await withReplay();
    tasksFrom.value = null;
    await eventually(() => query.isStale.value).toBe(false);
    expect([query.data.value.from, query.error.value]).toEqual([0, undefined]);
    await eventually(() => replaying.isKilled).toBe(true);
  });

  test('whose input changes and changes back is asked again', async () => {
    const { tasksFrom, query } = await withReplay();
    tasksFrom.value = null;
    await nextTick();
    tasksFrom.value = 0.5;
    await eventually(() => query.isStale.value).toBe(false);
    expect([query.data.value.from, query.error.value]).toEqual([0.5, undefined]);
  });

  test('is cancelled when its component ends', async () => {
    const { scope, replaying } = await withReplay();
    scope.stop();
    await eventually(() => replaying.isKilled).toBe(true);
  });

  test('that the user cancels stays so while other runs end, until it is tried again', async () => {
    const { query, submit, until, processesOf } = await withReplay();
    await eventually(() => query.job.isSlow).toBe(true);
    query.cancel();
    await until(await submit(`seed: 2\n${QUICK}`), ({ done }) => done === 1);
    expect(processesOf('playback')).toMatchObject([{ jobs: ['playback'] }]);
    expect([query.job.isSlow, query.data.value, query.error.value]).toEqual([false, undefined, undefined]);
    query.retry();
    await eventually(() => query.data.value?.from).toBe(0.5);
  });
});
