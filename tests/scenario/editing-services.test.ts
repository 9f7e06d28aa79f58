import { expect, test } from 'vitest';
import { completionsAt } from '../../src/scenario/editing/completion';
import { fixesFor } from '../../src/scenario/editing/fixes';
import { helpAt } from '../../src/scenario/editing/hover';
import { resolveParameters } from '../../src/scenario/parameters';
import { readScenario } from '../../src/scenario/read';
import { messagesByEntry } from '../../src/scenario/source';
import { atCursor, mended } from '../support/editing';

/** `step` lies five levels of steps down, in an endpoint. */
const withStep = (step, rest = '') => `model: services
duration: 1s
zones: [east, west]
clients:
  - { name: users, rate: 10/s, call: web.get, key: { count: 10 } }
services:
  - name: web
    endpoints:
      get:
        - parallel:
            - cpu: 1ms
            - oneOf:
                - { steps: [{ cache: { size: 5, miss: [${step}] } }] }
  - name: catalog
    replicas: 2
    endpoints: { read: [{ cpu: 1ms }], write: [{ cpu: 2ms }] }
  - { name: mail, steps: [{ wait: 1ms }] }
${rest}`;
const STEP = '{ call: catalog.read }';
const VALID = withStep(`${STEP}, { call: mail }`);
const offered = (marked) => completionsAt(...atCursor(marked)).suggestions;
const errorsIn = (text) => readScenario(text).diagnostics.filter(({ severity }) => severity === 'error');

test.each([
  [withStep('{ ¦ }'), 'parallel', 'retry'],
  [withStep('{ cpu: 1ms, ¦ }'), 'chance', 'wait'],
  [withStep('{ cpu: 1ms, ¦ }'), 'times', 'timeout'],
  [withStep('{ call: mail, ¦ }'), 'retry', 'cpu'],
  [withStep('{ call: mail, retry: { jitter: ¦ } }'), 'decorrelated', 'mail'],
  [withStep('{ call: mail, retry: { on: [¦] } }'), 'breaker', 'mail'],
  [withStep('{ call: mail, retry: { avoid: ¦ } }'), 'always', 'mail'],
  [withStep('{ call: mail, breaker: { on: [¦] } }'), 'crash', 'breaker'],
  [withStep('{ call: mail, budget: { ¦ } }'), 'share', 'attempts'],
  [withStep('{ call: mail, budget: { share: 0.2, ¦ } }'), 'min', 'burst'],
  [withStep('{ call: mail, timeoutFrom: ¦ }'), 'connection', 'mail'],
  [withStep('{ call: ¦ }'), 'catalog.write', 'catalog'],
  [withStep('{ call: cat¦ }'), 'mail', 'users'],
  [withStep('{ cpu: ¦ }'), 'exponential', 'mail'],
  [withStep('¦'), 'call', 'retry'],
  [VALID.replace('- cpu: 1ms', '- ¦'), 'wait', 'name'],
  [VALID.replace('replicas: 2', 'discipline: ¦'), 'srpt', 'random'],
  [VALID.replace('replicas: 2', 'replicas: [{ ¦ }]'), 'cores', 'steps'],
  [withStep('{ publish: ¦ }', 'queues: [{ name: orders, consumer: mail }]'), 'orders', 'mail'],
  [withStep(STEP, 'queues: [{ name: orders, consumer: ¦ }]'), 'catalog.write', 'orders'],
  [withStep(STEP, 'queues: [{ name: orders, ¦ }]'), 'partitions', 'rebalance'],
  [withStep('{ hold: ¦ }').replace('- name: web', '- pools: { db: 2 }\n    name: web'), 'db', 'mail'],
  [withStep('{ hold: db, ¦ }'), 'perKey', 'retry'],
  [withStep(STEP, 'faults: [{ type: crash, zone: ¦ }]'), 'west', 'web'],
  [withStep(STEP, 'faults: [{ type: crash, node: ¦ }]'), 'catalog-1', 'catalog-2'],
  [withStep(STEP, 'sweep: { ¦ }'), 'services.catalog.endpoints.read.0.cpu', 'services.mail.steps.0.retry'],
  [withStep(STEP, 'search: { objective: { service: ¦ } }'), 'catalog', 'users'],
])('completion %# offers what may stand there', (marked, wanted, unwanted) => {
  const labels = offered(marked).map(({ label }) => label);
  expect([labels.includes(wanted), labels.includes(unwanted)]).toEqual([true, false]);
});

