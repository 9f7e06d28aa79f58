// Prints the results of an experiment.
import { comparison, SCOPE_TABLES } from '../analysis/comparison';
import { decisionOf, findingText, judgedPoints } from '../analysis/decision';
import { type Group, groupRuns } from '../analysis/groups';
import { metricFor } from '../analysis/metrics';
import type { FinishedRun } from '../analysis/runs';
import { answerOf } from '../analysis/search/answers';
import { branchesOf } from '../analysis/search/branches';
import { missedTargets, targetedMetrics, widthOf } from '../analysis/search/precision';
import { cautionsOfGroup } from '../analysis/statistics/cautions';
import { daggerNote } from '../analysis/tables/columns';
import type { Table } from '../analysis/tables/table';
import { TABLES } from '../analysis/tables/tables';
import { plainVerdict } from '../analysis/verdict';
import { prepareEngine } from '../engine/prepare';
import { simulate } from '../engine/run';
import { scenarioOf } from '../scenario/point';
import { explanationOf } from './explain';
import { printTable } from './terminal';

const CAUTIONS_SHOWN = 10;
const GROUPS_SHOWN = 300;
const STEPS_SHOWN = 12;
/** The table of nodes has to load the series of every run. */
const RUNS_WITH_NODES = 100;
const VIEW = comparison.parse({});

/** `objective` is its place in the scenario's list. */
function verdictsOf(groups: Group[]): object[] {
  return judgedPoints(groups).flatMap(({ point: { params }, runs, judgements }) =>
    judgements.map(({ verdict, limits }, objective) => ({
      params,
      objective,
      verdict: plainVerdict(verdict),
      replications: runs.length,
      isOverloaded: verdict === 'overloaded',
      limits: limits.map(({ metric, most, found }) => ({
        metric,
        limit: most,
        mean: found?.mean ?? null,
        margin: found?.margin ?? null,
      })),
    })),
  );
}

function precisionsOf(groups: Group[]): object[] {
  return groups.flatMap(({ point: { params, precision }, runs }) => {
    if (!precision) return [];
    const summaries = runs.map(({ summary }) => summary);
    const widths = Object.fromEntries(precision.targets.map(({ metric }) => [metric, widthOf(summaries, metric)]));
    return [{ params, replications: runs.length, isMet: missedTargets(precision, summaries).length === 0, widths }];
  });
}

/** The fields of the JSON that come before `runs`. */
export function jsonHeadOf(runs: FinishedRun[]): object {
  const { search, precision, objectives } = runs[0]?.point ?? {};
  const groups = (search ?? precision ?? objectives) ? groupRuns(runs, VIEW) : [];
  const answers = branchesOf(groups).flatMap((branch) => answerOf(branch).json);
  const verdicts = verdictsOf(groups);
  return {
    version: 1,
    ...(search && { [search.kind === 'sensitivity' ? 'sensitivity' : 'search']: answers }),
    ...(precision && { precision: precisionsOf(groups) }),
    ...(verdicts.length > 0 && { verdicts }),
  };
}

/** An entry of the JSON's `runs`. */
export async function jsonRunOf({ point, replication, summary, details }: FinishedRun): Promise<object> {
  let { members } = details();
  // The workspace cannot hold every node of a very large cluster, but the run gives the same figures again.
  if (details().areMembersFolded) {
    const scenario = scenarioOf(point.settings);
    await prepareEngine(scenario);
    members = simulate(scenario, replication, { traces: point.traces }).members;
  }
  return { params: point.params, replication, ...summary, ...members };
}

/** One run to a line, so that no single string has to hold a large experiment. */
export async function printJson(runs: FinishedRun[], explains = false): Promise<void> {
  process.stdout.write(`${JSON.stringify(jsonHeadOf(runs)).slice(0, -1)},"runs":[`);
  for (const [index, run] of runs.entries()) {
    const entry = { ...(await jsonRunOf(run)), breakdown: explains ? await explanationOf(run) : undefined };
    process.stdout.write(`${index > 0 ? ',' : ''}\n${JSON.stringify(entry)}`);
  }
  process.stdout.write('\n]}\n');
}

function only(table: Table, titles: RegExp, others: string[] = []): Table {
  const columns = table.columns.filter(
    ({ section, title }) => others.includes(title) || titles.test(section ? `${section} ${title}` : title),
  );
  const hasDagger = columns.some(({ cells }) => cells.some(({ caution }) => caution));
  return { ...table, columns, note: hasDagger ? table.note : table.note.replace(/ ?†.*/, '') };
}

