// Up to workspace 3 and bundle 2, a comparison kept its figures' titles and axes in `styles`, under keys in words.
import type { AxisStyle, Choices, EditedFigure } from './comparison';
import { identityOf, isOfSignal } from './figures/identity';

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
  if (!isOfSignal(chart)) return { part, focus: /^\d/.test(subject) ? subject : undefined };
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
  // These were null until the runs resolved them, and edits held under every filter.
  const shown = Object.entries(identityOf(chart, view)).filter(
    ([key, value]) => key !== 'where' && (value !== null || key === 'part'),
  );
  return [
    ...Object.entries(axes).map(([key, axis]) => editsOfAxis(chart, key, axis)),
    ...Object.entries(titles).map(([key, text]) => ({ of: choicesInTitle(chart, key), title: text })),
    ...(title !== undefined || x || y ? [{ of: Object.fromEntries(shown), title, x, y }] : []),
  ].map((edits) => JSON.parse(JSON.stringify({ chart, ...edits })) as EditedFigure);
}
