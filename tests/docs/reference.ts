// Writes the scenario reference from the schema. `npm run docs` saves it.
import { EXECUTORS_LIMITS } from '../../src/engine/models/executors/scenario/limits';
import { RUN_LIMITS } from '../../src/engine/limits';
import { allMetrics, declaredSignalsOf, metricsOf, MODELS } from '../../src/engine/models';
import { SERVICES_LIMITS } from '../../src/engine/models/services/limits';
import { commonOptions } from '../../src/engine/options';
import { USUAL_UNITS } from '../../src/engine/quantities/units';
import { formsOf, jsonSchemaOf, typeOf } from '../../src/scenario/json-schema';
import { FILE_LIMITS } from '../../src/scenario/limits';
import { experimentOptions } from '../../src/scenario/sweep';
import { code, isPolicy, KeyTables, table, typeRow } from './key-tables';

const count = (number) => number.toLocaleString('en');
const COMMON = [...Object.keys(commonOptions), ...Object.keys(experimentOptions.shape)];

export const SERVICES_LIMIT_NAMES = {
  clients: 'Clients',
  callers: "One client's `count`",
  users: 'Users of all clients',
  services: 'Services',
  endpoints: 'Endpoints of all services',
  replicas: 'Replicas of all services, each at its `max`',
  hosts: 'Machines of all `hosts`',
  steps: 'Steps of all services',
  nesting: "Steps within steps, as far as the file's own nesting allows",
  times: 'Repetitions of a step',
  attempts: 'Attempts of a call by retry, and copies by hedging',
  pairs: 'Pairs of a caller and a replica for which state is kept',
  callerRecords: 'Records that callers keep for policies, connections and hedges',
  cachedPrefixes: 'Prefixes that one model server and its routers keep',
  cachedKeys: 'Keys in all caches',
  queues: 'Queues',
  partitions: 'Partitions of a queue',
  pools: 'Pools of a service',
  faults: 'Replicas named by all faults',
  backlog: 'Messages in all queues that are neither consumed nor dead',
  underWay: 'Requests, calls, attempts or visits under way',
};

const METRIC_IDS = allMetrics().map(({ id }) => id);

/** These sections have a key for each metric, which the table of metrics already lists. */
const METRIC_FOLDS = [
  {
    keys: METRIC_IDS.map((id) => `precision.${id}`),
    row: [
      code('precision.METRIC'),
      'percentage',
      '',
      'For any [metric](#metrics): the target half-width of its 95% confidence interval. `p99: 2%` asks for p99 to within ±2%.',
    ],
  },
  {
    // `lost` keeps its own row, since it has a default.
    title: 'objective',
    keys: METRIC_IDS.filter((id) => id !== 'lost'),
    row: [
      code('METRIC'),
      'time or number',
      '',
      'An upper limit on a [metric](#metrics), such as `p99: 20ms`. A share is a number from 0 to 1. A metric for which more is better, such as `throughput`, cannot be limited. For the metrics of the worst window, limit the plain metric and set `window`.',
    ],
  },
];

/** A row for each policy, with the keys that may hold it. */
function policyRows() {
  const rows = new Map();
  for (const model of Object.keys(MODELS)) {
    const root = jsonSchemaOf(model);
    const visit = (node) => {
      if (!isPolicy(node))
        return Object.values(node).forEach((child) => child && typeof child === 'object' && visit(child));
      for (const form of formsOf(root, node).filter(typeOf)) {
        const { row = typeRow(root, form), roles = [] } = rows.get(typeOf(form)) ?? {};
        rows.set(typeOf(form), { row, roles: [...new Set([...roles, model === 'cluster' ? node.policyOf : 'call'])] });
      }
    };
    visit(root);
  }
  return [...rows.values()].map(({ row: [name, ...rest], roles }) => [name, roles.join(', '), ...rest]);
}

/** A row for each metric or signal, with the models that have it. */
function resultRows(listOf) {
  const all = Object.entries(MODELS).flatMap(([name, model]) => listOf(model).map((each) => ({ ...each, name })));
  return [...new Set(all.map(({ id }) => id))].map((id) => {
    const same = all.filter((each) => each.id === id);
    const models = same.length === Object.keys(MODELS).length ? 'all' : same.map(({ name }) => name).join(', ');
    return [code(id), [...new Set(same.map(({ label }) => label))].join('; '), same[0].unit, models];
  });
}

