// Which rows of a log are requests, how they ended, and what system they show.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { isFailure } from '../../src/engine/trace-options';
import { kindWith } from '../../src/scenario/file-kinds';
import { inFlags } from '../../src/traces/advice';
import { measuredRows } from '../../src/traces/measured';
import { fit, read, recorded } from './support';

const EPOCH_MS = 1710407700e3;
const iso = (ms) => new Date(EPOCH_MS + ms).toISOString();
const lines = (count, line) =>
  `${Array.from({ length: count }, (_, row) => line(row))
    .flat()
    .join('\n')}\n`;

const nginx = (
  atMs,
  { ms = 20, status = 200, path = '/a', server = '10.0.0.1:80', own = (ms / 1e3).toFixed(3) } = {},
) =>
  `192.0.2.1 - - [14/Mar/2024:09:15:00 +0000] "GET ${path} HTTP/1.1" ${status} 9 msec=${((EPOCH_MS + atMs + ms) / 1e3).toFixed(3)} rt=${(ms / 1e3).toFixed(3)} urt="${own}" ua="${server}"`;
const haproxy = (atMs, server = 'app/one', rest = '0/0/0/20/20 200 9 - - ----') =>
  `192.0.2.1:1 [14/Mar/2024:${iso(atMs).slice(11, -1)}] www ${server} ${rest} 1/1/0/0/0 0/0 "GET /a HTTP/1.1"`;
const istio = (atMs, cluster, host = '10.0.0.9:80', ms = 1) =>
  `[${iso(atMs)}] "GET /a HTTP/1.1" 200 - via_upstream - "-" 0 9 ${ms} ${ms} "-" "-" "id" "web" "${host}" ${cluster} - -`;
const jmeter = (rows) =>
  `timeStamp,elapsed,label,responseCode,responseMessage,threadName,success\n${rows.map(([atMs, ms, label, user = 1, message = 'OK']) => `${EPOCH_MS + atMs},${ms},${label},200,"${message}",Users 1-${user},true`).join('\n')}`;

/** The requests, those that failed, and the mean of the others in ms. */
async function counts(texts, keys) {
  const { cpuNs, outcomes } = (await recorded(texts, keys)).rows.trace;
  const served = cpuNs.filter((_, row) => !isFailure(outcomes[row]));
  return [cpuNs.length, cpuNs.length - served.length, served.reduce((sum, ns) => sum + ns, 0) / served.length / 1e6];
}

const systemOf = async (text, keys) =>
  (await fit(text, {}, keys)).services.map(({ name, replicas }) => `${name} ${replicas}`);

