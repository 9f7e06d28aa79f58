// The readers' messages name keys of a scenario's `trace`. This rewords them as a command's flags, or as the dialog's
// fields.
import { SERVER_FIELDS, type ServerFact, settingOf } from './fit/server-facts';

/** By key: the flag of `fit` and `import`, and the dialog's field. */
const SPELLINGS: Record<string, [flag: string, field: string] | undefined> = {
  'time.column': ['--time', 'Time'],
  'time.unit': ['--time-unit', 'Time unit'],
  'time.marks': ['--marks', 'Marks'],
  'cpu.column': ['--duration', 'Duration'],
  'cpu.from': ['--time', 'Time'],
  'cpu.to': ['--end', 'Until'],
  'cpu.unit': ['--unit', 'Unit'],
  'server.column': ['--server', 'Server'],
  'service.column': ['--service', 'Service'],
  'status.column': ['--status', 'Status'],
  time: ['--time', 'Time'],
  unit: ['--time-unit', 'Time unit'],
  marks: ['--marks', 'Marks'],
  cpu: ['--duration', 'Duration'],
  server: ['--server', 'Server'],
  service: ['--service', 'Service'],
  status: ['--status', 'Status'],
  dateOrder: ['--date-order', 'Dates'],
  decimal: ['--decimal', 'Decimal mark'],
  header: ['--no-header', 'No header'],
  filter: ['--filter', 'Rows'],
  window: ['--from and --to', 'From and To'],
  keepNames: ['--keep-names', 'Keep the names of hosts'],
  format: ['--format', 'Format'],
  threads: ['--threads', 'Threads'],
  sampled: ['--sampled', 'Share recorded'],
  hostCores: ['--host-cores', 'Cores of a shared host'],
  match: ['--match', 'Service of a series'],
};

/**
 * Matches `decimal: comma` or `cpu: { column: took, unit: ms }`. A bare key counts only after a word such as "add a",
 * since it could be a column's name.
 */
const KEYS =
  /(?:(?<=\b(?:as|with|remove|add a|map|or|spans, and) |^)|(?=`\w+: ))`(\w+)(?:: (?:\{ ([^`{}]*) \}|([^`{}]*)))?`/g;

function reworded(message: string, side: 0 | 1, spell: (name: string, value?: string) => string): string {
  return message.replace(KEYS, (whole, key: string, inner?: string, value?: string) => {
    const entries = inner?.split(/, (?=\w+: )/).map((entry) => entry.split(/: (.*)/)) ?? [['', value]];
    const names = entries.map(([part]) => SPELLINGS[part ? `${key}.${part}` : key]?.[side]);
    if (names.includes(undefined)) return whole;
    return entries.map(([, text], at) => spell(names[at] ?? '', text)).join(side === 0 ? ' ' : ', ');
  });
}

export function inFlags(message: string): string {
  const quoted = (value: string): string => (/^[\w.…-]+$/.test(value) ? value : `"${value}"`);
  return reworded(message, 0, (flag, value) => (value === undefined ? flag : `${flag} ${quoted(value)}`)).replace(
    /\bas --format/g,
    'with --format',
  );
}

export function inFields(message: string): string {
  const plain = Object.entries(SERVER_FIELDS).reduce(
    (text, [fact, { label }]) => text.replaceAll(settingOf(fact as ServerFact), `“${label}”`),
    message,
  );
  return reworded(plain, 1, (field, value) => `“${field}${value === undefined ? '' : `: ${value}`}”`);
}
