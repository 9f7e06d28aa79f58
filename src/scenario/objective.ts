// What a capacity search must achieve: limits on any metric that a model declares.
import { z } from 'zod';
import { error, type Finding, warning } from '../engine/findings';
import type { Metric } from '../engine/metrics';
import type { Outline } from '../engine/model';
import { allMetrics, allScopeKinds, metricsOf, modelOf, type Scenario } from '../engine/models';
import { label, period, positiveQuantity, quoted, section, suggestion } from '../engine/options';

/** An objective as it is stored. Limits are in seconds, and the first is the one that charts show. */
export const goal = z.object({
  limits: z.array(z.object({ metric: z.enum(allMetrics().map(({ id }) => id)), most: z.number() })).min(1),
  windowSeconds: z.number().optional(),
  /** Without it, the limits are on the whole system. */
  scope: z.object({ kind: z.string(), name: z.string() }).optional(),
});

export type Goal = z.output<typeof goal>;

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
const LIMITED = allMetrics().filter(({ isBenefit, windowOf }) => !isBenefit && !windowOf);
const SCOPE_KINDS = allScopeKinds().map(({ kind }) => kind);

export const objective = section({
  ...Object.fromEntries(LIMITED.map((metric) => [metric.id, limitOn(metric)])),
  window: period()
    .optional()
    .describe(
      'The limits on latency and failures must hold in every sliding window of this length, not only over the run.',
    ),
  ...Object.fromEntries(
    SCOPE_KINDS.map((kind) => [
      kind,
      label().optional().describe(`Applies the limits only to the ${kind} with this name.`),
    ]),
  ),
})
  .refine((keys) => LIMITED.some(({ id }) => id in keys), {
    message: 'needs a limit, such as `{ p99: 20ms }`',
    when: ({ issues }) => issues.length === 0,
  })
  .refine(
    (keys) => SCOPE_KINDS.filter((kind) => kind in keys).length < 2,
    `can name only one ${SCOPE_KINDS.join(' or ')}`,
  );

/** The limits in their base units, latency first. */
export function goalOf(keys: Record<string, unknown>): Goal {
  const given: Record<string, unknown> = { lost: keys.failed ?? (keys.p999 === undefined ? 0.01 : 0.001), ...keys };
  const windowNs = keys.window as number | undefined;
  const limits = LIMITED.filter(({ id }) => id in given)
    .toSorted((a, b) => Number(a.id === 'lost') - Number(b.id === 'lost'))
    .flatMap(({ id, unit }) => {
      const most = (given[id] as number) / (unit === 's' ? 1e9 : 1);
      if (windowNs === undefined) return [{ metric: id, most }];
      // Only the end of the run tells which tasks never finish.
      const ids = id === 'lost' && !('failed' in keys) ? ['worstFailed', id] : [IN_WORST_WINDOW.get(id) ?? id];
      return ids.map((metric) => ({ metric, most }));
    });
  const kind = SCOPE_KINDS.find((each) => each in keys);
  return {
    limits,
    ...(windowNs && { windowSeconds: windowNs / 1e9 }),
    ...(kind && { scope: { kind, name: keys[kind] as string } }),
  };
}

/** What is wrong with an objective for one point of its search. */
export function checkGoal({ limits, scope, windowSeconds }: Goal, scenario: Scenario, outline: Outline): Finding[] {
  const { scopes } = modelOf(scenario);
  const path = ['search', 'objective'];
  const findings = limits
    .filter(({ metric }) => !metricsOf(modelOf(scenario)).some(({ id }) => id === metric))
    .map(({ metric }) => error([...path, metric], `the ${scenario.model} model has no ${quoted(metric)}; remove it`));
  const names = scopes?.of(scenario).flatMap(({ kind, name }) => (kind === scope?.kind ? [name] : [])) ?? [];
  if (scope && !names.includes(scope.name)) {
    const fix = names.length > 0 ? suggestion(scope.name, names) : 'remove it';
    findings.push(
      error([...path, scope.kind], `no ${scope.kind} with results of its own is named ${quoted(scope.name)}; ${fix}`),
    );
  }
  if (outline.isUnsteady && windowSeconds === undefined) {
    const message =
      'a longer run dilutes a fault or a peak, so the answer depends on `duration`; add `window`, such as `window: 1s`, to hold the limits in every window of that length';
    findings.push(warning(path, message));
  }
  return findings;
}