describe('rows', () => {
  const plain = lines(20, (row) => nginx(50 * row));
  test.each([
    ['a WebSocket', plain + nginx(5, { status: 101, ms: 900 }), [20, 0, 20]],
    ['a last line that is cut in a quote', plain + nginx(990).slice(0, -6), [20, 0, 20]],
    ['a last line that is cut between fields', plain + nginx(990).replace(/ urt.*/, ''), [20, 0, 20]],
    ['a whole last line with no end', plain + nginx(990), [21, 0, 20]],
    ['an earlier copy of the file', [plain.split('\n', 5).join('\n'), plain, ''], [20, 0, 20]],
    [
      'files that overlap',
      [
        lines(60, (row) => nginx(50 * (row + 30))),
        lines(60, (row) => nginx(50 * row)),
        lines(25, (row) => nginx(50 * (row + 35))),
      ],
      [90, 0, 20],
    ],
    [
      "Gin's log",
      lines(2, (row) => `[GIN] 2024/03/14 - 09:15:0${row} | 200 |  20.0ms | 192.0.2.1 | GET  "/a"`),
      [2, 0, 20],
    ],
    ['a retry', nginx(0, { ms: 1020, own: '1.000, 0.020', server: '10.0.0.2:80, 10.0.0.1:80' }), [1, 0, 20]],
    ['no live upstream', plain + nginx(7, { status: 502, ms: 0, server: 'backend' }), [21, 1, 20]],
    [
      "a sidecar's own calls",
      lines(3, (row) => [
        istio(row, 'inbound|80||'),
        istio(row, 'outbound|80||db', '10.0.1.1:80', 9),
        istio(row, 'PassthroughCluster'),
      ]),
      [3, 0, 1.5],
    ],
    [
      'a client that gave up',
      [haproxy(0), haproxy(9, 'app/one', '0/0/0/-1/500 400 0 - - CH--')].join('\n'),
      [2, 1, 20],
    ],
    [
      'shed load',
      [
        haproxy(0),
        haproxy(9, 'app/<NOSRV>', '0/50/-1/-1/50 503 0 - - sQ--'),
        haproxy(9, 'www/<NOSRV>', '0/-1/-1/-1/0 403 0 - - PR--'),
      ].join('\n'),
      [2, 1, 20],
    ],
    [
      "JMeter's totals and sub-samples",
      jmeter([
        [0, 30, 'a'],
        [0, 10, 'a-0'],
        [10, 20, 'a-1'],
        [30, 10, 'a-2'],
        [0, 40, 't', 1, 'Number of samples in transaction : 2'],
      ]),
      [2, 0, 20],
    ],
    [
      "Heroku's router",
      lines(2, (row) => [
        `${iso(row * 99)} heroku[router]: at=info path="/a b" dyno=web.${row} connect=1ms service=20ms status=200`,
        `${iso(row)} app[web.1]: a=1 b=2 status=200`,
      ]),
      [2, 0, 20],
    ],
    [
      'a text log with units',
      lines(
        2,
        (row) => `[pid: 7] [Thu Mar 14 09:15:0${row} 2024] GET /a => 9 bytes in 20 msecs (HTTP/1.1 ${200 + 300 * row})`,
      ),
      [2, 1, 20],
    ],
  ])('with %s', async (_, text, expected) => {
    expect(await counts(text)).toEqual(expected);
  });

  test.each([[[0, 0, 14]], [['OK', 'NotFound', 'Unavailable']]])('with the statuses %j', async (statuses) => {
    const text = `time,duration_ms,grpc\n${lines(3, (row) => `${iso(row)},20,${statuses[row]}`)}`;
    expect(await counts(text, { status: { column: 'grpc' } })).toEqual([3, 1, 20]);
  });

  test('a filter knows the path of a request line, and says when it leaves nothing out', async () => {
    const text = lines(3, (row) => nginx(50 * row, { path: ['/health?x=1', '/items/1', '/a'][row] }));
    expect((await read(text, { filter: { path: { not: ['/health', '/items/*'] } } })).cpu).toHaveLength(1);
    expect((await read(text, { filter: { request: { not: '/health' } } })).notes).toContain('no row has the values');
  });

  test("a measured run has the wait in HAProxy's queue", async () => {
    const { trace } = measuredRows(
      await recorded(`${haproxy(0)}\n${haproxy(1, 'app/one', '5/19/0/20/44 200 9 - - ----')}\n`),
    );
    expect([...trace.cpuNs]).toEqual([20e6, 39e6]);
  });

  test('a plain replay has all that reached a server, failed or not', async () => {
    const text = [
      nginx(0),
      nginx(30, { status: 504, ms: 900 }),
      nginx(60, { status: 503, ms: 0, server: '-', own: '-' }),
    ].join('\n');
    for (const keys of [{}, { cores: 9 }]) {
      const { cpu, skipped } = await read(text, keys);
      expect([cpu, skipped.map(({ reason }) => reason)]).toEqual([[20, 900], ['failed before it reached a server']]);
    }
  });
});

