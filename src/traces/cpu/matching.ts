// Gives each series of a CPU file to its service, and adds up those of one service.
import { greatest, group as groupBy, median, pairs } from 'd3-array';
import { quoted, suggestion } from '../../engine/options';
import { fileError, some } from '../error';
import { NO_SERVICE } from '../fit/known';
import { foldedName } from '../values/cells';
import type { CpuSeries } from './series';

export interface SeriesMatch {
  series: string;
  service: string | undefined;
}

/** The cores that a service used, each as a mean over some time before `atSeconds`. */
export interface CpuUse {
  samples: { atSeconds: number; cores: number }[];
  stepSeconds: number;
  /** Of a counter, so each mean is that of exactly one step. */
  isCounted: boolean;
  resets: number;
}

/** The likeliest first. Labels such as `namespace` and `job` are often alike in all series, and so come last. */
const LABELS = ['container', 'service', 'service_name', 'app', 'deployment', 'workload', 'pod', 'name'];

/** A panel often draws these beside the use. */
const SETTING = /^(?:cpu[ _])?(?:requests?|limits?|quota)$|resource="cpu"/i;

/** cAdvisor also reports each pod's total, with no container, and its sandbox as `POD`. */
function isTotal({ labels }: CpuSeries, hasContainers: boolean): boolean {
  return hasContainers && ['', 'POD'].includes(labels.get('container') ?? '');
}

const placeOf = (at: number): string => `series ${at + 1}`;

/** The corrections as a scenario may keep them. A series' whole name can hold hosts, so its place in the file stands for it. */
export function withoutLabels(corrections: Record<string, string>, all: CpuSeries[]): Record<string, string> {
  const places = new Map(all.map(({ name }, at) => [name, placeOf(at)]));
  return Object.fromEntries(Object.entries(corrections).map(([key, service]) => [places.get(key) ?? key, service]));
}

/** `spellings` has the name of each service in the scenario, by every name that it may have in a label. */
export function matchSeries(
  all: CpuSeries[],
  spellings: Map<string, string>,
  corrections: Record<string, string> = {},
): SeriesMatch[] {
  const services = [...new Set(spellings.values())];
  const byFolded = new Map([...spellings].map(([spelling, service]) => [foldedName(spelling), service]));
  /** A pod is called after its service, as in `web-7d4b9-x2x`. */
  const serviceIn = (value: string): string | undefined => {
    const words = value.slice(0, 300).split(/[-_.]/);
    const starts = words.map((_, at) => foldedName(words.slice(0, at + 1).join('')));
    return byFolded.get(starts.findLast((start) => byFolded.has(start)) ?? '');
  };
  const corrected = new Map<CpuSeries, string>();
  for (const [wanted, service] of Object.entries(corrections)) {
    const stem = wanted.replace(/-?\*$/, '');
    const isNamed = (value: string): boolean => value === stem || value.startsWith(`${stem}-`);
    const named = all.filter(
      ({ name, labels }, at) => name === wanted || placeOf(at) === wanted || [...labels.values()].some(isNamed),
    );
    const values = all.flatMap(({ labels }) => [...labels.values()]);
    if (named.length === 0)
      throw fileError(`the CPU file has no series ${quoted(wanted)}; ${suggestion(wanted, values)}`);
    for (const series of named) corrected.set(series, service);
  }
  const hasContainers = all.some((series) => !isTotal(series, true));
  return all.map((series): SeriesMatch => {
    const { name, labels } = series;
    const values = [...LABELS.flatMap((key) => labels.get(key) ?? []), ...labels.values()];
    const found = services.length === 1 ? services[0] : values.map(serviceIn).find(Boolean);
    const service = corrected.get(series) ?? (isTotal(series, hasContainers) || SETTING.test(name) ? undefined : found);
    return { series: name, service: service === NO_SERVICE ? undefined : service };
  });
}

/** A counter falls only when its process starts again, and soon exceeds any number of cores. */
function isCounter({ labels, samples }: CpuSeries, mostCores: number): boolean {
  if (labels.get('__name__')?.endsWith('_total')) return true;
  const steps = pairs(samples, ([, before], [, after]) => ({ before, after }));
  const falls = steps.filter(({ before, after }) => after < before);
  const rises = steps.filter(({ before, after }) => after > before).length;
  const isSteady = falls.every(({ before, after }) => after < before / 2);
  return isSteady && rises > 0 && falls.length <= 0.1 * rises && samples.some(([, value]) => value > mostCores);
}

/** `mostCores` is more than the service can use. */
export function useOf(all: CpuSeries[], mostCores: number): CpuUse {
  let resets = 0;
  const counters = new Set(all.filter((series) => isCounter(series, mostCores)));
  const rates = all.map((series) =>
    counters.has(series)
      ? pairs(series.samples).flatMap(([[from, before], [to, after]]): [number, number][] => {
          if (after < before) resets++;
          return to > from ? [[to, after < before ? NaN : (after - before) / (to - from)]] : [];
        })
      : series.samples,
  );
  const longest = greatest(rates, ({ length }) => length) ?? [];
  const stepSeconds = median(pairs(longest), ([[from], [to]]) => to - from || undefined) ?? 60;
  const byStep = groupBy(rates.flat(), ([at]) => Math.round((at - longest[0][0]) / stepSeconds));
  const samples = [...byStep.values()]
    .map((own) => ({ atSeconds: own[0][0], cores: own.reduce((total, [, cores]) => total + cores, 0) }))
    .filter(({ cores }) => !Number.isNaN(cores))
    .sort((one, other) => one.atSeconds - other.atSeconds);
  return { samples, stepSeconds, isCounted: counters.size > 0, resets };
}

const MOST_NAMED = 6;

export function matchesInWords(matches: SeriesMatch[]): string {
  const parts = [...groupBy(matches, ({ service }) => service)].map(([service, own]) => {
    const shown = own.slice(0, MOST_NAMED).map((each) => quoted(each.series));
    const series = shown.join(' + ') + (own.length > shown.length ? ` + ${own.length - shown.length} more` : '');
    return service === undefined ? `${series} left out` : `${series} for \`${service}\``;
  });
  const rest = parts.length > 12 ? `, and those of ${some(parts.length - 12, 'other service')}` : '';
  return `CPU series: ${parts.slice(0, 12).join(', ')}${rest}`;
}

/** How many pods or instances the series are of, where each names one. */
export function podsIn(all: CpuSeries[]): number | undefined {
  const pods = all.map(({ labels }) => labels.get('pod') ?? labels.get('pod_name') ?? labels.get('instance'));
  return pods.includes(undefined) ? undefined : new Set(pods).size;
}
