// What a scenario offers to the questions that the app asks with one button.
import { modelOf } from '../engine/models';
import { formatQuantity } from '../engine/quantities/units';
import { amountsAmong, parametersOf } from './amounts';
import { childOf, type Mapping, valueAt, withValueAt } from './data';
import { lastingLoadOf } from './lasting-load';
import { FILE_LIMITS } from './limits';
import type { Goal } from './objective';
import type { Override } from './overrides';
import { loadsOn } from './paper';
import type { Plan, Point } from './plan';
import { type CheckedPoint, checkStored } from './point';
import type { Question } from './questions';
import { searchedPaths } from './search';
import { sweepPathsOf } from './sweep-paths';
import { traceOwners } from './trace-sections';

export interface DesignChoice {
  path: string;
  values: { from: number; to: number } | (string | number)[];
  isSuggested: boolean;
}

export interface QuestionChoices {
  noun: 'task' | 'request';
  goals: Goal[];
  hasModelServer: boolean;
  /** The section that a new question replaces. */
  replaced?: 'search' | 'sensitivity' | 'precision';
  /** The scenario's own sizes, and then its policies. */
  designs: DesignChoice[];
  /** Changes that keep the traffic as it is while sizes change. */
  heldTraffic: Override[];
  /** Changes that replace the replay of a benchmark by its lasting load. `traffic` has its own. */
  lastingLoad: Override[];
  /** Absent where nothing limits the traffic, or no one parameter sets it. */
  traffic?: Question;
}

const USUAL_POLICIES = ['round-robin', 'least-request', 'power-of-d'];
const PREFIX_POLICIES = ['prefix-score', 'prefix-match'];
/** A size is offered up to this multiple of what it is, or of what its load needs. */
const HEADROOM = 4;
const LEAST_TOP = 8;
/** At least this many values of the traffic lie below the capacity. */
const TRAFFIC_STEPS = 25;
/** The busiest run has at most this multiple of the scenario's own requests. */
const MOST_REQUESTS = 3;

function variedAt(settings: Mapping, path: string, value: unknown): CheckedPoint['valid'] {
  const change = withValueAt(settings, path, value);
  return 'data' in change ? checkStored(change.data).valid : undefined;
}

function sizesOf({ settings, scenario, outline }: Point): DesignChoice[] {
  const growth = Math.max(1, ...loadsOn(outline).filter(Number.isFinite));
  return amountsAmong(parametersOf(settings, scenario), scenario).flatMap(({ path, place, value, isCount }) => {
    const count = value as number;
    const isCores = place.at(-1) === 'cores';
    const isScaled = !isCores && childOf(valueAt(settings, place.slice(0, -1)), 'autoscale') !== undefined;
    if (!isCount || isScaled || !(Number(variedAt(settings, path, count + 1)?.outline.cost) > Number(outline.cost)))
      return [];
    const to = Math.min(FILE_LIMITS.searchValues, Math.max(LEAST_TOP, Math.ceil(HEADROOM * growth * count)));
    // A fault may name a replica, which must then exist.
    const isValid = (each: number): boolean => variedAt(settings, path, each) !== undefined;
    const powers = Array.from({ length: Math.floor(Math.log2(to)) + 1 }, (_, power) => 2 ** power);
    const sizes = [...new Set([...powers, count])].sort((a, b) => a - b).filter(isValid);
    const values = isCores ? sizes : { from: Math.min(sizes[0], to - 1), to };
    return [{ path, values, isSuggested: !isCores }];
  });
}

/** Those that have an effect: a default for a service's callers, or the policy of a place that states its own. */
function policiesOf({ settings, scenario }: Point): DesignChoice[] {
  const policiesIn = (each: Point['scenario']): string[] =>
    (modelOf(each).policies?.(each) ?? []).map(({ type }) => type);
  const stated = new Map(parametersOf(settings, scenario).map(({ path, value }) => [path, value]));
  const own = policiesIn(scenario);
  return sweepPathsOf(settings)
    .map(({ path }) => path)
    .filter(
      (path) =>
        !path.includes('*') && (path.endsWith('.callers.policy') || (path.endsWith('.policy') && stated.has(path))),
    )
    .filter((path) => stated.get(path) !== 'none')
    .flatMap((path) => {
      const varied = USUAL_POLICIES.flatMap((policy) => variedAt(settings, path, policy) ?? []);
      if (varied.every((each) => String(policiesIn(each.scenario)) === String(own))) return [];
      const written = stated.get(path);
      const routers = PREFIX_POLICIES.filter((policy) => variedAt(settings, path, policy));
      const values = [...new Set([...(typeof written === 'string' ? [written] : []), ...USUAL_POLICIES, ...routers])];
      return [{ path, values, isSuggested: false }];
    });
}

