import { expect, test } from 'vitest';
import { isAsFitted, withFitMark } from '../../src/scenario/fit-mark';
import { withEditsKept } from '../../src/scenario/refit';
import { printed } from '../../src/traces/yaml';

const fitOf = (cores, cpu, duration = '10s') =>
  withFitMark(`# Fitted with ${cores} cores.
name: site
duration: ${duration}
services:
  - name: app
    replicas: 1
    cores: ${cores}
    steps:
      - cpu: ${cpu}
      - call: db
  - name: db
    replicas: 1
fitted:
  given: { cores: ${cores} }
`);
const [BASE, FRESH] = [fitOf(4, '40ms'), fitOf(1, '10ms', '20s')];

function merged(present, base = BASE) {
  const { document, ...rest } = withEditsKept(base, present, FRESH);
  return { text: printed(document), ...rest };
}

test('with no edits, the new fit stands as it is', () => {
  expect(merged(BASE)).toEqual({ text: FRESH, kept: [], lost: [], isSure: true });
  expect(isAsFitted(merged(BASE.replace('name: site', 'name: shop')).text)).toBe(true);
});

test.each([
  ['a value', (text) => text.replace('replicas: 1', 'replicas: 3 # planned')],
  ['a value that the fit changes too', (text) => text.replace(/duration: .*/, 'duration: 1h')],
  ['a new key', (text) => `${text}# Try both.\nsweep: { traffic: [ 1, 2 ] }\n`],
  ['a new step', (text) => text.replace('      - call: db', '      - wait: 5ms\n      - call: db')],
  ['a service in place of another', (text) => text.replace('name: db\n', 'name: cache\n')],
  ['a removed key', (text) => text.replace('    replicas: 1\n', '')],
  ['comments', (text) => `# Mine.\n${text.replace('services:', '# Ours.\nservices:')}`],
])('an edit is carried over: %s', (_, edit) => {
  expect(merged(edit(BASE))).toMatchObject({ text: edit(FRESH), lost: [] });
});

test('what the fit has settled anew overrules an edit, and is named', () => {
  const edited = BASE.replace('cpu: 40ms', 'cpu: 20ms').replace('    cores: 4', '    cores: 2');
  expect(merged(edited)).toMatchObject({ text: FRESH, lost: ['services.app.cores', 'services.app.steps.0.cpu'] });
  expect(merged(BASE.replace('    cores: 4', '    cores: 1')).lost).toEqual([]);
});

test('a base that has come out otherwise makes no edits of an unedited scenario', () => {
  expect(merged(BASE, fitOf(4, '41ms'))).toMatchObject({ text: FRESH, lost: [], isSure: true });
  expect(merged(`${BASE}traffic: 2\n`, fitOf(4, '41ms')).isSure).toBe(false);
});
