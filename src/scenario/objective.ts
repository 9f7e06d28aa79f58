// What a design must meet: limits on any metric that a model declares.
import { z } from 'zod';
import { error, type Finding, type Path, warning } from '../engine/findings';
import type { Metric } from '../engine/metrics';
import type { Outline } from '../engine/model';
import { allMetrics, allScopeKinds, metricsOf, modelOf, type Scenario } from '../engine/models';
import { label, period, positiveQuantity, quoted, section, suggestion } from '../engine/options';
import { usesKey } from './data';
import { FILE_LIMITS } from './limits';

export const scopeName = z.object({ kind: z.string(), name: z.string() });

/** An objective as it is stored. Limits are in seconds, and the first is the one that charts show. */
export const goal = z.object({
  limits: z.array(z.object({ metric: z.enum(allMetrics().map(({ id }) => id)), most: z.number() })).min(1),
  windowSeconds: z.number().optional(),
  /** Without it, the limits are on the whole system. */
  scope: scopeName.optional(),
});

export type Goal = z.output<typeof goal>;

/** A scenario's `objectives`, as they are stored with an experiment. */
export const objectivesSpec = z.object({
  goals: z.array(goal).min(1),
  /** Set for a check, which adds replications up to this many until every verdict is decided. */
  maxReplications: z.number().int().min(2).max(FILE_LIMITS.runs).optional(),
});

export type Objectives = z.output<typeof objectivesSpec>;

/** The share of the tasks that may fail or stay unfinished, unless an objective says otherwise. */
export const USUAL_LOST = 0.01;

function limitOn({ id, label, unit }: Metric): z.ZodOptional<z.ZodType<number>> {
  const help =
    id === 'lost'
      ? 'The largest share of tasks that fail or do not finish. Defaults to 0.01, or 0.001 if `p999` is limited.'
      : `${label}: the largest value that meets the objective.`;
  const limit =
    unit === 's'
      ? positiveQuantity('time')
      : z
          .number()
          .min(0)
          .max(unit === 'share' ? 1 : 1e15);
  return limit.optional().describe(help);
}

/** What `window` turns a limit into. */
const IN_WORST_WINDOW = new Map(allMetrics().flatMap(({ id, windowOf }) => (windowOf ? [[windowOf, id]] : [])));
export const LIMITED = allMetrics().filter(({ isBenefit, windowOf }) => !isBenefit && !windowOf);
const SCOPE_KINDS = allScopeKinds().map(({ kind }) => kind);

/** A key for each kind of scope, such as `service`. */
export function scopeKeys(helpOf: (kind: string) => string): Record<string, z.ZodOptional<z.ZodType<string>>> {
  return Object.fromEntries(SCOPE_KINDS.map((kind) => [kind, label().optional().describe(helpOf(kind))]));
}

export const ONE_SCOPE = [
  (keys: object): boolean => SCOPE_KINDS.filter((kind) => kind in keys).length < 2,
  `can name only one ${SCOPE_KINDS.join(' or ')}`,
] as const;

export function scopeIn(keys: Record<string, unknown>): Goal['scope'] {
  const kind = SCOPE_KINDS.find((each) => each in keys);
  return kind === undefined ? undefined : { kind, name: keys[kind] as string };
}

export const objective = section({
  ...Object.fromEntries(LIMITED.map((metric) => [metric.id, limitOn(metric)])),
  window: period()
    .optional()
    .describe(
      'The limits on timings and failures must hold in every sliding window of this length, not only over the run.',
    ),
  ...scopeKeys((kind) => `Applies the limits only to the ${kind} with this name.`),
})
  .refine((keys) => LIMITED.some(({ id }) => id in keys), {
    message: 'needs a limit, such as `{ p99: 20ms }`',
    when: ({ issues }) => issues.length === 0,
  })
  .refine(...ONE_SCOPE)
  .meta({ title: 'objective' })
  .transform(goalOf);

