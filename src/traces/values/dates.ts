// Dates as programs and spreadsheets write them. `Date.parse` would cut at milliseconds and guess the rest.
import type { DateOrder } from '../../engine/trace-options';
import type { Timestamp } from './instant';
import { digitsIn } from './numbers';

export interface DateTime extends Timestamp {
  /** Its spelling shows which part is the day, so the date order does not matter. */
  isPlain: boolean;
}

interface Day {
  year: number;
  month: number;
  day: number;
  isPlain: boolean;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const LONGEST = 80;

const ISO_UTC = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,9})?Z?$/;
const SERVER_LOG = /^\d\d\/[A-Z][a-z]{2}\/\d{4}:\d\d:\d\d:\d\d(?:\.\d{3})?(?: [+-]\d{4})?$/;
const SHORT_MONTHS = new Map(MONTHS.map((name, at) => [name[0].toUpperCase() + name.slice(1, 3), at + 1]));
const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/i;
/** As C's `ctime` writes it, after the weekday. */
const YEAR_LAST = /^([a-z]{3} +\d\d?) (\d\d:\d\d:\d\d(?:\.\d+)?) (\d{4})$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const DATE = /^(\d{1,4}|[a-z]{3,9})(?:[-/]|[.,]?\s+|\.)(\d\d?|[a-z]{3,9})(?:[-/]|[.,]?\s+|\.)(\d{1,4})(?!\d)\.?/i;
const CLOCK =
  /^(?:[T:_]|,?\s+(?:at\s+|-\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:([+−-])(\d\d?)(?::?(\d\d))?(?:\s[a-z]{3,5}|\[[\w/+-]+\])?)?$/i;

/** Undefined for what is not a date, or is an impossible one in this `order`. Without a zone it is UTC. */
export function parseDate(text: string, order: DateOrder): DateTime | undefined {
  if (text.length > LONGEST) return undefined;
  if (ISO_UTC.test(text)) return parseIsoUtc(text);
  return SERVER_LOG.test(text) ? parseServerLog(text) : parseSpelled(text, order);
}

/** Whether `text` is spelled like a date, be it an impossible one. */
export function isDateLike(text: string): boolean {
  const parts = text.length > LONGEST ? undefined : partsOf(text);
  return parts !== undefined && dayOf(parts.date, 'dmy') !== undefined;
}

/** The usual spelling, read by position for speed. */
function parseIsoUtc(text: string): DateTime | undefined {
  const days = daysSinceEpoch(digitsIn(text, 0, 4), digitsIn(text, 5, 7), digitsIn(text, 8, 10));
  const seconds = days * 86_400 + secondsOfDay(digitsIn(text, 11, 13), digitsIn(text, 14, 16), digitsIn(text, 17, 19));
  if (Number.isNaN(seconds)) return undefined;
  const end = text.endsWith('Z') ? text.length - 1 : text.length;
  let ns = digitsIn(text, 20, end);
  for (let at = end; at < 29; at++) ns *= 10;
  return { seconds, ns, isPlain: true };
}

/** As in `14/Mar/2024:09:15:01.250 +0100`, read by position too. */
function parseServerLog(text: string): DateTime | undefined {
  const days = daysSinceEpoch(digitsIn(text, 7, 11), SHORT_MONTHS.get(text.slice(3, 6)) ?? 0, digitsIn(text, 0, 2));
  const clock = secondsOfDay(digitsIn(text, 12, 14), digitsIn(text, 15, 17), digitsIn(text, 18, 20));
  const zoneAt = text.length - 4;
  const zone =
    text.length > 24 ? secondsOfDay(digitsIn(text, zoneAt, zoneAt + 2), digitsIn(text, zoneAt + 2, zoneAt + 4), 0) : 0;
  const seconds = days * 86_400 + clock - (text[zoneAt - 1] === '-' ? -zone : zone);
  if (Number.isNaN(seconds)) return undefined;
  return { seconds, ns: text[20] === '.' ? digitsIn(text, 21, 24) * 1e6 : 0, isPlain: true };
}

function partsOf(text: string): { date: string[]; clock: (string | undefined)[] } | undefined {
  const extended = text.replace(WEEKDAY, '').replace(YEAR_LAST, '$1 $3 $2').replace(ISO_BASIC, '$1-$2-$3T$4:$5:$6');
  const date = DATE.exec(extended);
  if (!date) return undefined;
  const clock = date[0].length === extended.length ? [] : CLOCK.exec(extended.slice(date[0].length));
  return clock ? { date: date.slice(1), clock: clock.slice(1) } : undefined;
}

function parseSpelled(text: string, order: DateOrder): DateTime | undefined {
  const parts = partsOf(text);
  const day = parts && dayOf(parts.date, order);
  if (!day) return undefined;
  const [hour = '0', minute = '0', second = '0', fraction = '', half, sign, zoneHour = '0', zoneMinute = '0'] =
    parts.clock;
  if (half && Number(hour) > 12) return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  const seconds =
    daysSinceEpoch(day.year, day.month, day.day) * 86_400 +
    secondsOfDay(hours, Number(minute), Number(second)) -
    secondsOfDay(Number(zoneHour), Number(zoneMinute), 0) * (sign === '+' ? 1 : -1);
  if (Number.isNaN(seconds)) return undefined;
  return { seconds, ns: Math.round(Number(fraction.padEnd(10, '0').slice(0, 10)) / 10), isPlain: day.isPlain };
}

function dayOf([first, second, third]: string[], order: DateOrder): Day | undefined {
  const isName = (part: string): boolean => part.charCodeAt(0) > 0x39;
  const inOrder = (year: string, month: string, day: string, isPlain: boolean): Day | undefined => {
    const named = isName(month) ? MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1 : undefined;
    if (named === 0 || isName(day) || day.length > 2 || (!named && month.length > 2)) return undefined;
    if (year.length !== 2 && year.length !== 4) return undefined;
    const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
    return { year: century + Number(year), month: named ?? Number(month), day: Number(day), isPlain };
  };
  if (isName(first)) return inOrder(third, first, second, true);
  if (first.length === 4) return inOrder(first, second, third, true);
  if (isName(second)) return inOrder(third, second, first, true);
  if (order === 'ymd') return inOrder(first, second, third, false);
  return order === 'dmy' ? inOrder(third, second, first, false) : inOrder(third, first, second, false);
}

/** NaN for a day that the calendar does not have. */
function daysSinceEpoch(year: number, month: number, day: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(day >= 1 && day <= DAYS_IN_MONTH[month - 1] + (isLeap && month === 2 ? 1 : 0))) return NaN;
  const past = year - 1;
  const beforeYear = past * 365 + Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400) - 719_162;
  return beforeYear + DAYS_BEFORE_MONTH[month - 1] + (isLeap && month > 2 ? 1 : 0) + day - 1;
}

/** NaN for a time that the clock does not have. */
function secondsOfDay(hour: number, minute: number, second: number): number {
  return hour < 24 && minute < 60 && second < 60 ? hour * 3600 + minute * 60 + second : NaN;
}
