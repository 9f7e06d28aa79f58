// What the fit of a benchmark assumed or inferred, and what its recording cannot settle.
import { max, mean, quantile, sum } from 'd3-array';
import { formatCount, some } from '../../../traces/error';
import { rounded, time } from '../../../traces/fit/distribution';
import { settingOf } from '../../../traces/fit/server-facts';
import type { RunErrors } from '../written';
import type { Found, Problem } from './search';
import { hasHiddenLoad, type Limit, type SeenRun } from './trials';

/** Requests in one replica's batch. */
export interface BatchesSeen {
  least: number;
  most: number;
}

export interface Fitted extends Problem, Found {
  /** The whole scenario's, with what was given. */
  batching: { step: number; perToken: number; batchTokens: number; batchRequests: number; cacheTokens?: number };
  /** With the runs that were left out. */
  all: SeenRun[];
  /** Those left out because they are of another number of replicas. */
  strays: { file: string; replicas: number }[];
  seen: BatchesSeen;
  errors: RunErrors[];
  /** The recorded requests that the scenario rejects. */
  rejected: number;
}

/** A GPU computes some hundreds of tokens in the time that it takes to read its weights once, which is about a step. */
const MOST_TOKENS_IN_A_STEP = 1000;
const MOST_ERROR = 0.1;
/** A p99 rests on a few requests, so it may be off by this ratio either way. */
const MOST_P99_RATIO = 4 / 3;
/** With contexts closer than this ratio, a request's own cost cannot be told from that of its context. */
const NARROW = 1.5;
/** With several replicas, a prompt delays its own first token by more than it delays the average request. */
const MOST_PROMPT_RATIO = 1.6;
const FEWEST_REQUESTS = 50;

/** The runs to fit: those in which few requests failed, if they have enough. */
export function trusted(all: SeenRun[]): SeenRun[] {
  const sound = all.filter((run) => !hasHiddenLoad(run));
  return sum(sound, ({ read }) => read.trace.arrivalsNs.length) >= FEWEST_REQUESTS ? sound : all;
}

function failed(run: SeenRun, isFitted: boolean): string {
  const { file, lost, read } = run;
  const effect = isFitted
    ? 'the times are probably too long, and no limit is inferred'
    : 'the fit leaves that file out, and its replay is lighter than the benchmark was';
  return `${formatCount(lost)} of the ${some(lost + read.trace.arrivalsNs.length, 'request')} in ${file} failed or cannot be read, and may have loaded the server, so ${effect}; run it again without failures`;
}

export function batchesSeen(runs: SeenRun[], replicas: number): BatchesSeen {
  const all = runs.flatMap(({ batches }) => batches.decodings);
  return {
    least: Math.max(1, Math.floor((quantile(all, 0.02, ({ requests }) => requests) ?? 1) / replicas)),
    most: Math.ceil((max(runs, ({ batches }) => max(batches.requests)) ?? 1) / replicas),
  };
}

function haveSamePrompts(runs: SeenRun[]): boolean {
  const starts = runs.map(({ read }) => read.trace.promptTokens.slice(0, FEWEST_REQUESTS));
  const varied = starts.filter((prompts) => new Set(prompts).size > prompts.length / 4);
  return new Set(varied.map(String)).size < varied.length;
}

export function missed({ file, firstToken, tokenGap, latency }: RunErrors, isOfSeveral: boolean): string | undefined {
  const large = Object.entries({ 'first-token time': firstToken, 'token gap': tokenGap, latency }).flatMap(
    ([name, { mean: error, p99 }]) => {
      const by = (share: number): string => `${Math.round(100 * Math.abs(share))}% too ${share > 0 ? 'long' : 'short'}`;
      if (Math.abs(error) > MOST_ERROR) return `its mean ${name} is ${by(error)}`;
      return Math.abs(Math.log1p(p99)) > Math.log(MOST_P99_RATIO) ? `its p99 ${name} is ${by(p99)}` : [];
    },
  );
  return large.length > 0
    ? `the scenario does not reproduce ${isOfSeveral ? file : 'the recording'}: ${large.join(', and ')}; check what was given, the number of replicas, and that nothing else used the server`
    : undefined;
}

