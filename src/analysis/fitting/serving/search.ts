// Finds the simplest server with which a benchmark's requests take the times that they took.
import { least, max, mean, median, min, quantile, sum } from 'd3-array';
import type { Mapping } from '../../../scenario/data';
import type { OnProgress } from '../../../traces/source';
import { minimized, type Residual, robustSolution } from '../least-squares';
import { type Deployment, hasHiddenLoad, LIMITS, type SeenRun, type Server, type Time, TIMES, Trial } from './trials';

type Unknown = Time | 'cacheTokens';

export interface Problem {
  runs: SeenRun[];
  replicas: number;
  isGiven(key: keyof Server): boolean;
  /** The scenario with these values, and with those that were given. */
  settingsWith(server: Server): Mapping;
}

export interface Found {
  server: Server;
  /** A very different `step` that, with other times to match, explains the recording about as well. */
  otherStepNs?: number;
}

interface Candidate {
  server: Server;
  cost: number;
}

/** Requests in all runs together, for choosing between servers and for the last adjustment. */
const SEARCHED = 2400;
const POLISHED = 12_000;
const FEWEST_OF_A_RUN = 300;
/** One more time or limit is believed only if it leaves at most this share of the squared error. */
const CLEARLY_BETTER = { time: 0.8, limit: 0.6 };
/** The squared error of a run that is as good as a fit gets. Nothing is added to reduce it. */
const NOISE = 0.002;
/** vLLM's usual budgets, beside the default of a scenario. */
const BATCH_TOKENS = [2048, 512, 16_384];
/** A `step` is settled if the recording rules out one that is off by this share. */
const STEP_SHIFT = 0.3;
const USUAL_MISS = 0.01;
/** The most times that a server is adjusted. */
const STAGES = 17;
/** Tried where the replicas are not given, and one does not explain the recording. */
const REPLICAS = [2, 3, 4, 6, 8];
/** Another deployment is believed only within this multiple of the noise. One that is merely less wrong is not. */
const EXPLAINED = 5;

/** A first guess, from how each request's token gap follows what else was in its batch. */
function regressed({ runs, replicas }: Problem, sizes: Record<Time, number>): Server {
  const usual = runs.flatMap(({ batches }) => batches.decodings.slice(0, POLISHED));
  const columns = [
    usual.map(({ gapNs }) => sizes.step / gapNs),
    usual.map(({ gapNs, requests, prefilled }) => (sizes.perToken * (requests + prefilled)) / replicas / gapNs),
    usual.map(({ gapNs, context }) => (sizes.perContext * context) / replicas / gapNs),
  ];
  // Preempted requests have gaps that no step explains.
  const [step, perToken, perContext] = robustSolution(columns, [0.5, 0.2, 0.2], USUAL_MISS);
  return { step: step * sizes.step, perToken: perToken * sizes.perToken, perContext: perContext * sizes.perContext };
}

/** About the most that each time could be. */
function sizesOf({ runs, replicas }: Problem): Record<Time, number> {
  const all = runs.flatMap(({ batches }) => batches.decodings);
  const [step, requests, context, prefilled] = (['gapNs', 'requests', 'context', 'prefilled'] as const).map(
    (key) => median(all, (decoding) => decoding[key]) ?? 1,
  );
  const wait = min(runs, ({ read }) => quantile(read.trace.firstTokenNs, 0.05)) || step;
  const prompt = mean(runs, ({ read }) => mean(read.trace.promptTokens)) ?? 1;
  const inOne = (count: number): number => Math.max(1, count / replicas);
  return {
    step,
    perToken: Math.min(step / inOne(requests + prefilled), (2 * wait) / prompt),
    perRequest: step / inOne(requests),
    perContext: step / inOne(context),
    wait,
  };
}

