// The common and combined formats of nginx and Apache, with whatever fields a site has added after them.
import { sum } from 'd3-array';
import { checkColumnCount, columnsOf, type KnownFormat, type LineFormat, timing } from '../table';
import { valuesIn } from '../values/cells';
import { nginxTimes, UPSTREAM_ADDRESS, withUpstreams } from './nginx';
import { APACHE_D } from './own-format';
import { byPattern, ISO_DATE, LOG_DATE, parsedLines, QUOTED, textLog } from './text-log';

const COMMON = ['time_local', 'request', 'status', 'bytes'];
const LINE = new RegExp(String.raw`\[(${LOG_DATE}|${ISO_DATE})\] +(?:\S+ )??${QUOTED} +(\d{3}|-) +(\d+|-)(?!\S)(.*)`);
/** An optional `name=`, and then a quoted value, one in brackets, or a bare one that may be nginx's list. */
const FIELD = new RegExp(
  String.raw`(?:([a-z_][\w.-]{0,63})=)?(?:${QUOTED}|\[([^[\]\s]*)\](?!\S)|(\S+(?:(?<=[\d-],) (?=[\d[-]|unix:)\S+| : \S+)*))`,
  'gi',
);
const SECONDS = /^(?:\d{1,6}\.\d{3}|-)(?:(?:, | : )(?:\d+\.\d{3}|-))*$/;
/** Kubernetes' ingress-nginx writes the upstream's name, and another's, in brackets after the request's time. */
const INGRESS = /\d\.\d{3} \[[^\]\s]*\] \[[^\]\s]*\] /;
const USE_FORMAT = 'if that is wrong, give the line that wrote the log as `format`';

/** Calls back with each added field. One without a name is `field 1`, `field 2` and so on. */
function eachField(rest: string, onField: (name: string | number, value: string) => void): void {
  FIELD.lastIndex = 0;
  for (let bare = 0, match; (match = FIELD.exec(rest));) onField(match[1] ?? ++bare, match[2] ?? match[3] ?? match[4]);
}

/** Guesses what unnamed fields mean from the form of their values. */
function bareTimes(bare: { name: string; values: string[] }[], isIngress: boolean): Partial<KnownFormat> {
  const all = (pattern: RegExp): typeof bare =>
    bare.filter(
      ({ values }) => values.length > 0 && values.filter((value) => pattern.test(value)).length >= 0.9 * values.length,
    );
  // The request's total time is the largest field and is never missing. The next largest is the upstream's response
  // time.
  const [total, own] = all(SECONDS)
    .map((field, at) => ({
      ...field,
      at,
      sum: sum(
        field.values.flatMap((value) => value.split(/, | : /)),
        Number,
      ),
    }))
    .sort((a, b) => b.values.length - a.values.length || b.sum - a.sum || a.at - b.at)
    .map(({ name }) => name);
  if (total) {
    const upstream = own ? ` and \`${own}\` as \`$upstream_response_time\`` : '';
    const stamp = all(/^\d{10}\.\d{3}$/)[0]?.name;
    return {
      name: 'an nginx log',
      ...(stamp && { stamp }),
      total: timing(total, 's'),
      own: timing(own, 's'),
      server: all(UPSTREAM_ADDRESS)[0]?.name,
      service: isIngress ? bare[bare.findIndex(({ name }) => name === total) + 1]?.name : undefined,
      assumed: `of the fields after the size, \`${total}\` is read as \`$request_time\`${upstream}; ${USE_FORMAT}`,
    };
  }
  const whole = all(/^\d+$/);
  if (whole.length !== 1) return {};
  return {
    name: 'an Apache log',
    marks: 'start',
    total: timing(whole[0].name, 'us'),
    ...APACHE_D,
  };
}

export const combined: LineFormat = (head) => {
  const matches = parsedLines(head, byPattern(LINE));
  const places = new Map<string | number, number>();
  for (const cells of matches) {
    eachField(cells[COMMON.length], (name) => places.has(name) || places.set(name, COMMON.length + places.size));
    checkColumnCount(places.size);
  }
  const columns = [...COMMON, ...[...places.keys()].map((name) => (typeof name === 'number' ? `field ${name}` : name))];

  function parse(line: string): string[] | undefined {
    const match = LINE.exec(line);
    if (!match) return undefined;
    const cells = [match[1], match[2], match[3], match[4]];
    eachField(match[5], (name, value) => (cells[places.get(name) ?? columns.length] = value));
    return cells;
  }

  const rows = parsedLines(head, parse).map((cells) => ({ cells, line: 0 }));
  const named = columnsOf(columns, rows);
  const times = nginxTimes(named);
  const bare = [...places].flatMap(([name, place]) =>
    typeof name === 'number' ? [{ name: columns[place], values: valuesIn(rows, place) }] : [],
  );
  const guessed = times.total
    ? {}
    : bareTimes(
        bare,
        head.some((line) => INGRESS.test(line)),
      );
  const known: KnownFormat = {
    name: (times.total ?? times.own) ? 'an nginx log' : 'an nginx or Apache log',
    stamp: named.find('msec') ?? 'time_local',
    marks: 'end',
    status: 'status',
    ...times,
    path: 'request',
    ...(times.own && guessed.marks ? {} : guessed),
    ...(times.own && { own: times.own }),
    ...(times.server && { server: times.server }),
    ...(times.service && { service: times.service }),
  };
  return textLog(head, columns, withUpstreams(known), () => parse);
};