test.each([
  ['{ ¦ }', 'parallel', 'parallel: [{ $1 }]'],
  ['{ call: mail, ¦ }', 'retry', 'retry: { attempts: $1 }'],
  ['¦', 'call', '{ call: $1 }'],
])('in %j, %s inserts %j', (step, label, snippet) => {
  expect(offered(withStep(step)).find((each) => each.label === label).snippet).toBe(snippet);
});

test('`services` inserts a service that has room to grow', () => {
  expect(offered('model: services\n¦').find(({ label }) => label === 'services').snippet).toBe(
    'services:\n\t- name: ${1:web}\n\t\treplicas: ${2:2}\n\t\tsteps:\n\t\t\t- { cpu: ${3:1ms} }',
  );
});

test('a deep key is explained', () => {
  expect(helpAt(...atCursor(withStep('{ call: mail, retry: { back¦off: 1ms } }'))).paragraphs[0]).toMatch(
    /^The backoff before the first retry/,
  );
  expect(helpAt(...atCursor(withStep('{ call: mail, budget: { sha¦re: 0.2 } }'))).paragraphs[0]).toMatch(
    /^Instead of `ratio`/,
  );
});

test.each([
  ['call: catalog.read', 'call: catlog.read'],
  ['call: catalog.read', 'call: catalog.raed'],
  ['call: mail', 'call: mail.send'],
  ['call: mail', 'cal: mail'],
  ['call: web.get', 'call: wbe.get'],
  ['size: 5', 'sise: 5'],
  ['wait: 1ms', 'wait:1ms'],
  ['- cpu: 1ms', '- cpu: 1'],
  ['wait: 1ms', 'wait: 1'],
  ['            - oneOf', '           - oneOf'],
  ['            - cpu', '             - cpu'],
  ['        - parallel', '     - parallel'],
  ['    replicas', '      replicas'],
])('%j, written as %j, is put right by a fix', (right, wrong) => {
  const text = VALID.replace(right, wrong);
  const fixes = errorsIn(text).flatMap((problem) => fixesFor(problem, text.split('\n')));
  expect(mended(text, fixes[0])).toBe(VALID);
});

test('parameters reach into endpoints and nested steps, in one spelling', () => {
  const of = (text) => resolveParameters(readScenario(text).plan.points[0].settings);
  expect(of(VALID)).toMatchObject({
    'services.web.endpoints.get.0.parallel.1.oneOf.0.steps.0.cache.miss.0.call': 'catalog.read',
    'services.catalog.endpoints.write.0.cpu': '2ms',
    'services.catalog.discipline': 'fifo',
  });
  expect(of(VALID.replace('cpu: 2ms', 'cpu: { type: constant, value: 2000us }'))).toEqual(of(VALID));
});

test('a warning is found under the service that it is about', () => {
  const text = VALID.replace('write: [{ cpu: 2ms }]', 'write: [{ cpu: { type: normal, mean: 1ms, sd: 1ms } }]');
  const found = messagesByEntry(text, 'services', readScenario(text).diagnostics);
  expect([...found].filter(([, messages]) => /negative draws/.test(messages.join())).map(([name]) => name)).toEqual([
    'catalog',
  ]);
});

test("a service's one core is a parameter whether or not it is written", () => {
  const of = (keys) => {
    const text = `model: services\nduration: 1s\nclients: [{ rate: 1/s, call: a }]\nservices: [{ name: a, steps: [{ cpu: 1ms }], ${keys} }]`;
    return resolveParameters(readScenario(text).plan.points[0].settings);
  };
  expect(Object.entries(of(''))).toEqual(Object.entries(of('cores: 1')));
  expect(of('cpu: { limit: 2 }')['services.a.cores']).toBeUndefined();
});
