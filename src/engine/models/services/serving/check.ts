import { error, type Finding, warning } from '../../../findings';
import { quoted } from '../../../options';
import { largestOf, meanOf } from '../../../quantities/distribution';
import { clampingWarnings } from '../../../quantities/distribution-options';
import { TOKEN_LIMIT } from '../../../trace-options';
import { POLICIES } from '../scenario/call-options';
import { clientsByEndpoint } from '../scenario/loops';
import type { ClientOptions } from '../scenario/options';
import type { CallSite, Topology } from '../scenario/topology';
import { meanTokensByKind } from './capacity';
import type { TokensOptions } from './options';
import { drawnCount } from './prompts';

const EXAMPLE = '`tokens: { prompt: 500, output: 200 }`';

export function checkServing(topology: Topology): Finding[] {
  const { options, steps, sites } = topology;
  const generating = steps.filter(({ step }) => step.generate);
  const clientsAt = clientsByEndpoint(topology);
  const serversOf = options.clients.map((): number[] => []);
  for (const { endpoint } of generating)
    for (const client of clientsAt[endpoint.index]) serversOf[client].push(endpoint.service);
  return [
    ...generating.flatMap(({ path, endpoint }) =>
      options.services[endpoint.service].batching
        ? []
        : error(
            [...path, 'generate'],
            '`generate` needs `batching` on its service; add it, such as `batching: { step: 7ms }`',
          ),
    ),
    ...options.services.flatMap(({ batching }, index) =>
      !batching || generating.some(({ endpoint }) => endpoint.service === index)
        ? []
        : error(['services', index, 'batching'], 'no step uses `batching`; add the step `{ generate: true }`'),
    ),
    ...options.services.flatMap((_, index) => checkIdleKeys(topology, index)),
    ...options.clients.flatMap((client, index) => checkTokens(topology, client, index, serversOf[index])),
    ...sites.flatMap((site) => checkRouter(topology, site)),
  ];
}

function checkTokens(topology: Topology, client: ClientOptions, index: number, servers: number[]): Finding[] {
  const { tokens, trace, call } = client;
  const at = (...keys: Finding['path']): Finding['path'] => ['clients', index, ...(tokens ? ['tokens', ...keys] : [])];
  if (servers.length === 0) {
    const message = '`tokens` are for a model server, and these requests reach none; give their service `batching`';
    return tokens && !topology.problemWith(call) ? [error(at(), message)] : [];
  }
  const facts = trace?.facts.tokens;
  const inTrace = { prompt: facts?.meanPrompt, output: facts?.meanOutput };
  if (!tokens && !facts) {
    const server = quoted(topology.options.services[servers[0]].name);
    return [error(at(), `these requests reach the model server ${server}, and so need tokens; add ${EXAMPLE}`)];
  }
  const findings = [
    ...(['prompt', 'output'] as const).flatMap((key) =>
      tokens?.[key] || tokens?.oneOf || inTrace[key]
        ? []
        : error(at(), `\`tokens\` needs \`${key}\`, as in ${EXAMPLE}`),
    ),
    ...(['prompt', 'output', 'blocks'] as const).flatMap((key) =>
      !trace && tokens?.[key] && 'column' in tokens[key] ? error(at(key, 'column'), '`column` needs a `trace`') : [],
    ),
    ...(['prompt', 'output', 'prefix'] as const).flatMap((key) => checkCount(key, tokens?.[key], at(key))),
    ...(['prompt', 'output'] as const).flatMap((key) => [
      ...(tokens?.oneOf && tokens[key]
        ? [error(at(key), `\`${key}\` cannot stand beside \`oneOf\`; move it into each kind`)]
        : []),
      ...(tokens?.oneOf ?? []).flatMap((kind, place) => checkCount(key, kind[key], at('oneOf', place, key))),
    ]),
    ...(tokens?.prefix && facts?.blockSize
      ? [error(at('prefix'), "the trace's blocks already say what the prompts share; remove `prefix`")]
      : []),
  ];
  return findings.length > 0 ? findings : [...new Set(servers)].flatMap((each) => checkFit(topology, client, each));
}

function checkCount(key: string, written: TokensOptions['prompt'], path: Finding['path']): Finding[] {
  const count = drawnCount(written);
  if (!count) return [];
  if (key !== 'prefix' && meanOf(count) < 1) return [error(path, `\`${key}\` must be at least 1 token`)];
  if (count.type === 'constant' && !Number.isInteger(count.value))
    return [error(path, `\`${key}\` must be a whole number of tokens`)];
  if (Math.max(meanOf(count), largestOf(count) < Infinity ? largestOf(count) : 0) > TOKEN_LIMIT)
    return [error(path, `\`${key}\` is over the limit of ${TOKEN_LIMIT.toLocaleString('en')} tokens; lower it`)];
  return clampingWarnings(count, 'count', path);
}

function checkFit({ options }: Topology, client: ClientOptions, service: number): Finding[] {
  const { cacheTokens = Infinity } = options.services[service].batching ?? {};
  const usual = Math.max(...meanTokensByKind(client).map(({ prompt, output }) => prompt + output));
  const [size, which] =
    usual - 1 > cacheTokens
      ? [usual, client.tokens?.oneOf ? 'one kind of' : 'an average']
      : [client.trace?.facts.tokens?.longest ?? 0, 'the longest'];
  const message = `${which} request of ${quoted(client.name)} has ${Math.round(size).toLocaleString('en')} tokens, which do not fit, so it is rejected; raise \`cacheTokens\``;
  return size - 1 > cacheTokens ? [warning(['services', service, 'batching', 'cacheTokens'], message)] : [];
}

/** Keys that are about cores, on a model server that uses none. */
function checkIdleKeys({ options, steps }: Topology, index: number): Finding[] {
  const { batching, cores, cpu, discipline, threads, autoscale } = options.services[index];
  if (!batching || steps.some(({ step, endpoint }) => step.cpu && endpoint.service === index)) return [];
  const messages = {
    cores: cores && 'a batch uses no `cores`; for a faster replica, set its `speed`',
    cpu: cpu && '`cpu` is for `cpu` steps, and a batch uses no core; remove it',
    discipline:
      discipline.type !== 'fifo' &&
      threads === Infinity &&
      'a batch admits requests in their order of arrival; set `threads`, and `discipline` orders those that wait for one',
    autoscale:
      autoscale?.target &&
      '`target` goes by cores, which a batch does not use; give it `waiting` in place of its `target`',
  };
  return Object.entries(messages).flatMap(([key, message]) =>
    message ? error(['services', index, key], message) : [],
  );
}

function checkRouter(topology: Topology, site: CallSite): Finding[] {
  const { type } = site.options.policy;
  if (!POLICIES[type].needs?.includes('prefixes')) return [];
  const { name, batching } = topology.options.services[site.to.service];
  const path = topology.pathOf(site, 'policy');
  if (!batching)
    return [
      error(
        path,
        `\`${type}\` chooses among model servers, and ${quoted(name)} has no \`batching\`; move it to the call of one that has`,
      ),
    ];
  const message = `${quoted(name)} has \`prefixCache: false\`, so \`${type}\` gains nothing by prefixes`;
  return batching.prefixCache ? [] : [warning(path, message)];
}
