import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeBetween } from '../../src/scenario/editing/change';
import { completionsAt } from '../../src/scenario/editing/completion';
import { fixesFor } from '../../src/scenario/editing/fixes';
import { helpAt } from '../../src/scenario/editing/hover';
import { NEW_LINE_RULES } from '../../src/scenario/editing/new-line';
import { readScenario } from '../../src/scenario/read';
import { atCursor, mended } from '../support/editing';

const VALID =
  'duration: 1s\nnodes:\n  - { name: big, count: 2 }\n  - { name: small }\nworkload: { load: 0.5, cpu: 1ms }\n';
const SCRIPT = `${VALID}dispatcher:\n  policy:\n    type: script\n    params: { patience: 0 }\n    code: |\n`;
const offered = (marked) => completionsAt(...atCursor(marked))?.suggestions ?? [];
const labels = (marked) => offered(marked).map(({ label }) => label);

describe('completion', () => {
  test.each([
    ['dispatcher: { policy: ¦ }', 'least-request', 'none'],
    ['dispatcher: { policy: ra¦nd, count: 2 }', 'random', 'count'],
    ['dispatcher: { policy: ¦\nseed: 2', 'random', 'seed'],
    ['dispatcher: {¦}', 'policy', 'random'],
    ['dispatcher: { ¦ policy: random }', 'view', 'policy'],
    ['dispatcher: { policy: random, ¦ }', 'view', 'policy'],
    ['dispatcher: {\n  policy: random,\n  ¦\n  }', 'view', 'policy'],
    ['dispatcher: { policy: { ¦, type: power-of-d } }', 'd', 'code'],
    ['dispatcher: { policy: { ¦ } }', 'type', 'd'],
    ['dispatcher: { policy: { type: "¦" } }', 'power-of-d', 'none'],
    ['dispatcher:\n  ¦', 'policy', 'seed'],
    ['dispatcher:\n  policy: random\n  v¦\nseed: 2', 'view', 'policy'],
    ['dispatcher:\r\n  policy: ¦\r\nseed: 2', 'random', 'seed'],
    ['¦', 'replications', 'duration'],
    ['drain: ¦', 'true', 'random'],
    ['model: ¦', 'executors', 'true'],
    ['warmup: 5¦', '5ms', '5kB'],
    ['faults:\n  - type: slowdown\n    ¦', 'factor', 'type'],
    ['faults: [{ type: crash, node: ¦ }]', 'big-1', 'small-0'],
    ['faults: [{ type: crash, for: { type: mixture, of: [{ value: { type: pareto, ¦ } }] } }]', 'shape', 'mean'],
    ['sweep:\n  ¦', 'nodes.*.cores', 'sweep'],
    ['sweep: { seed: [1], ¦ }', 'nodes.big.cores', 'seed'],
    ['sweep:\n  dispatcher.policy: [random, ¦]', 'round-robin', 'none'],
    ['sweep:\n  dispatcher.policy:\n    - ¦', 'round-robin', 'none'],
    ['sweep:\n  dispatcher.policy: [{ type: power-of-d, ¦ }]', 'd', 'code'],
    ['search: { parameter: ¦ }', 'nodes.*.count', 'find'],
  ])('%j offers %s, and not %s', (typed, wanted, unwanted) => {
    expect(labels(VALID + typed)).toContain(wanted);
    expect(labels(VALID + typed)).not.toContain(unwanted);
  });

  test.each([
    '# dur¦',
    'name: Two ¦',
    'description: |\n  a ¦',
    'seed: ¦',
    'warmup: 6ms¦',
    'dispatcher: { policy: random¦ }',
  ])('%j offers nothing', (typed) => {
    expect(labels(VALID + typed)).toEqual([]);
  });

  test.each([
    ['¦', 'dispatcher', 'dispatcher: { policy: $1 }', true],
    ['¦', 'workload', 'workload: { load: ${1:0.8}, cpu: ${2:1ms} }', false],
    ['¦', 'nodes', 'nodes:\n\t- { name: ${1:node}, count: ${2:4}, cores: ${3:2} }', false],
    ['¦', 'seed', 'seed: ', false],
    ['dispatcher: { ¦ }', 'policy', 'policy: ', true],
    ['workload: { cpu: ¦ }', 'normal', '{ type: normal, mean: ${1:1ms}, sd: ${2:1ms} }', false],
    ['workload: { trace: { ¦ } }', 'cpu', 'cpu: { $1 }', true],
    ['dis¦: {}', 'dispatcher', undefined, false],
  ])('at %j, %s inserts %j', (typed, label, snippet, asksAgain) => {
    const found = offered(typed).find((each) => each.label === label);
    expect([found.snippet, found.asksAgain ?? false]).toEqual([snippet, asksAgain]);
  });

  test.each(['', 'model: executors\n', 'model: services\n'])(
    'the required keys of %j, as they are inserted, make a valid scenario',
    (head) => {
      const lines = offered(`${head}¦`)
        .filter(({ note }) => note === 'required')
        .map(({ snippet }) => snippet.replace(/\$\{\d+:(.*?)\}/g, '$1').replaceAll('\t', '  '));
      const text = (head + lines.join('\n')).replace(/^duration: $/m, 'duration: 1s');
      expect(readScenario(text).diagnostics).toEqual([]);
    },
  );

  test('a script is offered what it is given, with its own parameters', () => {
    expect(labels(`${SCRIPT}      const pick = () => view.h¦`)).toEqual(
      expect.arrayContaining(['view.held(node)', 'params.patience']),
    );
    expect(labels(`${SCRIPT}      ¦`)).toContain('pick(nodes, hops)');
  });

  test('no text and no place makes completion or hover throw', () => {
    const whole = `${SCRIPT}      x\nsweep: { nodes.*.count: [&a 1, *a], "": [{}] }\n`;
    const place = fc.nat(whole.length);
    const junk = fc.constantFrom('', '{', '[', '"', ': ', '- ', '*b ', '\t', '? ', '__proto__', '<<: ');
    fc.assert(
      fc.property(place, place, junk, (cut, offset, inserted) => {
        const text = whole.slice(0, cut) + inserted + whole.slice(cut + 3);
        const at = Math.min(offset, text.length);
        for (const found of [completionsAt(text, at), helpAt(text, at)])
          expect(found === undefined || (found.start <= at && at <= found.end)).toBe(true);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

test.each([
  ['dispatcher: { pol¦icy: random }', /^Picks the node.*Default: `round-robin`$/],
  ['dispatcher: { policy: scr¦ipt }', /^Your own rule/],
  ['faults: [{ type: slow¦down }]', /^Divides the node's/],
  ['sweep: { nodes.*.co¦res: [1] }', /^CPU cores/],
  [`${SCRIPT.slice(VALID.length)}      return view.he¦ld(0);`, /^`view.held\(node\)` Tasks waiting/],
])('hovering over %j explains it', (typed, help) => {
  expect(helpAt(...atCursor(VALID + typed)).paragraphs.join(' ')).toMatch(help);
});

describe('quick fixes', () => {
  const fixesIn = (text) => readScenario(text).diagnostics.flatMap((problem) => fixesFor(problem, text.split('\n')));

  test.each([
    ['replicatons: 2', 'replications: 2'],
    ['dispatcher: { polcy: random }', 'dispatcher: { policy: random }'],
    ['dispatcher: { policy: "randm" }', 'dispatcher: { policy: "random" }'],
    ['warmup: 500', 'warmup: 500ms'],
    ['warmup: 0.5', 'warmup: 0.5s'],
    ['seed: "2"', 'seed: 2'],
    ['dispatcher: { policy: { tpye: random } }', 'dispatcher: { policy: { type: random } }'],
    ['dispatcher: { policy: { type: round } }', 'dispatcher: { policy: { type: round-robin } }'],
    ['dispatcher: { policy: random count: 2 }', 'dispatcher: { policy: random, count: 2 }'],
    ['dispatcher: { policy: random\nseed: 1', 'dispatcher: { policy: random }\nseed: 1'],
    ['dispatcher: { policy: random', 'dispatcher: { policy: random }'],
    ['sweep: { seed: [1, 2 }', 'sweep: { seed: [1, 2] }'],
    ['sweep: { dispatcher: [{ count: 1 } { count: 2 }] }', 'sweep: { dispatcher: [{ count: 1 }, { count: 2 }] }'],
    ['warmup: 5 MS', 'warmup: 5ms'],
    ['heartbeat: { size: 64 }', 'heartbeat: { size: 64B }'],
    ['sweep: { workload.load: [80%] }', 'sweep: { workload.load: [0.8] }'],
    ['sweep: { nodes.bog.cores: [1] }', 'sweep: { nodes.big.cores: [1] }'],
    ['sweep: { nodes.*.core: [1] }', 'sweep: { nodes.*.cores: [1] }'],
    ['dispatcher:\n\tpolicy: random\n\tcount: 2', 'dispatcher:\n  policy: random\n  count: 2'],
  ])('%j becomes %j', (wrong, right) => {
    expect(mended(VALID + wrong, fixesIn(VALID + wrong)[0])).toBe(VALID + right);
  });

  const SERVICES = 'clients: [{ rate: 1/s, call: s }]\nservices:\n  - { name: s, steps: [{ cpu: 1ms }] }\n';
  const allMended = (text) => {
    const [fix] = fixesIn(text);
    return fix ? allMended(mended(text, fix)) : text;
  };

  test.each([
    [`duration: 10\n${SERVICES}`, `duration: 10s\nmodel: services\n${SERVICES}`],
    [
      `model: services\nduration: 1s\nnodes:\n  - { name: a }\n${SERVICES}`,
      `model: services\nduration: 1s\n# nodes:\n#   - { name: a }\n${SERVICES}`,
    ],
    [
      `model: services\nduration: 1s\n${SERVICES.replace('name: s,', 'name: s, replicas: "2", cores: "4",')}`,
      `model: services\nduration: 1s\n${SERVICES.replace('name: s,', 'name: s, replicas: 2, cores: 4,')}`,
    ],
  ])('the fixes alone make a scenario of %j', (text, valid) => {
    expect(allMended(text)).toBe(valid);
    expect(readScenario(valid).diagnostics).toEqual([]);
  });

  test('a bare number is offered the likely units', () => {
    expect(fixesIn(`${VALID}warmup: 5`).map(({ edits }) => edits[0].text)).toEqual(['5ms', '5s', '5us']);
  });

  test('in a script, only the parameter is changed', () => {
    const code = (name) => `${SCRIPT}      const patiense = 0, pick = () => params.${name}; // patience`;
    expect(mended(code('patiense'), fixesIn(code('patiense'))[0])).toBe(code('patience'));
  });

  test('none is offered where the marked text is not the value', () => {
    expect(fixesIn(`${VALID}sweep: { warmup: { from: 1, to: 2, step: 1 } }`)).toEqual([]);
  });
});

test.each([
  ['  - count: 4', 2],
  ['  - cpu: { type: exponential, mean: 1ms }', 2],
  ['  - parallel:', 4],
  ['  - { count: 4 }', 0],
  ['  - random', 0],
  ['workload:', 2],
  ['    code: |', 2],
  ['  load: 0.5', 0],
  ['# Note:', 0],
])('after %j, a new line starts %i spaces further in', (typed, spaces) => {
  expect(NEW_LINE_RULES.find(({ line }) => line.test(typed))?.spaces ?? 0).toBe(spaces);
});

test('a change from outside touches only the lines that differ', () => {
  expect(changeBetween('a\nb\nc\n', 'a\nx\ny\nc\n')).toEqual({ start: 2, end: 4, text: 'x\ny\n' });
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 8 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { start = 0, end = 0, text = '' } = changeBetween(before, after) ?? {};
      expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
    }),
    { seed: 1 },
  );
});
