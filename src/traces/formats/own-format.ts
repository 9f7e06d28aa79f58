// A log in the user's own format, from the nginx `log_format` or Apache `LogFormat` line that wrote it.
import { quoted } from '../../engine/options';
import type { TimeUnit } from '../../engine/trace-options';
import { TraceError } from '../error';
import { type KnownFormat, type LineTable, timing } from '../table';
import { UPSTREAM_NAMES, withUpstreams } from './nginx';
import { type LineParser, textLog } from './text-log';

/** A field of the format, and the literal text that follows it. */
interface Field {
  name: string;
  after: string;
}

const NGINX_FIELD = /\$(?:\{(\w+)\}|(\w+))/g;
const APACHE_FIELD = /%(?:[<>]|!?\d{3}(?:,\d{3})*)*((?:\{[^{}]*\})?(?:\^t[io]|[a-z]))/gi;
/** Apache writes a fraction of a second, and a zone, as fields of their own. */
const SPLIT_STAMP = /(%\{[^{}]*)\}t\.%\{(?:end:|begin:)?[mu]sec_frac\}t(?:( ?)%\{%z\}t)?/g;
/** What syslog, a container runtime or Compose may have put before the line. */
const PREFIX = /^(?:.{0,200}?[\w\]]: |\S+ std(?:out|err) [FP] |\S+ +\| |<\d+>1(?: \S+){6} |\d{4}-\S+Z )/;
const APACHE_DURATIONS: [string, TimeUnit][] = [
  ['%D', 'us'],
  ['%{us}T', 'us'],
  ['%{ms}T', 'ms'],
  ['%{s}T', 's'],
  ['%T', 's'],
];

export const APACHE_D = {
  isUnitASetting: true,
  assumed:
    "the duration is read as Apache's `%D`, in microseconds; Undertow and Tomcat before 10 count milliseconds, for which give `cpu: { unit: ms }`",
};

