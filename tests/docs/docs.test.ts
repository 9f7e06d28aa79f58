import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isError } from '../../src/scenario/diagnostics';
import { readScenario } from '../../src/scenario/read';
import { listExamples } from '../../src/workbench/examples';
import { run } from '../support/scenarios';
import { scenarioReference } from './reference';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
].map((path) => ({ path, text: readFileSync(path, 'utf8') }));
const scenariosInPages = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/```yaml\n(.*?)```/gs)]
    .filter(([, yaml]) => /^duration:/m.test(yaml))
    .map(([, yaml]) => ({ name: path, text: yaml })),
);

test('the scenario reference matches the schema', async () => {
  await expect(scenarioReference()).toMatchFileSnapshot('../../docs/scenario-reference.md');
});

test.each([...listExamples(), ...scenariosInPages])('$name is valid, and its first run completes tasks', ({ text }) => {
  const { diagnostics, plan } = readScenario(text);
  expect(diagnostics.filter(isError)).toEqual([]);
  expect(run(plan.points[0].settings).tasks.completed).toBeGreaterThan(0);
});

test('every link between pages leads somewhere', () => {
  const targets = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(path), target)),
  );
  expect(targets.length).toBeGreaterThan(5);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
