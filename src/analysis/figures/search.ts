import { AnalysisError, type Comparison } from '../comparison';
import { factorsOf } from '../factors';
import { formatValue, largest } from '../format';
import type { Group } from '../groups';
import { metricNamed } from '../metrics';
import { nounOf, worded } from '../nouns';
import { groupsIn } from '../scopes';
import type { Chart } from './chart';
import type { LineFigure } from './figure';
import { withPart } from './notes';
import { sweep } from './sweep';
import { formerLineKeys } from './sweep-lines';

/** What a search's chart plots, whatever the view says. */
export interface Searched {
  metric: string;
  parameter: string;
}

export function searchedIn(groups: readonly Group[]): Searched | null {
  const spec = groups.find(({ point }) => point.search)?.point.search;
  return spec ? { metric: spec.limits[0].metric, parameter: spec.parameter } : null;
}

/** The values that a search tried, against the limit that it had to meet. */
function search(groups: readonly Group[], view: Comparison): LineFigure {
  const searched = groups.filter(({ point }) => point.search);
  const spec = searched[0]?.point.search;
  if (!spec) throw new AnalysisError('None of these runs belongs to a search.');
  if (!factorsOf(searched).some(({ path }) => path === spec.parameter))
    throw new AnalysisError('The chart appears once two values have been tried.');
  const [{ metric, most }] = spec.limits;
  const name = worded(`Objective, ${formatValue(most, metricNamed(metric).unit)}`, nounOf(searched));
  const narrowed = groupsIn(searched, spec.scope);
  const figure = sweep(narrowed, { ...view, x: spec.parameter, metric, theory: false }, { name, value: most });
  // Overloaded values would otherwise flatten the part that matters.
  const limit = figure.lines[figure.lines.length - 1].y[0] ?? 0;
  const heights = figure.lines.flatMap(({ y }) => y);
  const isLog = heights.every((height) => height !== 0) && largest(heights) > 5 * limit;
  return { ...figure, title: withPart(figure.title, narrowed), y: { ...figure.y, log: isLog } };
}

export const SEARCH: Chart = {
  name: 'search',
  reads: [],
  build: search,
  formerLineKeys: (groups) =>
    formerLineKeys(
      groups.filter(({ point }) => point.search),
      searchedIn(groups)?.parameter,
    ),
  tab: 'search',
  height: 340,
};