/** The format itself, from a whole directive or from its quoted strings. */
function templateOf(line: string): string {
  const text = line.trim();
  const isDirective =
    /^(?:log_format|LogFormat|CustomLog)\s/i.test(text) || /^'[^]*';?$/.test(text) || /^".*\\".*"$/.test(text);
  const strings = [...text.matchAll(/'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\[^])*)"/g)].map((match) => match[1] ?? match[2]);
  return (isDirective ? strings.join('') : text)
    .replace(/\\\r?\n/g, '')
    .replace(/\\([t"'\\])/g, (_, character: string) => (character === 't' ? '\t' : character));
}

function fieldsOf(template: string, isNginx: boolean): { start: string; fields: Field[] } {
  const text = isNginx
    ? template
    : template
        .replaceAll('%%', '\0')
        .replace(SPLIT_STAMP, (_, stamp: string, gap?: string) => `${stamp}.%f${gap === undefined ? '' : `${gap}%z`}}t`)
        .replace(/%t/g, '[%t]');
  const matches = [...text.matchAll(isNginx ? NGINX_FIELD : APACHE_FIELD)];
  const literal = (from: number, to?: number): string => text.slice(from, to).replaceAll('\0', '%');
  const fields: Field[] = [];
  matches.forEach((match, at) => {
    const after = literal(match.index + match[0].length, matches[at + 1]?.index);
    const last = fields.at(-1);
    // Two fields with nothing between them cannot be separated, so they are read as one.
    if (last?.after === '') last.after = after;
    else fields.push({ name: isNginx ? (match[1] ?? match[2]) : `%${match[1]}`, after });
  });
  return { start: literal(0, matches[0]?.index), fields };
}

/** How many spaces a field's value holds. */
function spacesIn(name: string): number {
  if (name === 'time_local') return 1;
  if (name === 'request' || name === '%r') return 2;
  return /\}t$/.test(name) ? name.split(' ').length - 1 : 0;
}

/** Where a field's value ends, or -1. */
function endOf(line: string, from: number, { after }: Field, spaces: number): number {
  if (after === '') return line.length;
  let end = line.indexOf(after, from);
  if (after[0] === '"') {
    while (line[end - 1] === '\\' && line[end - 2] !== '\\') end = line.indexOf(after, end + 1);
  } else if (after === ' ') {
    for (let passed = 0; passed < spaces && end >= 0; passed++) end = line.indexOf(after, end + 1);
    // nginx joins the values of several upstreams with ", " and " : ".
    while (end > 0 && (line[end - 1] === ',' || line.startsWith(' : ', end))) {
      end = line.indexOf(after, end + (line[end - 1] === ',' ? 1 : 3));
    }
  }
  return end;
}

function parserFor(start: string, fields: Field[], stamp: number): LineParser {
  const spaces = fields.map(({ name }) => spacesIn(name));
  const from = (line: string, first: number): string[] | undefined => {
    if (!line.startsWith(start, first)) return undefined;
    const cells: string[] = [];
    for (let index = 0, at = first + start.length; index < fields.length; index++) {
      const end = endOf(line, at, fields[index], spaces[index]);
      if (end < 0) return undefined;
      cells.push(line.slice(at, end));
      at = end + fields[index].after.length;
    }
    return /^\w.*\d/.test(cells[stamp]) ? cells : undefined;
  };
  return (line) => {
    const prefix = PREFIX.exec(line)?.[0];
    return (prefix && !prefix.includes('"') ? from(line, prefix.length) : undefined) ?? from(line, 0);
  };
}

function knownFrom(names: string[], isNginx: boolean): KnownFormat {
  const find = (...wanted: string[]): string | undefined => wanted.find((name) => names.includes(name));
  const stamp = isNginx
    ? find('msec', 'time_iso8601', 'time_local')
    : (names.find((name) => /(?:[mu]sec|%f.*)\}t$/.test(name)) ?? names.find((name) => /^%t$|\}t$/.test(name)));
  if (!stamp) {
    const fix = `it needs ${isNginx ? '`$msec`, `$time_iso8601` or `$time_local`' : '`%t`'}`;
    throw new TraceError(['format'], `the format has no time; ${fix}`);
  }
  if (isNginx) {
    return withUpstreams({
      name: 'an nginx log',
      stamp,
      marks: 'end',
      total: timing(find('request_time'), 's'),
      own: timing(find('upstream_response_time'), 's'),
      before: 'rest',
      server: find('upstream_addr'),
      service: find(...UPSTREAM_NAMES),
      path: find('request', 'request_uri', 'uri'),
      status: find('status'),
    });
  }
  const duration = APACHE_DURATIONS.find(([name]) => names.includes(name));
  return {
    name: 'an Apache log',
    stamp,
    marks: stamp.includes('end:') ? 'end' : 'start',
    total: duration && timing(...duration),
    server: find('%{BALANCER_WORKER_NAME}e'),
    path: find('%r', '%U'),
    status: find('%s'),
    ...(duration?.[0] === '%D' && APACHE_D),
  };
}

export function ownFormat(head: string[], line: string): LineTable {
  const template = templateOf(line);
  const isNginx = /\$\{?\w/.test(template);
  const { start, fields } = fieldsOf(template, isNginx);
  if (fields.length === 0) {
    const fix =
      "give nginx's `log_format` line, with its `$variables`, Apache's `LogFormat` line, or a pattern with named groups such as `(?<time>\\S+)`";
    throw new TraceError(['format'], `the format has no fields; ${fix}`);
  }
  const names = fields.map(({ name }) => name);
  const known = knownFrom(names, isNginx);
  const columns = names.map((name, at) => (names.indexOf(name) === at ? name : `${name} ${at + 1}`));
  const table = textLog(head, columns, known, () => parserFor(start, fields, names.indexOf(known.stamp)));
  if (table) return table;
  const first = head.find((each) => each.trim() !== '');
  throw new TraceError(
    ['format'],
    `no line is in this format; the first is ${quoted(first)}; copy the line that wrote this log`,
  );
}
