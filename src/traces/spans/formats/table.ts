// Spans as the rows of a table, as a database's export or a research data set has them.
import type { TimeUnit, TraceReading } from '../../../engine/trace-options';
import { TraceError } from '../../error';
import { TimeColumn } from '../../rows/clock';
import { MappedColumn, CellFault } from '../../rows/column';
import { namedUnit } from '../../rows/guess';
import { columnsOf, type SampledTable } from '../../table';
import { nsBetween, UNIT_NS } from '../../values/instant';
import { Notation } from '../../values/notation';
import type { Origin, WrittenSpan } from '../span';

const NAMES = {
  treeId: ['trace_id', 'traceID', 'trace'],
  id: ['span_id', 'id'],
  parent: ['parent_span_id', 'parent_id', 'parent_span', 'parent'],
  start: ['start_time_unix_nano', 'start_time', 'start', 'start_timestamp', 'timestamp', 'time', '@timestamp'],
  end: ['end_time_unix_nano', 'end_time', 'end', 'end_timestamp'],
  service: ['service_name', 'service', 'resource.service.name', 'resource.attributes.service.name'],
  instance: ['service_instance_id', 'pod_name', 'pod', 'instance', 'host_name', 'host'],
  name: ['operation_name', 'span_name', 'operation', 'name'],
  kind: ['span_kind', 'kind'],
  status: ['status_code', 'status', 'error'],
};
type Role = keyof typeof NAMES;

const NO_PARENT = /^(?:root|null|none|nan|-1?|\\N)$/i;
const FAILED = /error|^(?:true|2|5\d\d)$/i;
/** What Kubernetes adds to a workload's name: a hash and five letters, or a number. */
const POD_SUFFIX = /(?:-[\da-z]{6,10})?-[\db-df-hj-np-tv-z]{5}$|-\d+$/;

/** An access log may carry the ids of its spans too. */
export function isSpanTable({ columns, known }: SampledTable): boolean {
  const { find } = columnsOf(columns, []);
  return !known && (['treeId', 'id', 'parent'] as const).every((role) => find(...NAMES[role]));
}

/** Yields the share of the file that has been read. */
export async function* tableSpans(
  table: SampledTable,
  reading: TraceReading,
  onSpan: (span: WrittenSpan) => void,
  onBroken: () => void,
): AsyncGenerator<number> {
  const { find } = columnsOf(table.columns, []);
  const notation = new Notation(table, reading);
  const startingWith = (word: RegExp): string | undefined => table.columns.find((name) => word.test(name));
  const clockOf = (column: string | undefined): TimeColumn | undefined => {
    const unit = reading.time?.unit ?? namedUnit(column ?? '');
    return column === undefined
      ? undefined
      : new TimeColumn(table, notation, { column, unit, isEpoch: true }, ['time']);
  };
  const start = clockOf(find(...NAMES.start) ?? startingWith(/^start/i));
  const end = reading.cpu ? undefined : clockOf(find(...NAMES.end) ?? startingWith(/^end.?(?:time|[mun]?s$)/i));
  const lasting = end ? undefined : (reading.cpu?.column ?? startingWith(/^(?:duration|elapsed)/i));
  if (!start || !(end ?? lasting))
    throw new TraceError(
      ['file'],
      'the table holds spans, and needs the columns `start_time` and `duration` or `end_time`',
    );
  const duration = lasting === undefined ? undefined : new MappedColumn(table, notation, lasting, ['cpu', 'column']);
  const unit: TimeUnit | undefined = reading.cpu?.unit ?? namedUnit(lasting ?? '');
  if (duration && !unit && table.sample.some(({ cells }) => Number(duration.text(cells)) > 0)) {
    const fix = 'give it as `cpu: { unit: us }`, or another';
    throw new TraceError(
      ['cpu', 'unit'],
      `the table holds spans, and nothing tells the unit of \`${duration.name}\`; ${fix}`,
    );
  }
  const places = Object.entries(NAMES).map(([role, names]) => [role, table.columns.indexOf(find(...names) ?? '\n')]);
  const at = Object.fromEntries(places) as Record<Role, number>;
  const wanted = [...Object.values(at), ...[start.column, end?.column, duration].map((column) => column?.index ?? -1)];
  const origins = new Map<string, Origin>();
  let [hasFractions, children] = [false, 0];

  function row(cells: string[], line: number): void {
    const text = (role: Role): string => cells[at[role]]?.trim() ?? '';
    const [from, to] = [start?.read(cells, line), end?.read(cells, line)];
    const ns = duration?.quantity(cells, line, 'time', unit && UNIT_NS[unit]);
    if (!from || from instanceof CellFault || to instanceof CellFault || ns instanceof CellFault) return onBroken();
    hasFractions ||= from.ns !== 0;
    const [instance, parent] = [text('instance'), NO_PARENT.test(text('parent')) ? '' : text('parent')];
    const key = `${text('service')}\n${instance}`;
    const origin = origins.get(key) ?? { service: text('service') || instance.replace(POD_SUFFIX, ''), instance };
    origins.set(key, origin);
    if (parent !== '') children++;
    onSpan({
      treeId: text('treeId'),
      id: text('id'),
      parent,
      kind: text('kind'),
      name: text('name'),
      origin,
      tags: new Map(),
      startUs: from.seconds * 1e6 + from.ns / 1e3,
      durationUs: (to ? nsBetween(from, to) : (ns ?? NaN)) / 1e3,
      hasFailed: FAILED.test(text('status')),
    });
  }
  yield* table.read({ row, malformed: onBroken, aside: () => {} }, [...new Set(wanted.filter((index) => index >= 0))]);
  notation.checkSettled();
  if (!hasFractions && children > 3)
    throw new TraceError(
      ['file'],
      'the spans start at whole seconds, which cannot show what ran within what; export them with milliseconds or finer',
    );
}