describe('the system', () => {
  const rotating = (row, of = 3, first = 0) => `10.0.0.${first + (row % of)}:80`;
  test.each([
    ['a deploy', lines(600, (row) => nginx(50 * row, { server: rotating(row, 3, row < 300 ? 0 : 3) })), ['app 3']],
    [
      'a rolling deploy',
      lines(900, (row) => nginx(50 * row, { server: `10.0.${Number(row > 300 + 90 * (row % 3))}.${row % 3}:80` })),
      ['app 3'],
    ],
    [
      'more servers for more traffic',
      lines(1500, (row) =>
        row < 900
          ? nginx(40 * row, { server: rotating(row, 2) })
          : nginx(27_000 + 10 * row, { server: rotating(row, 8) }),
      ),
      ['app 8'],
    ],
    ['sticky sessions', lines(600, (row) => nginx(50 * row, { server: rotating(Math.floor(row / 40)) })), ['app 3']],
    [
      'backends',
      lines(90, (row) => haproxy(50 * row, row % 3 ? `api/s${row % 2}` : 'www.quince.example/s1')),
      ['api 2', 'backend1 1'],
    ],
    [
      'groups with their own paths',
      lines(200, (row) =>
        nginx(
          50 * row,
          row % 4
            ? { path: `/api/cart/${row}`, server: rotating(row, 4) }
            : { path: '/api/search', server: rotating(0) },
        ),
      ),
      ['backend1 3', 'backend2 1'],
    ],
    [
      'a hash of the path',
      lines(200, (row) => nginx(50 * row, { path: `/items/${row % 4}`, server: rotating(row, 4) })),
      ['app 4'],
    ],
    [
      'a gateway',
      lines(9, (row) =>
        istio(50 * row, `outbound|80||${row % 3 ? 'cart' : 'tax'}.shop.svc.cluster.local`, rotating(row)),
      ),
      ['cart 2', 'tax 1'],
    ],
    [
      'two routers to one server',
      lines(
        9,
        (row) =>
          `- - - [14/Mar/2024:09:15:0${row} +0000] "GET / HTTP/1.1" 200 9 "-" "-" 1 "r${row % 2}@file" "http://10.0.0.1:80" 5ms`,
      ),
      ['app 1'],
    ],
  ])('with %s', async (_, text, expected) => {
    expect(await systemOf(text)).toEqual(expected);
  });

  test('a rotation is one however quiet, unless it passes busy servers over', async () => {
    const policyWith = async (avoids) => {
      const [free, turn] = [[0, 0, 0, 0], { next: 0 }];
      const text = lines(2000, (row) => {
        const ms = row % 97 === 0 ? 230 : 20;
        while (avoids && free[turn.next % 4] > 50 * row) turn.next++;
        free[turn.next % 4] = 50 * row + ms;
        return nginx(50 * row, { ms, server: rotating(turn.next++, 4) });
      });
      return parse((await fit(text)).text).services[0].callers.policy;
    };
    expect([await policyWith(false), await policyWith(true)]).toEqual(['round-robin', 'shortest-queue']);
  });

  test('a rotation is one though rounding reorders its arrivals', async () => {
    const text = lines(3000, (row) =>
      nginx(2 * row + (row % 7 === 0 ? 3 : 0), { ms: 1 + ((row * 7) % 11), server: rotating(row) }),
    );
    expect((await fit(text)).text).toContain('round-robin } # as the recorded choices look');
  });

  test('users who await their answers are a closed loop, and visitors are not', async () => {
    const clientOf = async (userOf) =>
      parse((await fit(jmeter(Array.from({ length: 400 }, (_, row) => [50 * row, 70, 'a', userOf(row)])))).text)
        .clients[0];
    expect(await clientOf((row) => row % 2)).toMatchObject({ users: 2, think: '30ms' });
    expect(await clientOf((row) => 2 * Math.floor(row / 8) + (row % 2))).toHaveProperty('trace');
  });

  test('a stray row does not lower the load', async () => {
    const text = `${nginx(-3600e3)}\n${lines(200, (row) => nginx(50 * row))}`;
    expect((await fit(text, { app: 1 })).services[0].utilization).toBeCloseTo(0.4, 1);
    expect((await read(text, { time: { skipPauses: true } })).arrivals.at(-1)).toBeCloseTo(10_020, -1);
  });
});

