// A page shows in its controls when a choice does not apply to the runs. An export cannot, so it refuses a choice that
// it would have to ignore.
import { suggestion } from '../engine/options';
import { describeValue } from '../scenario/parameters';
import { unique } from './collections';
import { AnalysisError, type Comparison } from './comparison';
import { choicesOf } from './figures/identity';
import { joinNotes } from './figures/notes';
import type { Group } from './groups';
import { metricNamed, remedyForLacking } from './metrics';
import { describeScope } from './scopes';
import type { Showing } from './view';

function refuse(what: string, wanted: string, offered: string[]): never {
  throw new AnalysisError(`No chosen run has ${what}${offered.length > 0 ? `; ${suggestion(wanted, offered)}` : '.'}`);
}

function refuseMetric(id: string, groups: readonly Group[]): never {
  throw new AnalysisError(joinNotes(`No chosen run has a value for ${id}.`, remedyForLacking(groups, metricNamed(id))));
}

/** Throws for a choice that the runs cannot meet, and returns warnings for those that only add to a figure. */
export function checkChoices(
  chosen: Comparison,
  { groups, whole, offer, view }: Showing,
  { chart, table }: { chart?: string; table?: string },
): string[] {
  if (whole.length === 0) return [];
  for (const [path, value] of Object.entries(chosen.where)) {
    const swept = whole[0].unfiltered.filter(({ point }) => Object.hasOwn(point.params, path));
    const values = unique(swept.map(({ point }) => describeValue(point.params[path])));
    if (values.length > 0 && !values.includes(value)) refuse(`${path}=${value}`, value, values);
  }
  const { part, node } = chosen;
  const { metric } = chosen.unchosen.includes('metric') ? view : chosen;
  if (part && !view.part) {
    const names = offer.parts.filter(({ kind }) => kind === part.kind).map(({ name }) => name);
    refuse(`the ${describeScope(part)}`, part.name, names);
  }
  const reads = chart === undefined ? [] : choicesOf(chart);
  if (reads.includes('node') && chosen.scope === 'node' && view.scope !== 'node') {
    if (part) throw new AnalysisError(`Choose either the node ${node} or the ${describeScope(part)}.`);
    refuse(`a node named ${node}`, node, offer.nodes);
  }
  if (metric !== view.metric && (table !== undefined || reads.includes('metric'))) refuseMetric(metric, groups);
  return chart !== undefined && chosen.theory && !view.theory
    ? ["No formula describes these runs exactly. The manual's page on statistics lists those that there are."]
    : [];
}
