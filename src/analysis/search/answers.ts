// The searches among chosen runs, and their answers in words.
import { group as groupBy } from 'd3-array';
import type { Mapping } from '../../scenario/data';
import type { SearchSpec } from '../../scenario/search';
import { startsAtMinimum } from '../../scenario/searched-counts';
import { formatValue } from '../format';
import type { Group } from '../groups';
import { metricNamed } from '../metrics';
import { type Noun, worded } from '../nouns';
import { describeParams } from '../parameters';
import type { FinishedRun } from '../runs';
import { summariesIn } from '../scopes';
import { type Progress, progressOf } from './bisection';

/** One bisection. A search that has a sweep makes one for each of the sweep's points. */
export interface Branch {
  name: string;
  /** The swept values, without the searched one. */
  params: Mapping;
  /** The scenario at one of the values tried. */
  settings: Mapping;
  search: SearchSpec;
  progress: Progress;
  runsAt(value: number): FinishedRun[];
}

export function branchesOf(groups: readonly Group[]): Branch[] {
  const runs = groups.flatMap((group) => (group.point.search ? group.runs : []));
  const experiments = new Map(groups.map(({ point, experimentName }) => [point.experiment, experimentName]));
  const searchOf = ({ point }: FinishedRun): SearchSpec => point.search as SearchSpec;
  const byBranch = groupBy(runs, (run) =>
    [run.point.experiment, Math.floor(run.point.index / searchOf(run).values.length)].join(),
  );
  return [...byBranch.values()].map((own) => {
    const [{ point }] = own;
    const search = searchOf(own[0]);
    const byValue = groupBy(own, (run) => String(run.point.index % search.values.length));
    const runsAt = (value: number): FinishedRun[] =>
      (byValue.get(String(value)) ?? [])
        .toSorted((a, b) => a.replication - b.replication)
        .filter(({ replication }, index) => replication === index)
        .map((run) => ({ ...run, summary: summariesIn([run.summary], search.scope)[0] }));
    const params = Object.fromEntries(Object.entries(point.params).filter(([path]) => path !== search.parameter));
    const variant = describeParams(params);
    return {
      name: [(experiments.size > 1 || !variant) && experiments.get(point.experiment), variant]
        .filter(Boolean)
        .join(': '),
      params,
      settings: point.settings,
      search,
      runsAt,
      progress: progressOf(search, (value) => runsAt(value).map(({ summary }) => summary)),
    };
  });
}

export function objectiveOf({ limits, windowSeconds, scope }: SearchSpec, noun: Noun): string {
  const words = limits
    .map(({ metric, most }) => {
      const { label, unit } = metricNamed(metric);
      return `${label.toLowerCase()} at most ${formatValue(most, unit)}`;
    })
    .join(', and ');
  return [
    worded(words, noun),
    windowSeconds && `with windows of ${formatValue(windowSeconds, 's')}`,
    scope && `for the ${scope.kind} ${scope.name}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The value that can be relied on, if any, and what else there is to know. */
export function answerOf({ search, settings, progress }: Branch): { value?: string | number; words: string } {
  const { values, find, maxReplications } = search;
  if (progress.outcome === 'pending')
    return { words: 'Not decided: the search has not ended, or some runs are not chosen.' };
  const { outcome, met, missed } = progress;
  const [value, beyond] = [met, missed].map((index) => (index === undefined ? undefined : values[index]));
  const range = `from ${values[0]} to ${values.at(-1)}`;
  if (outcome === 'found') return { value, words: `Met at ${value}, and missed at ${beyond}.` };
  if (outcome === 'nowhere') return { words: `Met nowhere ${range}.` };
  if (outcome === 'everywhere') {
    const doubt = find === 'smallest' && startsAtMinimum(search, settings) ? '' : `; the ${find} may lie beyond`;
    return { value, words: `Met everywhere ${range}${doubt}.` };
  }
  const undecided = values.filter((_, index) => {
    const sign = find === 'largest' ? 1 : -1;
    return (met === undefined || sign * (index - met) > 0) && (missed === undefined || sign * (missed - index) > 0);
  });
  const where = undecided.length > 1 ? `from ${undecided[0]} to ${undecided.at(-1)}` : `at ${undecided[0]}`;
  const known = [value !== undefined && ` Met at ${value}.`, beyond !== undefined && ` Missed at ${beyond}.`];
  return {
    value,
    words: `Too close to call ${where} after ${maxReplications} replications.${known.filter(Boolean).join('')}`,
  };
}