describe('any other file', () => {
  const bare = lines(3, (row) => `2024-03-14T09:15:0${row},250 - "GET /a HTTP/1.1" 200 20`);
  const apache = (number) =>
    lines(3, (row) => `- - - [14/Mar/2024:09:15:0${row} +0000] "GET / HTTP/1.1" 200 9 ${number}`);

  test.each([
    ['a bare number', bare, '--duration "field 4" --unit ms', { cpu: { column: 'field 4', unit: 'ms' } }],
    ['a pattern', bare, '--format', { format: String.raw`^(?<time>\S+) .* (?P<duration_ms>\d+)$` }],
    ["Tomcat's %D", apache(20), '20ms with ms', { cpu: { unit: 'ms' } }],
    [
      "Caddy's milliseconds",
      lines(3, (row) => JSON.stringify({ ts: 1710407700.5 + row, request: { uri: '/' }, duration: 20 })),
      '--unit',
      { cpu: { unit: 'ms' } },
    ],
    [
      'a table in nanoseconds',
      `time,duration\n${lines(3, (row) => `${iso(row * 99)},20000000`)}`,
      '--unit',
      { cpu: { unit: 'ns' } },
    ],
  ])('%s is a question whose answer works', async (_, text, advice, keys) => {
    expect(inFlags((await recorded(text).catch((error) => error)).message)).toContain(advice);
    expect(await counts(text, keys)).toEqual([3, 0, 20]);
  });

  test.each([
    ['%PDF-1.7\n', 'a PDF'],
    ['{"log":{"version":"1.2","entries":[]}}', 'a HAR'],
    [`${'a.log'.padEnd(257, '\0')}ustar`, 'a tar archive'],
    [JSON.stringify({ all: { time: iso(0), latency: { min: 1, median: 2 } } }, null, 1), 'totals'],
    [`time,duration_ms\n${iso(0)},5`, 'one row'],
    [`time,prompt_tokens\n${iso(0)},5\n${iso(1)},5`, 'counts tokens'],
  ])('%j is named for what it is', async (text, kind) => {
    await expect(recorded(text)).rejects.toThrow(kind);
  });

  test('tokens get no invented costs', async () => {
    const { cpu, notes } = await read('{"timestamp":0,"input_length":10}\n{"timestamp":3,"input_length":2}');
    expect([cpu, notes]).toEqual([undefined, expect.stringContaining('only arrivals are replayed')]);
  });

  test('a pattern that backtracks without end is refused at once', async () => {
    await expect(recorded(`${'a'.repeat(60)}!`, { format: '^(?<time>(a+)+)$' })).rejects.toThrow('no line matches');
  });

  test.each([
    ['{"rows":[{"time":1,"client":"192.0.2.1","request":{"services":1}}]}', 'trace'],
    ['{\n  "time": 1\n}\n{\n  "time": 2\n}', 'trace'],
    ['{\n  "duration": "1s",\n  "nodes": [{}', 'scenario'],
  ])('the JSON file %j is a %s', (text, kind) => {
    expect(kindWith('scenario', text)).toBe(kind);
  });

  test('a table gives its servers, services and statuses, and the scenario says what was guessed', async () => {
    const text = `at,took,service,pod,status\n${lines(12, (row) => `${iso(50 * row)},20,${row % 3 ? 'api' : 'db'},p${row % 3},${row ? 200 : 500}`)}`;
    expect([await systemOf(text), await counts(text)]).toEqual([
      ['api 2', 'db 1'],
      [12, 1, 20],
    ]);
    const retyped = text.replace(',api,', ',API,').replace(/00$/gm, '00.0');
    expect([await systemOf(retyped), await counts(retyped)]).toEqual([
      [expect.stringMatching(/^api 2$/i), 'db 1'],
      [12, 1, 20],
    ]);
    expect(await systemOf(text, { filter: { service: 'api' } })).toEqual(['app 2']);
    expect((await fit(text)).text.replaceAll('\n# ', ' ')).toMatch(/unit: ms \}`.* is a guess/);
  });
});