/** What makes every prediction of the scenario unsafe: what is not settled, in a few words, and why. */
export function doubtsOf({
  all,
  strays,
  runs,
  replicas,
  server,
  batching,
  seen,
  errors,
  rejected,
  isGiven,
  otherStepNs,
}: Fitted): [what: string, why: string][] {
  const requests = sum(runs, ({ read }) => read.trace.arrivalsNs.length);
  const promptNs = Math.min(batching.perToken, ...runs.map(({ batches }) => batches.promptNs ?? Infinity));
  const isPrefillFree = !isGiven('perToken') && promptNs * MOST_TOKENS_IN_A_STEP < batching.step;
  const ownPromptNs = mean(runs, ({ batches }) => batches.roughPromptNs) ?? 0;
  const mayBeSeveral = !isGiven('replicas') && replicas === 1 && !isGiven('perToken') && server.wait !== undefined;
  const doubts: [string, string | false | undefined][] = [
    ...errors.map((own): [string, string | undefined] => ['why it misses the recording', missed(own, all.length > 1)]),
    ...all
      .filter(hasHiddenLoad)
      .map((run): [string, string] => ['the load of the requests that failed', failed(run, runs.includes(run))]),
    [
      'the number of replicas',
      server.replicas !== undefined &&
        `${server.replicas} replicas explain the recording clearly better than one, so \`replicas\` is inferred; give the true number with ${settingOf('replicas')}`,
    ],
    ...strays.map(({ file, replicas: own }): [string, string] => [
      'the number of replicas',
      `${file} looks like a run on ${some(own, 'replica')}, and ${runs[runs.length - 1].file} like one on ${replicas}, so the fit leaves ${file} out; give runs of one deployment`,
    ]),
    [
      'the number of replicas',
      mayBeSeveral &&
        !isPrefillFree &&
        ownPromptNs > MOST_PROMPT_RATIO * batching.perToken &&
        `a token of a prompt delays its own request by ${time(ownPromptNs, 2)} and the others by ${time(batching.perToken, 2)}, as if several replicas had answered; give their number with ${settingOf('replicas')}`,
    ],
    [
      'the size of the memory',
      rejected > 0 &&
        `the scenario rejects ${some(rejected, 'request')} that the server answered; check \`cacheTokens\``,
    ],
    [
      'the cost of a prompt that is not cached',
      isPrefillFree &&
        `prompts cost almost nothing${runs.length > 1 ? ' in some or all runs' : ''} (${time(promptNs, 2)} a token), so they were probably cached already${haveSamePrompts(runs) ? ', as several files have the same ones' : ''}; new prompts will be slower than the scenario says, so run the benchmark again with another \`--seed\` for each run, or on a server with \`--no-enable-prefix-caching\``,
    ],
    [
      'the times at another load',
      otherStepNs !== undefined &&
        `a \`step\` of ${time(otherStepNs, 2)} explains the recording about as well as ${time(batching.step, 2)}, so the times at another load, as with more replicas, may be off by as much; add a run at ${seen.least > 4 ? 'a light' : 'another'} load`,
    ],
    [
      'the times from so few requests',
      requests < FEWEST_REQUESTS && `${some(requests, 'request')} cannot settle the times; record a few hundred`,
    ],
  ];
  return doubts.flatMap(([what, why]) => (why ? [[what, why]] : []));
}

/** Set where nothing in the scenario stops the batch from growing. */
export function missingLimit({ server, batching, isGiven, runs, replicas, seen }: Fitted): string | undefined {
  if (isGiven('cacheTokens') || server.cacheTokens) return undefined;
  const held = formatCount(rounded((max(runs, ({ batches }) => max(batches.held)) ?? 0) / replicas, 2));
  const risk =
    isGiven('batchRequests') || server.batchRequests
      ? `longer requests${seen.most < 0.9 * batching.batchRequests ? ' or more load' : ''}`
      : `more load, since no limit of the batch shows either, up to ${some(seen.most, 'request')}`;
  return `the memory of a replica is not known, only that it held about ${held} tokens, so it is unlimited and the scenario is too hopeful about ${risk}; vLLM logs it as “GPU KV cache size”, to be given with ${settingOf('cacheTokens')}`;
}

export function assumptionsOf({ all, runs, server, batching, isGiven, replicas }: Fitted): string[] {
  const last = all[all.length - 1];
  const { arrivalsNs } = last.read.trace;
  const spanNs = arrivalsNs[arrivalsNs.length - 1];
  const contexts = runs.map(
    ({ batches }) => mean(batches.decodings, ({ context, requests }) => context / requests) ?? 1,
  );
  const inferred = (key: Limit, what: string): string | undefined =>
    server[key] === undefined
      ? undefined
      : `${what}, so \`${key}\` is inferred; give the true one with ${settingOf(key)}`;
  return [
    !isGiven('replicas') &&
      replicas === 1 &&
      `the server is taken as one replica; if several answered, say so with ${settingOf('replicas')}`,
    replicas > 1 &&
      !isGiven('policy') &&
      (server.policy
        ? 'the times agree best with requests that go to each replica in turn, so `round-robin` is inferred'
        : 'each request is taken to go to the replica that has fewest'),
    inferred('batchRequests', `requests queued once ${batching.batchRequests} were running`),
    inferred(
      'cacheTokens',
      `requests queued once the batch held about ${formatCount(rounded(server.cacheTokens ?? 0, 2))} tokens`,
    ),
    inferred('batchTokens', `the times agree best with ${formatCount(batching.batchTokens)} tokens in a step`),
    !isGiven('batchTokens') &&
      !server.batchTokens &&
      `a step is taken to compute at most ${formatCount(batching.batchTokens)} tokens; give vLLM's \`max_num_batched_tokens\` with ${settingOf('batchTokens')}`,
    server.wait &&
      `${time(server.wait, 2)} of each request is outside the steps, as for tokenizing and the network, and is a \`wait\``,
    !isGiven('perContext') &&
      !isGiven('perRequest') &&
      Math.max(...contexts) < NARROW * Math.min(...contexts) &&
      `a running request held about ${some(rounded(mean(contexts) ?? 0, 2), 'token')} on average, so its own cost can hardly be told from that of its context; add a run with other lengths before you predict much longer or shorter ones`,
    'no two prompts are taken to share a prefix, so any that were cached lower `perToken`',
    last.users &&
      `the benchmark kept at most ${some(last.users, 'request')} under way; the scenario sends them when they were sent, so a slower server gets no relief; such requests move in waves, and a run at a \`--request-rate\` times the first token better`,
    spanNs === 0
      ? `the scenario replays ${last.file}, whose requests all come at once, so \`traffic\` does nothing; give a file with a rate last, or use \`rackbench run --lasting\``
      : `the scenario replays the ${time(spanNs, 2)} of ${last.file}, and more \`traffic\` shortens that; a server may get through so short a burst and still fall behind a lasting load, so size it with “Find the cheapest” or \`rackbench run --lasting\``,
  ].flatMap((note) => note || []);
}
