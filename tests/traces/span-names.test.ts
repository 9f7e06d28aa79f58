import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readScenario } from '../../src/scenario/read';
import { SafeNames } from '../../src/traces/names';
import { isPlainWord } from '../../src/traces/words';
import { call, request, WRITERS } from './spans';
import { fit } from './support';

test('a fit is valid whatever its services and operations are called', async () => {
  const calls = [call('web-0', 10, 10), call('web_0', 30, 10), call('db-1', 50, 10)];
  const { text } = await fit(WRITERS.otlp(['__proto__', 'home'].map((name) => request(80, calls, { name }))));
  expect(readScenario(text).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(parse(text).services.map(({ name }) => name)).toEqual(['web', 'web_0_', 'web_0', 'db-1']);
});

test.each([
  ['10.9.8.7:5432', 'service1'],
  ['ip-10-9-8-7.ec2.internal', 'service1'],
  ['[2001:db8::9]:80', 'service1'],
  ['shop.quince.com', 'service1'],
  ['unknown_service:/home/ann/bin/node', 'service1'],
  ['cart-v2.shop', 'cart-v2-shop'],
])('%s is the service %s', (written, name) => {
  expect(new SafeNames().service(written)).toBe(name);
});

test.each([
  ['connect fe80::a:beef', 'connect {id}'],
  ['GET /hosts/2001:db8:a:b:c:d:e:f', 'GET /hosts/{id}'],
  ['Db::add', 'Db::add'],
  ['S3::get', 'S3::get'],
  ['Orders#create', 'Orders#create'],
  ['/shop.v1.Cart/GetItemById', '/shop.v1.Cart/GetItemById'],
  ['GET /users/:name/posts/{postId}', 'GET /users/:name/posts/{postId}'],
  ['POST /graphql', 'POST /graphql'],
  ['GET /index.php?user=ann', 'GET /index.php'],
  ['GET https://ann:a/b@git.example/repo#top', 'GET /repo'],
  ['GET /people/ann@example.org', 'GET /people/{id}'],
  ['GET /people/ann.smith', 'GET /people/{name1}'],
  ['POST /hook/QxLmPzRvKtWbNsYd', 'POST /hook/{id}'],
  ['open /home/ann/data', 'open /home/{id}/data'],
  ['AUTH swordfish', 'AUTH'],
  ['GET session:swordfish', 'GET'],
  ['create user ann', 'create'],
  ['select name from people', 'SELECT'],
  ['create order', 'create order'],
  ['connect(10.1.2.3)', 'connect'],
  ['dial 10.1.2.3:80', 'dial {id}'],
  ['resolve billing.prod.example', 'resolve {name1}'],
])('%s is the endpoint %s', (written, name) => {
  expect(new SafeNames().operation(written)).toBe(name);
});

test('hardly any random key passes for a word', () => {
  const letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
  const keys = fc.sample(fc.noBias(fc.string({ unit: fc.constantFrom(...letters), minLength: 16, maxLength: 32 })), {
    seed: 1,
    numRuns: 2000,
  });
  expect(keys.filter(isPlainWord).length).toBeLessThan(10);
});

test('names that differ stay apart, and hosts are named only on the screen unless they are kept', async () => {
  const peer = (startMs, tags) => ['web', 'query', 'client', startMs, 5, [], { tags }];
  const spans = WRITERS.otlp([
    request(100, [
      call('pay.v1', 0, 5),
      call('pay-v1', 10, 5),
      peer(20, { 'db.system': 'mysql', 'server.address': 'one.quince.example' }),
      peer(30, { 'db.system': 'mysql', 'server.address': 'two.quince.example' }),
      peer(40, { 'service.peer.name': 'tax', 'server.address': '10.0.0.1' }),
      peer(50, { 'url.full': 'https://ann:secret@quince/a' }),
    ]),
  ]);
  const { text, services, realNames } = await fit(spans, { 'pay.v1': 3 });
  expect(services.map(({ name }) => name)).toEqual(['web', 'pay-v1_2', 'pay-v1', 'mysql2', 'mysql', 'tax', 'peer1']);
  expect([services[1].cores, text.includes('quince')]).toEqual([3, false]);
  expect(Object.fromEntries(realNames)).toMatchObject({ mysql: 'two.quince.example', peer1: 'quince' });
  const kept = await fit(spans, {}, { keepNames: true });
  expect([kept.text.includes('two-quince-example'), kept.text.includes('secret')]).toEqual([true, false]);
});

test('requests are fitted apart from inner visits of the same name, where their times differ', async () => {
  const endpointsWith = async (ms) =>
    parse((await fit(WRITERS.otlp([request(10, [['web', 'home', 'consumer', 10, ms]])]))).text).services[0].endpoints;
  expect(await endpointsWith(300)).toEqual({
    home: [{ cpu: '10ms' }, { call: 'web.home (inner)', await: false }],
    'home (inner)': [{ cpu: '300ms' }],
  });
  expect(Object.keys(await endpointsWith(11))).toEqual(['home']);
});
