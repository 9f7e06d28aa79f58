// Up to workspace 3 and bundle 2, a comparison kept its figures' titles and axes in `styles`, under keys in words.
// That format is closed, so this file has its own list of the charts that it knew. A new chart needs nothing here.
import type { AxisStyle, Choice, Choices, EditedFigure } from './choices';

/** The choices that identified a figure of each chart. Any other name was a signal's. */
const FORMER_CHARTS = new Map<string, Choice[]>([
  ['sweep', ['part', 'metric', 'x']],
  ['sweep-map', ['part', 'metric', 'x', 'y']],
  ['sequence', ['focus', 'follow']],
  ['waterfall', ['part', 'focus', 'task', 'replication']],
  ...withChoices(['search', 'playback'], []),
  ...withChoices(['cdf', 'tail', 'nodes', 'breakdown', 'breakdown-slowest'], ['part']),
  ...withChoices(['utilization-map', 'queue-map', 'modes', 'forwarded', 'stolen'], ['part', 'focus']),
]);

function withChoices(charts: string[], choices: Choice[]): [string, Choice[]][] {
  return charts.map((chart) => [chart, choices]);
}

export interface FormerStyle {
  titles?: Record<string, string>;
  axes?: Record<string, AxisStyle>;
  /** These three had no key, and described whatever the comparison showed. */
  title?: string;
  x?: AxisStyle;
  y?: AxisStyle;
}

/** Such as `p99 against workload.load`, `node a` or `7.2/null`, and then any scope, as in `all/service db`. */
function choicesInTitle(chart: string, key: string): Partial<Choices> {
  const [, subject, every, kind, name] =
    /^(.*?)(?:\/(?:every (client|service)|(client|service) (.*)))?$/s.exec(key) ?? [];
  const part = every ? { kind: every, name: '*' } : kind ? { kind, name } : null;
  const [, metric, x, y] = /^(\w+) (?:against|over) (.*?)(?: and (.*))?$/s.exec(subject) ?? [];
  if (chart.startsWith('sweep')) return { part, metric, x, y };
  if (chart === 'waterfall') return { part, ...choicesInTask(subject) };
  if (FORMER_CHARTS.has(chart)) return { part, focus: /^\d/.test(subject) ? subject : undefined };
  if (subject.startsWith('node ')) return { part, scope: 'node', node: subject.slice('node '.length) };
  return { part, scope: subject === 'all' ? 'cluster' : 'nodes', node: '' };
}

function choicesInTask(key: string): Partial<Choices> {
  const [, focus, task] = /^(.*)\/(\d+|null)$/s.exec(key) ?? [];
  return focus === undefined ? {} : { focus, task: Number(task) || null };
}

/** `x`, `y`, a sweep's `x workload.load` or `y p99`, or a waterfall's task. */
function editsOfAxis(chart: string, key: string, axis: AxisStyle): Omit<EditedFigure, 'chart'> {
  const [, side = 'x', subject] = /^([xy])(?: (.*))?$/s.exec(key) ?? [];
  const choice = side === 'y' && chart === 'sweep' ? 'metric' : side;
  return { of: chart.startsWith('sweep') ? { [choice]: subject } : choicesInTask(key), [side]: axis };
}

export function formerEdits(chart: string, style: FormerStyle, view: Choices): EditedFigure[] {
  const { titles = {}, axes = {}, title } = style;
  const [x, y] = [style.x, style.y].map((axis) => (axis && Object.keys(axis).length > 0 ? axis : undefined));
  const chosen = { ...view, node: view.scope === 'node' ? view.node : '' };
  // Null meant that the runs would decide, so it is left open. So is `where`, since edits held under every filter.
  const shown = (FORMER_CHARTS.get(chart) ?? (['part', 'scope', 'node'] as const))
    .filter((choice) => chosen[choice] !== null || choice === 'part')
    .map((choice) => [choice, chosen[choice]]);
  return [
    ...Object.entries(axes).map(([key, axis]) => editsOfAxis(chart, key, axis)),
    ...Object.entries(titles).map(([key, text]) => ({ of: choicesInTitle(chart, key), title: text })),
    ...(title !== undefined || x || y ? [{ of: Object.fromEntries(shown), title, x, y }] : []),
  ].map((edits) => JSON.parse(JSON.stringify({ chart, ...edits })) as EditedFigure);
}
