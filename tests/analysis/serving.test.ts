// What charts, tables, playback and briefs show of a model server.
import { expect, test } from 'vitest';
import { comparison, SUGGESTED } from '../../src/analysis/comparison';
import { assumptionsOf } from '../../src/analysis/document/assumptions';
import { buildFigure } from '../../src/analysis/figures/charts';
import { sceneAt } from '../../src/analysis/playback/frames';
import { playbackOf } from '../../src/analysis/playback/playback';
import { requestRows } from '../../src/analysis/tables/request-rows';
import { TABLES } from '../../src/analysis/tables/tables';
import { showing } from '../../src/analysis/view';
import { compared, finishedRuns } from '../support/runs';

// Two requests are under way at any time, each for ten steps of 10 ms.
const LLM = { name: 'llm', batching: { step: '10ms', cacheTokens: 1600 } };
const CLIENT = { users: 2, call: 'llm', tokens: { prompt: 100, output: 10 } };
const ALONE = { model: 'services', duration: '1s', drain: true, clients: [CLIENT], services: [LLM] };
const BEHIND = {
  ...ALONE,
  clients: [{ ...CLIENT, call: 'gateway' }],
  services: [{ name: 'gateway', cores: 2, steps: [{ cpu: '1ms' }, { call: 'llm' }] }, LLM],
};

test('a run opens on its tokens, and has no chart of cores', () => {
  const { offer, view, groups } = showing(finishedRuns(ALONE), comparison.parse({ unchosen: SUGGESTED }));
  expect([view.metric, ...offer.leadingSignals.slice(0, 2)]).toEqual(['firstToken.p99', 'firstToken', 'tokenGap']);
  expect(offer.signals.map(({ id }) => id)).not.toContain('cpuUtilization');
  expect(() => buildFigure('cpuUtilization', groups, view)).toThrow(/uses no cores/);
  expect(TABLES.summary(groups, view).columns.map(({ title }) => title)).toContain('Waiting requests');
});

test('only model servers have a line of their batch, and playback shows it', () => {
  const [groups, view] = compared(finishedRuns(BEHIND), { scope: 'nodes' });
  expect(buildFigure('batch', groups, view).lines.map(({ name }) => name)).toEqual(['llm-0']);
  for (const tasksFrom of [null, 0.3]) {
    const playback = playbackOf(groups, { ...view, playing: { ...view.playing, tasksFrom } });
    expect([playback.look.peaks.batch, sceneAt(playback, 0.45).panels[0].frame.units[1].busy]).toEqual([2, 2]);
  }
});

test("a request's row has its tokens and their times", async () => {
  const rows = [];
  for await (const batch of requestRows(compared(finishedRuns(BEHIND))[0])) rows.push(...batch);
  expect(rows.slice(0, 2).map((row) => row.slice(-4))).toEqual([
    ['first_token_s', 'token_gap_s', 'prompt_tokens', 'output_tokens'],
    [0.011, 0.01, 100, 10],
  ]);
});

test('a brief says what it assumed of tokens, steps and memory', () => {
  const facts = Object.fromEntries(
    assumptionsOf(compared(finishedRuns(ALONE))[0], []).map(({ label, text }) => [label, text]),
  );
  expect(facts.Sizes).toBe('1 model replica for llm.');
  expect(facts.Tokens).toBe(
    "A request to llm has 100 prompt and 10 output tokens on average; a step takes 10ms; a replica's memory holds 1,600 tokens.",
  );
});