/** Undefined where the changes are none, or make no valid scenario. */
function changed(point: Point, changes: Override[]): Point | undefined {
  const settings = changes.reduce((data, { path, value }) => {
    const change = withValueAt(data, path, value);
    return 'data' in change ? change.data : data;
  }, point.settings);
  const valid = changes.length > 0 ? checkStored(settings).valid : undefined;
  return valid && { ...point, ...valid, settings };
}

/** With `replay`, the point is the lasting load of those settings. */
function trafficQuestion({ settings, scenario, outline }: Point, replay?: Mapping): Question | undefined {
  const [load, rate] = ['load', 'rate'].map((key) => valueAt(settings, ['workload', key]));
  const factor = outline.graph ? outline.graph.bottleneck?.traffic : 1 / outline.offeredLoad;
  const [parameter, own] = outline.graph
    ? ['traffic', 1]
    : load === undefined
      ? ['workload.rate', rate === undefined ? NaN : outline.arrivalsPerSecond]
      : ['workload.load', Number(load)];
  const capacity = own * Number(factor);
  if (!(capacity > 0 && capacity < Infinity)) return undefined;
  const power = 10 ** Math.floor(Math.log10(capacity / TRAFFIC_STEPS));
  const step = power * ([5, 2].find((each) => each * power * TRAFFIC_STEPS <= capacity) ?? 1);
  const [from, to] = [step, Math.ceil(capacity / step) * step].map((value) =>
    parameter === 'workload.rate' ? formatQuantity('rate', value) : Number(value.toPrecision(12)),
  );
  const share = (MOST_REQUESTS * Number(settings.traffic ?? 1)) / Number(factor);
  const isSteady = !outline.isUnsteady && scenario.window === undefined && traceOwners(settings).length === 0;
  const shortened = (share < 1 && isSteady ? (['duration', 'warmup'] as const) : []).map((path) => ({
    path,
    value: formatQuantity('time', scenario[path] * share, 2),
  }));
  const changes = replay ? lastingLoadOf(replay, capacity / 2) : shortened;
  return { key: 'search', value: { parameter, from, to, step: from, find: 'largest' }, settings: changes };
}

/** Of the plan's first point. What its variants and sweep vary is not offered. */
export function choicesOf(
  { points: [first], sweptPaths, search, precision, objectives }: Plan,
  text: string,
): QuestionChoices {
  const lastingLoad = sweptPaths.some((path) => /\.trace\b/.test(path)) ? [] : lastingLoadOf(first.settings);
  const lasting = changed(first, lastingLoad);
  const point = lasting ?? first;
  const searched = search ? searchedPaths(search) : [];
  const isFree = (path: string): boolean => !sweptPaths.includes(path) || searched.includes(path);
  const designs = [...sizesOf(point), ...policiesOf(point)].filter(({ path }) => isFree(path));
  const suggested = designs.filter(({ isSuggested }) => isSuggested).slice(0, FILE_LIMITS.searchedPaths);
  const isOfShare = valueAt(point.settings, ['workload', 'load']) !== undefined && !text.includes('workload.load');
  const rate = formatQuantity('rate', point.outline.arrivalsPerSecond, 6);
  return {
    noun: modelOf(point.scenario).noun ?? 'task',
    goals: objectives?.goals ?? (search && search.kind !== 'sensitivity' ? search.goals : []),
    hasModelServer: point.outline.graph?.services.some(({ serving }) => serving) ?? false,
    replaced: search ? (search.kind === 'sensitivity' ? search.kind : 'search') : precision && 'precision',
    designs: designs.map((each) => ({ ...each, isSuggested: suggested.includes(each) })),
    heldTraffic: isOfShare
      ? [
          { path: 'workload.rate', value: rate },
          { path: 'workload.load', value: undefined },
        ]
      : [],
    lastingLoad: lasting ? lastingLoad : [],
    traffic: trafficQuestion(point, lasting && first.settings),
  };
}