/** The limits that would explain a queue, if there was one: what the batch had when it was fullest. */
function limitsSeen({ runs, replicas, isGiven }: Problem): Server[] {
  if (runs.some(hasHiddenLoad) || !runs.some(({ batches }) => batches.mayBeLimited)) return [];
  const requests = Math.ceil((max(runs, ({ batches }) => max(batches.requests)) ?? 1) / replicas);
  // Requests that have no token yet are not seen, and a client sees the others a little late.
  const round = 2 ** Math.round(Math.log2(requests));
  const held = max(runs, ({ batches }) => batches.heldWhenFull) ?? 0;
  const longest = max(runs, ({ read: { trace } }) => max(trace.promptTokens, (n, row) => n + trace.outputTokens[row]));
  return [
    ...(isGiven('batchRequests') ? [] : [{ batchRequests: Math.abs(requests / round - 1) < 0.04 ? round : requests }]),
    ...(isGiven('cacheTokens') ? [] : [{ cacheTokens: Math.max(held / replicas, 1.1 * (longest ?? 0)) }]),
  ];
}

/** `rival` is another deployment, with which a rough fit is clearly better. */
function search(problem: Problem, onProgress: OnProgress): Found & { rival?: Deployment } {
  const { runs, isGiven, settingsWith } = problem;
  const trialsOf = (most: number): Trial[] =>
    runs.map((run) => new Trial(run, Math.max(FEWEST_OF_A_RUN, Math.ceil(most / runs.length))));
  const sizes = sizesOf(problem);
  const searched = trialsOf(SEARCHED);
  let [stage, simulations] = [0, 0];

  /** Adjusts the times that `server` has, and its memory, but for one that is `held`. */
  function adjusted(server: Server, rounds: number, held?: Time, trials = searched): Candidate {
    const unknowns = [...TIMES, 'cacheTokens' as const].filter((key) => key in server && key !== held && !isGiven(key));
    const sizeOf = (key: Unknown): number => (key === 'cacheTokens' ? (server.cacheTokens ?? 1) : sizes[key]);
    const at = (x: number[]): Server => ({
      ...server,
      ...Object.fromEntries(
        unknowns.map((key, k) => [key, Math.min(x[k], key === 'wait' ? 1 : Infinity) * sizeOf(key)]),
      ),
    });
    const residualsAt = (x: number[]): Residual[] => {
      onProgress((stage + 1 - 0.95 ** ++simulations) / STAGES);
      const settings = settingsWith(at(x));
      return trials.flatMap((trial) => trial.residuals(settings));
    };
    const start = unknowns.map((key) => (server[key] ?? 0) / sizeOf(key));
    const { x, cost } = minimized(residualsAt, start, rounds);
    if (rounds > 0) [stage, simulations] = [stage + 1, 0];
    return { server: at(x), cost };
  }

  const noise = NOISE * runs.length;
  const isBetter = (one: Candidate, other: Candidate, kind: keyof typeof CLEARLY_BETTER): boolean =>
    one.cost < CLEARLY_BETTER[kind] * other.cost - noise;

  /** The best of `servers` once they are adjusted, if that is clearly better than `best`. */
  function improved(best: Candidate, kind: keyof typeof CLEARLY_BETTER, servers: Server[], rounds: number): Candidate {
    const others = best.cost > noise ? servers.map((server) => adjusted(server, rounds)) : [];
    const other = least(others, ({ cost }) => cost);
    return other && isBetter(other, best, kind) ? other : best;
  }

  /** Drops each of `keys` that the other unknowns can make up for. */
  function simplified(full: Candidate, keys: readonly (keyof Server)[], kind: keyof typeof CLEARLY_BETTER): Candidate {
    return keys.reduce((best, key) => {
      if (!(key in best.server)) return best;
      const others = Object.fromEntries(Object.entries(best.server).filter(([own]) => own !== key));
      const simpler = adjusted(others, isBetter(best, adjusted(others, 0), kind) ? 2 : 0);
      return isBetter(best, simpler, kind) ? best : simpler;
    }, full);
  }

  /** Several replicas look much like one whose tokens are cheaper, but for the time that a prompt takes. */
  function rivalOf(own: Candidate): Deployment | undefined {
    const counts = isGiven('replicas') ? [problem.replicas].filter((count) => count > 1) : REPLICAS;
    const others: Candidate[] = [];
    for (const policy of isGiven('policy') ? [undefined] : ([undefined, 'round-robin'] as const)) {
      let before = Infinity;
      for (const replicas of policy || !isGiven('replicas') ? counts : []) {
        const shares = (['batchRequests', 'cacheTokens'] as const).flatMap((key) =>
          own.server[key] ? [[key, Math.ceil((own.server[key] * problem.replicas) / replicas)]] : [],
        );
        const start = { ...regressed({ ...problem, replicas }, sizes), ...(Object.fromEntries(shares) as Server) };
        const other = adjusted({ ...start, ...('wait' in own.server && { wait: 0 }), replicas, policy }, 3);
        if (other.cost > before) break;
        others.push(other);
        before = other.cost;
      }
    }
    const other = least(others, ({ cost }) => cost);
    return other && other.cost < EXPLAINED * noise && isBetter(other, own, 'limit')
      ? { replicas: other.server.replicas, policy: other.server.policy }
      : undefined;
  }

  const guess = regressed(problem, sizes);
  const limits = limitsSeen(problem).map((limit) => ({ ...guess, ...limit }));
  let best = improved(adjusted(guess, limits.length > 0 ? 4 : 8), 'limit', limits, 6);
  if (!isGiven('batchTokens') && !runs.some(hasHiddenLoad)) {
    const { server } = best;
    const budgets = BATCH_TOKENS.map((batchTokens) => ({ ...server, batchTokens }));
    // A budget that no step reaches changes nothing.
    best = improved(
      best,
      'limit',
      budgets.filter((each) => adjusted(each, 0).cost !== best.cost),
      2,
    );
  }
  const extras = (['perRequest', 'wait'] as const).filter((key) => !isGiven(key));
  const withExtras = { ...best.server, ...Object.fromEntries(extras.map((key) => [key, 0])) };
  // `perToken` may have grown to stand in for a wait, so the search also starts afresh with one.
  const perToken = Math.min(guess.perToken ?? 0, mean(runs, ({ batches }) => batches.promptNs) ?? Infinity);
  const starts = [
    withExtras,
    ...(isGiven('wait') ? [] : [{ ...withExtras, ...guess, perToken, wait: sizes.wait / 3 }]),
  ];
  best = simplified(improved(best, 'time', extras.length > 0 ? starts : [], 8), extras, 'time');
  // A limit may have stood in for what was added after it, or have won only by being adjusted for longer.
  best = simplified(best, LIMITS, 'limit');
  const rival = runs.some(hasHiddenLoad) || best.cost < 2 * noise ? undefined : rivalOf(best);
  if (rival) return { server: best.server, rival };
  const { step = 0 } = best.server;
  const shifted = [-1, 1]
    .map((sign) => step + sign * STEP_SHIFT * Math.max(step, sizes.step / 2))
    .filter((ns) => ns > 0);
  const { server, cost } = adjusted(best.server, 2);
  const otherStepNs = isGiven('step')
    ? undefined
    : shifted.find((ns) => !isBetter({ server, cost }, adjusted({ ...server, step: ns }, 4, 'step'), 'limit'));
  stage = STAGES - 1;
  const isWhole = sum(runs, ({ read }) => read.trace.arrivalsNs.length) <= SEARCHED;
  return { server: isWhole ? server : adjusted(server, 2, undefined, trialsOf(POLISHED)).server, otherStepNs };
}

export function serverOf(problem: Problem, onProgress: OnProgress): Found {
  let done = 0;
  const { rival, ...found } = search(problem, (share) => onProgress((done = Math.min(1, share) * 0.9)));
  if (!rival) return found;
  const { server, otherStepNs } = search(
    {
      ...problem,
      replicas: rival.replicas ?? problem.replicas,
      isGiven: (key) => key === 'replicas' || key === 'policy' || problem.isGiven(key),
      settingsWith: (each) => problem.settingsWith({ ...each, ...rival }),
    },
    (share) => onProgress(done + (1 - done) * share),
  );
  return { server: { ...server, ...rival }, otherStepNs };
}
