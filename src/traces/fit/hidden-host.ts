// Finds that services share a machine whose cores nobody gave: their requests then slow down those of the others.
import { extent, least, sum } from 'd3-array';
import type { IsKept } from './cpu-model';
import { periodsOn, type SharedHost } from './hosts';
import { CLEAR_SLOPE, timelineOfPart } from './order';
import type { OwnTimes } from './own-times';
import { ANY_SHARE, type Periods, shareBySlope, slopeOf } from './sharing';

export interface HiddenHost {
  cores: number;
  /** How long each of them was busy. */
  busyNs: number;
  /** The load on the machine with the other numbers of cores that the recording allows, as multiples of that with these. */
  loads: [least: number, most: number];
}

const CORES = [1, 2, 3, 4, 6, 8, 12, 16, 32];
/** A number of cores is allowed while its squared errors are within this much of the best. */
const TOLERANCE = 9;

/** `ownCores` is what all replicas on one machine have together. */
export function hiddenHostOf(
  host: SharedHost,
  periodsOf: (service: OwnTimes) => Periods,
  ownCores: number,
  isKept: IsKept,
): HiddenHost | undefined {
  const { services } = host;
  const together = periodsOn(host, periodsOf);
  const timeline = timelineOfPart(together, isKept);
  const apart = together.places.map((place, at) => place * services.length + (together.kinds[at] % services.length));
  const { found: ofItself } = timelineOfPart({ ...together, places: apart }, isKept);
  const { periods } = timeline;
  const found = timeline.found.map((all, at) => all - ofItself[at]);
  if (slopeOf({ found, periods }, periods.takenNs, 1) < CLEAR_SLOPE) return undefined;

  const tried = CORES.filter((cores) => cores < ownCores).flatMap((cores) => {
    const estimate = shareBySlope(timeline, cores);
    if (estimate === ANY_SHARE) return [];
    const aloneNs = timeline.aloneNs(estimate.share, cores);
    const misfit = sum([1, 2, 4, 8], (crowd) => slopeOf(timeline, aloneNs, crowd) ** 2);
    return { cores, misfit, load: (estimate.share * sum(aloneNs)) / cores };
  });
  const best = least(tried, ({ misfit }) => misfit);
  if (!best) return undefined;
  const allowed = tried.filter(({ misfit }) => misfit <= 1.5 * best.misfit + TOLERANCE);
  const busyNs = (best.load * sum(together.takenNs)) / sum(periods.takenNs);
  return { cores: best.cores, busyNs, loads: extent(allowed, ({ load }) => load / best.load) as [number, number] };
}