/** The limits in their base units, latency first. */
function goalOf(keys: Record<string, unknown>): Goal {
  const scope = scopeIn(keys);
  const usual = keys.p999 === undefined ? USUAL_LOST : 0.001;
  // A queue's tasks are its messages. For the whole system, the lag leaves out dead ones as latency does lost tasks.
  const lost = keys.failed ?? (scope?.kind === 'queue' ? keys.dead : undefined) ?? usual;
  const isOfLag = LIMITED.some(({ id, needs, unit }) => id in keys && needs === 'queues' && unit === 's');
  const given: Record<string, unknown> = { lost, ...(isOfLag && !scope && { dead: keys.lost ?? lost }), ...keys };
  const rankOf = ({ id }: Metric): number => (id === 'lost' ? 2 : Number(!(id in keys)));
  const windowNs = keys.window as number | undefined;
  const limits = LIMITED.filter(({ id }) => id in given)
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .flatMap(({ id, unit }) => {
      const most = (given[id] as number) / (unit === 's' ? 1e9 : 1);
      if (windowNs === undefined) return [{ metric: id, most }];
      // Only the end of the run tells which tasks never finish.
      const ids = id === 'lost' && !('failed' in keys) ? ['worstFailed', id] : [IN_WORST_WINDOW.get(id) ?? id];
      return ids.map((metric) => ({ metric, most }));
    });
  return {
    limits,
    ...(windowNs && { windowSeconds: windowNs / 1e9 }),
    ...(scope && { scope }),
  };
}

export function checkMetric(metric: string, path: Path, scenario: Scenario, scope?: Goal['scope']): Finding[] {
  const known = metricsOf(modelOf(scenario)).find(({ id }) => id === metric);
  const fix = path.at(-1) === metric ? 'remove it' : 'name another metric';
  if (!known) return [error(path, `the ${scenario.model} model has no ${quoted(metric)}; ${fix}`)];
  const { needs } = known;
  if (!needs) return [];
  if (!usesKey(scenario, needs))
    return [error(path, `only a scenario with \`${needs}\` has ${quoted(metric)}; ${fix}`)];
  const kind = modelOf(scenario).lists?.[needs];
  return scope && kind && scope.kind !== kind
    ? [error(path, `a ${scope.kind} has no ${quoted(metric)}; name a \`${kind}\` in its place`)]
    : [];
}

/** `path` is that of the section which names the scope. */
export function checkScope(scope: Goal['scope'], path: Path, scenario: Scenario): Finding[] {
  if (!scope) return [];
  const all = modelOf(scenario).scopes?.of(scenario) ?? [];
  const names = all.flatMap(({ kind, name }) => (kind === scope.kind ? [name] : []));
  if (names.includes(scope.name)) return [];
  const fix = names.length > 0 ? suggestion(scope.name, names) : 'remove it';
  return [
    error([...path, scope.kind], `no ${scope.kind} with results of its own is named ${quoted(scope.name)}; ${fix}`),
  ];
}

/** What is wrong with an objective for one point. */
export function checkGoal(
  { limits, scope, windowSeconds }: Goal,
  path: Path,
  scenario: Scenario,
  outline: Outline,
): Finding[] {
  const findings = [
    // One at a time, since a limit on lag brings one on dead messages that nobody wrote.
    ...limits.flatMap(({ metric }) => checkMetric(metric, [...path, metric], scenario, scope)).slice(0, 1),
    ...checkScope(scope, path, scenario),
    ...limits
      .filter(({ metric }) =>
        allScopeKinds().some(({ kind, lacks }) => kind === scope?.kind && lacks?.includes(metric)),
      )
      .map(({ metric }) =>
        error([...path, metric], `a ${scope?.kind} has no ${quoted(metric)}; give it an objective of its own`),
      ),
  ];
  if (outline.isUnsteady && windowSeconds === undefined && IN_WORST_WINDOW.has(limits[0].metric)) {
    const message =
      'a longer run dilutes a fault or a peak, so the answer depends on `duration`; add `window`, such as `window: 1s`, to hold the limits in every window of that length';
    findings.push(warning(path, message));
  }
  return findings;
}
