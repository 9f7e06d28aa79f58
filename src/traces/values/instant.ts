import { TIME_UNITS, type TimeUnit } from '../../engine/trace-options';
import { type Decimal, scaledDecimal } from './numbers';

/** An absolute time as the sum of two whole numbers. `ns` may be negative, or more than a second. */
export interface Timestamp {
  seconds: number;
  ns: number;
}

export const UNIT_NS: Record<TimeUnit, number> = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 36e11, d: 864e11 };

/** `number` units after 0, to the nearest nanosecond. */
export function instantOf({ billions, ones, fraction }: Decimal, unitNs: number): Timestamp {
  const ns = Math.round(fraction * unitNs);
  if (unitNs >= 1e9) return { seconds: (billions * 1e9 + ones) * (unitNs / 1e9), ns };
  const perSecond = 1e9 / unitNs;
  const seconds = Math.floor(ones / perSecond);
  return { seconds: billions * unitNs + seconds, ns: (ones - seconds * perSecond) * unitNs + ns };
}

/** The time from `offsetNs` after `start` until `end`. It is exact up to 104 days, wherever the three lie. */
export function nsBetween(start: Timestamp, end: Timestamp, offsetNs = 0): number {
  return (end.seconds - start.seconds) * 1e9 - offsetNs + (end.ns - start.ns);
}

/** The unit, if any, in which `number` is an epoch time between the years 1990 and 2050. */
export function epochUnitOf(number: Decimal): TimeUnit | undefined {
  return TIME_UNITS.slice(0, 4).find((unit) => {
    const seconds = scaledDecimal(number, UNIT_NS[unit] / 1e9);
    return seconds > 6.3e8 && seconds < 2.53e9;
  });
}