/** The answer stands last, where a terminal leaves it in view. */
export function printDecision(groups: Group[], namesObjectives = true): void {
  const decision = decisionOf(groups);
  if (!decision) return;
  const lines = [
    namesObjectives && decision.objectives,
    ...decision.findings.flatMap((finding) => [findingText(finding), finding.caveat]),
    decision.undecided.length > 0 && 'To decide, use `rackbench check`, which adds replications as they are needed.',
  ];
  for (const line of lines) if (line) console.log(line.replace(/\p{Cc}/gu, ' '));
}

function printSearch(groups: Group[]): void {
  const table = TABLES.steps(groups, VIEW);
  const branches = branchesOf(groups);
  const rows = table.columns[0].cells.length;
  // The designs and changes that matter come first.
  const shown = branches[0].search.kind === 'bisection' || branches.length > 1 ? GROUPS_SHOWN : STEPS_SHOWN;
  printTable({
    ...table,
    columns: table.columns.map((column) => ({ ...column, cells: column.cells.slice(0, shown) })),
  });
  if (rows > shown) console.log(`The first ${shown} of ${rows} rows; \`export --table steps\` has all.`);
  console.log();
  printDecision(groups);
  const decisive = branches.map((branch) => answerOf(branch).runs.at(0)?.point);
  printCautions(groups.filter(({ point }) => decisive.includes(point)));
}

export function printTables(runs: FinishedRun[]): void {
  const all = groupRuns(runs, VIEW);
  if (runs[0].point.search) return printSearch(all);
  const groups = all.slice(0, GROUPS_SHOWN);
  const summary = TABLES.summary(groups, VIEW);
  printTable(
    runs[0].point.objectives
      ? summary
      : only(
          summary,
          /^(Runs?|Mean latency|p(50|99) latency|Failed.*|Unawaited.*|CPU.*|Throttled periods|Time paused|Time to recover|p99 lag|Dead messages|(Mean|p99) (first-token time|token gap)|Mean batch|Cached share.*)$/,
          targetedMetrics(groups).map((id) => metricFor(id, groups).label),
        ),
  );
  if (all.length > groups.length) console.log(`The first ${groups.length} of ${all.length} points; an export has all.`);
  const isAlone = all.length === 1;
  const scopes = isAlone ? SCOPE_TABLES.map((name) => TABLES[name](groups, VIEW)) : [];
  // One client or service is the whole system, but one host or queue may carry only a part of it.
  for (const table of scopes.filter(
    ({ columns: [names] }) => names?.cells.length > 1 || ['Host', 'Queue'].includes(names?.title),
  )) {
    const shown = only(
      table,
      /^(Client|Service|Host|Queue|(Mean|p99) (latency|lag|first-token time|token gap)|Mean batch|Waiting requests|Largest (lag|backlog)|Dead messages|Failed( or unfinished)?|Unawaited.*|CPU.*|Throttled periods|Time paused|Throughput)$/,
    );
    console.log();
    printTable({ ...shown, note: daggerNote(shown.columns, groups) });
  }
  const nodes = isAlone && runs.length <= RUNS_WITH_NODES && TABLES.nodes(groups, VIEW);
  if (nodes && nodes.columns[0].cells.length <= 32) {
    console.log();
    printTable({
      ...only(nodes, /^(Node|Completed|CPU utilization mean|(CPU queue|Waiting requests|Latency) (mean|max))$/),
      note: '',
    });
  }
  if (runs[0].point.objectives) {
    console.log();
    printDecision(all);
  }
  printCautions(all);
}

export function printCautions(groups: Group[]): void {
  const isAlone = groups.length === 1;
  const doubts = groups.flatMap((group) =>
    cautionsOfGroup(group)
      .filter(({ kind }) => isAlone || kind !== 'warm-up')
      .map(({ text }) => (isAlone ? text : `${group.name}: ${text}`)),
  );
  for (const text of doubts.slice(0, CAUTIONS_SHOWN)) console.error(`warning: ${text}`);
  if (doubts.length > CAUTIONS_SHOWN) console.error(`warning: and ${doubts.length - CAUTIONS_SHOWN} more like these`);
}