export function scenarioReference() {
  const root = jsonSchemaOf('cluster');
  const tables = new KeyTables(METRIC_FOLDS);
  const distributions = formsOf(root, root.properties.workload.properties.perSlice).filter(typeOf);
  const units = Object.entries(USUAL_UNITS).filter(([dimension]) => dimension !== 'count');
  return `# Scenario reference

<!-- Generated from the schema by \`npm run docs\`. -->

A scenario is a YAML 1.2 or JSON file in UTF-8. The editor, the command line and the queue check it with one validator,
which reports each error as \`FILE:LINE:COLUMN: message\` with a fix. Rules that span several keys are checked once each
key is valid by itself.

## Units

Times, sizes and rates carry a unit, with or without a space. A bare \`0\` is fine. \`µs\` is \`us\`; \`k\`, \`M\` and \`G\` are powers
of 1,000, and \`Ki\`, \`Mi\` and \`Gi\` of 1,024.

${table(
  ['Value', 'Usual units'],
  units.map(([dimension, names]) => [dimension, names.map(code).join(', ')]),
)}

## Keys of every model

${tables.of(root, (key) => COMMON.includes(key))}

In the path of a variant, a sweep, a search, a sensitivity or \`--set\`, a list's entry is addressed by its \`name\` or its index, and \`*\` is every
entry: \`nodes.*.count\`. A value replaces whatever is at its path, and missing parents are created. A range includes
\`to\`, may have units, and is rounded to 12 digits. The last path varies fastest. \`model\`, \`replications\` and \`sweep\`
cannot be swept.

${Object.keys(MODELS)
  .map((model) => `## Model ${code(model)}\n\n${tables.of(jsonSchemaOf(model), (key) => !COMMON.includes(key))}`)
  .join('\n\n')}

## Policies

Write a policy as its name, or as \`{ type: NAME, ...options }\`. The roles say where it can be used: in a cluster's
\`dispatcher\` or \`balancer\`, or on a call to a service. A chooser is the dispatcher, node or caller that runs the policy.

${table(['Name', 'Roles', 'Rule', 'Options'], policyRows())}

## Distributions

A plain value is a constant. Otherwise write \`{ type: NAME, ...parameters }\`. Negative draws from a normal
distribution become 0, with a warning if that moves the mean by over 1%.

${table(
  ['Type', 'Meaning', 'Parameters'],
  distributions.map((form) => typeRow(root, form)),
)}

## Metrics

A metric is one number for a run, which a table, a sweep's chart or an objective can use. It is empty where a run has
nothing to measure, as for the worst window without a \`window\`.

${table(['Metric', 'Meaning', 'Unit', 'Models'], resultRows(metricsOf))}

## Signals

A signal is a series over time. A run records only the signals that apply to its scenario.

${table(['Signal', 'Meaning', 'Unit', 'Models'], resultRows(declaredSignalsOf))}

## Limits

A scenario that exceeds one of these limits is refused before it runs. The last two instead stop the run with a
message.

${table(
  ['What', 'At most'],
  [
    ['File size', `${FILE_LIMITS.bytes / 1e6} MB`],
    ['Nesting', `${FILE_LIMITS.nesting} levels`],
    ['YAML aliases', `${count(FILE_LIMITS.aliases)}, and ${count(FILE_LIMITS.values)} values when written out`],
    [
      'Runs in an experiment',
      `${count(FILE_LIMITS.runs)}, with ${count(FILE_LIMITS.sweptValues)} values in all its points`,
    ],
    ['Objectives', count(FILE_LIMITS.objectives)],
    ['Values of one searched parameter', count(FILE_LIMITS.searchValues)],
    ["A search's `over`", `${FILE_LIMITS.searchedPaths} parameters, and ${count(FILE_LIMITS.designs)} designs`],
    ['Amounts in a sensitivity', count(FILE_LIMITS.amounts)],
    ['Any time', `${RUN_LIMITS.durationNs / 864e11} days`],
    ['Arrivals', 'One a nanosecond, on average'],
    [
      'Members',
      `${count(RUN_LIMITS.nodes)} nodes; ${count(EXECUTORS_LIMITS.executors)} executors and ${count(EXECUTORS_LIMITS.clients)} clients`,
    ],
    ['Expected events in a run', count(RUN_LIMITS.events)],
    ['Unfinished tasks', `${count(RUN_LIMITS.tasksInSystem)}; ${count(EXECUTORS_LIMITS.jobsInSystem)} with executors`],
    [
      'Packets and timers under way',
      `${count(RUN_LIMITS.pendingEvents)}; ${count(EXECUTORS_LIMITS.messagesInFlight)} with executors`,
    ],
  ],
)}

A system of services also has these limits. All but the last two are checked before it runs.

${table(
  ['What', 'At most'],
  Object.entries(SERVICES_LIMIT_NAMES).map(([key, name]) => [name, count(SERVICES_LIMITS[key])]),
)}

Above ${count(RUN_LIMITS.nodesWithPercentiles)} nodes, latency percentiles are kept for the cluster but not for each node. [Traces](traces.md#limits), [scripts](scripts.md#the-sandbox) and [bundles](sharing.md#bundles) have limits of their own.
`;
}
