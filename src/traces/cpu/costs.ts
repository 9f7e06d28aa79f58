// The CPU that a visit to each service costs, from the CPU use that the user gave.
import { max, min } from 'd3-array';
import { formatQuantity } from '../../engine/quantities/units';
import { quotedNames, some, TraceError } from '../error';
import { factOf, type Known } from '../fit/known';
import type { OwnTimes } from '../fit/own-times';
import { matchSeries, podsIn, type SeriesMatch, useOf } from './matching';
import { type Arrivals, type CostEstimate, costOf, costOfMean, zoneShiftOf } from './per-visit';
import type { CpuFile } from './series';

export interface CpuEvidence {
  known: Known;
  file?: CpuFile;
  /** The name of each service in the scenario, by each name that the recording has for it. */
  spellings: Map<string, string>;
  /** When time 0 of the recording was, since 1970. */
  beganAtSeconds: number;
  /** Its length without pauses. */
  recordedNs: number;
}

export interface Costs {
  byService: Map<string, CostEstimate>;
  matches: SeriesMatch[];
  notes: string[];
}

/** Measured use may exceed the cores by this much, since samples are not taken at exact times. */
const OVERSHOOT = 1.15;

function cpuError(message: string, name?: string): TraceError {
  return Object.assign(new TraceError(['cpu'], message), { file: name });
}

function dateOf(seconds = 0): string {
  return new Date(1000 * seconds).toISOString().slice(0, 19).replace('T', ' ');
}

/** `coresOf` is what all of a service's replicas may use, where that is known. */
export function costsOf(
  services: OwnTimes[],
  { known, file, spellings, beganAtSeconds, recordedNs }: CpuEvidence,
  coresOf: (service: OwnTimes) => number | undefined,
  isKept: Arrivals['isKept'],
): Costs {
  const fileName = known.cpuFile?.file;
  const matches = file ? matchSeries(file.series, spellings, known.cpuFile?.match) : [];
  if (file && matches.every(({ service }) => service === undefined)) {
    const [{ labels, name }] = file.series;
    const example = `${labels.get('container') ?? labels.get('pod')?.replace(/(?:-\w{5,10})?-\w+$/, '') ?? [...labels.values()][0] ?? name}=${services[0].name}`;
    const names = quotedNames(
      [...spellings].map(([spelling, own]) => (spelling === own ? own : `${spelling} (${own})`)),
    );
    throw cpuError(
      `no series has a label that names ${names}; say whose each is, as in \`match: ${example}\``,
      fileName,
    );
  }
  const notes = new Set<string>();
  const byService = new Map<string, CostEstimate>();
  const lackingCores: string[] = [];

  for (const service of services) {
    const { name, arrivalsNs: atNs, weight } = service;
    const [meanCores, cores] = [factOf(known, 'cpu', name), coresOf(service)];
    const series = (file?.series ?? []).filter((_, at) => matches[at].service === name);
    if (meanCores === undefined && series.length === 0) continue;
    if (cores === undefined) {
      lackingCores.push(name);
      continue;
    }
    let cost: CostEstimate | undefined;
    if (meanCores !== undefined) {
      if (series.length > 0) notes.add(`the mean CPU use of \`${name}\` was given, so its series is not used`);
      cost = costOfMean(meanCores, (1e9 * weight * atNs.length) / recordedNs);
    } else {
      if (series.some(({ isInPercent }) => isInPercent)) {
        const cause = 'the values are percentages, which may be of one core, of a replica or of the whole service';
        if (cores !== 1) throw cpuError(`${cause}; export them in cores`, fileName);
        notes.add('100% of CPU use is taken to be one core');
      }
      const [use, visits] = [useOf(series, OVERSHOOT * cores), { atNs, weight, isKept }];
      const [pods = Infinity, { size }] = [podsIn(series), service.active];
      if (pods < size) {
        for (const sample of use.samples) sample.cores *= size / pods;
        notes.add(
          `the CPU use of \`${name}\` is that of ${pods} of its ${size} replicas, so the others are taken to use as much`,
        );
      }
      const shift = file?.hasDates ? zoneShiftOf(use, visits, beganAtSeconds) : 0;
      cost = costOf(use, visits, beganAtSeconds + shift);
      if (!cost) {
        const times = series.flatMap(({ samples }) => [samples[0][0], samples[samples.length - 1][0]]);
        const [from, to] = [atNs[0], atNs[atNs.length - 1]].map((ns) => dateOf(beganAtSeconds + ns / 1e9));
        throw cpuError(
          `no whole step of the CPU use of \`${name}\` (${dateOf(min(times))} to ${dateOf(max(times))}) lies within the recording (${from} to ${to} UTC); export it for that time, with shorter steps, or give the mean`,
          fileName,
        );
      }
      if (shift !== 0)
        notes.add(
          `the CPU file's dates are taken to be ${some(Math.abs(shift) / 3600, 'hour')} ${shift > 0 ? 'ahead of' : 'behind'} the recording's`,
        );
      if (use.resets > 0)
        notes.add(`left out: ${some(use.resets, 'step')} in which a CPU counter of \`${name}\` was reset`);
      if ((cost.windowSeconds ?? 0) > 1.5 * use.stepSeconds)
        notes.add(
          `the CPU values are compared with the mean rate over ${formatQuantity('time', 1e9 * (cost.windowSeconds ?? 0), 2)}, which fits them best`,
        );
    }
    if (cost.peak > OVERSHOOT * cores || cost.peak === 0) {
      const used = `\`${name}\` is said to use ${Number(cost.peak.toPrecision(3))} cores, and its replicas have ${Number(cores.toPrecision(3))}`;
      throw cpuError(
        `${used}; give CPU use in cores, not as a percentage or in thousandths, and check the cores and the limit`,
      );
    }
    byService.set(name, cost);
  }
  if (lackingCores.length > 0) {
    const cause = `the CPU use of ${quotedNames(lackingCores)} is of no use without the cores of each replica`;
    if (byService.size === 0) throw cpuError(`${cause}; give them too`);
    notes.add(cause);
  }
  return { byService, matches, notes: [...notes] };
}
