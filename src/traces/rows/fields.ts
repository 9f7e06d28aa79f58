// Reads a task's CPU time, IO time, payload or key from a row.
import { scramble } from '../../engine/kernel/random';
import { quoted } from '../../engine/options';
import { parseQuantity } from '../../engine/quantities/units';
import {
  type FieldMapping,
  SIZE_UNITS,
  TIME_UNITS,
  type TimeUnit,
  TRACE_LIMITS,
  type TraceReading,
} from '../../engine/trace-options';
import { TraceError } from '../error';
import type { SampledTable } from '../table';
import { kindOfColumn, valuesIn } from '../values/cells';
import { nsBetween } from '../values/instant';
import { isListCell } from '../values/json';
import type { Notation } from '../values/notation';
import { TimeColumn } from './clock';
import type { TraceField } from './collector';
import { MappedColumn, CellFault } from './column';

const TIME = {
  dimension: 'time',
  units: TIME_UNITS,
  largest: TRACE_LIMITS.spanNs,
  tooLarge: 'is over 100 days',
} as const;
const SIZE = { dimension: 'size', units: SIZE_UNITS, largest: 1e15, tooLarge: 'is over 1,000 TB' } as const;
const FIELDS = [
  { key: 'cpu', field: 'cpuNs', ...TIME },
  { key: 'io', field: 'ioNs', ...TIME },
  { key: 'payload', field: 'payloadBytes', ...SIZE },
  { key: 'firstToken', field: 'firstTokenNs', ...TIME },
] as const;

export interface FieldReader {
  field: TraceField;
  columns: MappedColumn[];
  /** A whole number, such as nanoseconds or bytes. */
  read(cells: string[], line: number): number | CellFault;
}

type Kind = (typeof FIELDS)[number];

/** A reader for each field that is mapped, `cpu` first. */
export function fieldReaders(table: SampledTable, notation: Notation, reading: TraceReading): FieldReader[] {
  const readers = FIELDS.flatMap((kind) => {
    const mapping: FieldMapping<string> | undefined = reading[kind.key];
    if (!mapping) return [];
    return [(mapping.from === undefined ? sumReader : intervalReader)(table, notation, kind, mapping)];
  });
  if (reading.keyColumn === undefined) return readers;
  const column = new MappedColumn(table, notation, reading.keyColumn, ['file']);
  return [...readers, { field: 'keys', columns: [column], read: (cells, line) => keyIn(column, cells, line) }];
}

/** A request's latency, from its first token, its output, and its mean time between tokens. */
export function latencyReader(
  table: SampledTable,
  notation: Notation,
  tokenGap: FieldMapping<string>,
  others: FieldReader[],
): FieldReader {
  const gaps = sumReader(table, notation, FIELDS[0], tokenGap);
  const [firsts, outputs] = ['firstTokenNs', 'outputTokens'].flatMap((own) =>
    others.filter(({ field }) => field === own),
  );
  function read(cells: string[], line: number): number | CellFault {
    const [firstNs, output] = [firsts.read(cells, line), outputs.read(cells, line)];
    if (output instanceof CellFault) return output;
    if (firstNs instanceof CellFault || output === 1) return firstNs;
    const gapNs = gaps.read(cells, line);
    if (gapNs instanceof CellFault) return gapNs;
    const ns = firstNs + gapNs * (output - 1);
    return ns <= TIME.largest ? ns : gaps.columns[0].fault(`adds up to a latency that ${TIME.tooLarge}`);
  }
  return { ...gaps, read };
}

/** A row without a single key value is refused. If all such rows got the same key, they would all hit the cache. */
function keyIn(column: MappedColumn, cells: string[], line: number): number | CellFault {
  const text = column.text(cells);
  if (text === '{…}' || isListCell(text)) {
    const holds = `${quoted(column.name)} holds ${text === '{…}' ? 'a mapping' : 'a list'} on line ${line}`;
    throw new TraceError(column.key, `${holds}, and a key is one value; choose a column of numbers or text as the key`);
  }
  return text === '' ? column.fault('is empty') : hashOf(text);
}

function sumReader(table: SampledTable, notation: Notation, kind: Kind, mapping: FieldMapping<string>): FieldReader {
  const { key, field, dimension, units, largest, tooLarge } = kind;
  const terms: { column: MappedColumn; factor?: number }[] = Object.entries(mapping.perUnit ?? {}).map(
    ([name, factor]) => ({
      column: new MappedColumn(table, notation, name, [key, 'perUnit', name]),
      factor,
    }),
  );
  if (mapping.column === undefined && terms.length === 0)
    throw new TraceError([key], `which column has the durations? Give it as \`${key}: { column: … }\``);
  if (mapping.column !== undefined) {
    const column = new MappedColumn(table, notation, mapping.column, [key, 'column']);
    const unit = mapping.unit ?? (table.format === 'swf' && dimension === 'time' ? 's' : '');
    const one = parseQuantity(dimension, `1${unit}`);
    if ('problem' in one && kindOfColumn(valuesIn(table.sample, column.index)) === 'number') {
      const fix = `give one of ${units.join(', ')}, as in \`${key}: { unit: ${units[2]} }\``;
      throw new TraceError([key, 'unit'], `the numbers in ${quoted(column.name)} need a unit; ${fix}`);
    }
    terms.push({ column, factor: 'value' in one ? one.value : undefined });
  }

  function read(cells: string[], line: number): number | CellFault {
    let sum = 0;
    for (const { column, factor } of terms) {
      const amount = column.quantity(cells, line, dimension, factor);
      if (amount instanceof CellFault) return amount;
      sum += amount;
      if (!(sum <= largest)) return column.fault(tooLarge);
    }
    return Math.round(sum);
  }
  return { field, columns: terms.map(({ column }) => column), read };
}

function intervalReader(
  table: SampledTable,
  notation: Notation,
  kind: Kind,
  mapping: FieldMapping<string>,
): FieldReader {
  const [from, to] = (['from', 'to'] as const).map(
    (end) =>
      new TimeColumn(table, notation, { column: mapping[end] ?? '', unit: mapping.unit as TimeUnit }, [kind.key, end]),
  );
  function read(cells: string[], line: number): number | CellFault {
    const [start, end] = [from.read(cells, line), to.read(cells, line)];
    if (start instanceof CellFault) return start;
    if (end instanceof CellFault) return end;
    const ns = nsBetween(start, end);
    if (ns < 0) return to.column.fault(`is before ${quoted(from.column.name)}`);
    return ns <= kind.largest ? ns : to.column.fault(`${kind.tooLarge} later`);
  }
  return { field: kind.field, columns: [from.column, to.column], read };
}

/** 52 bits, so that two of a million keys are equal by chance only once in thousands of files. */
function hashOf(text: string): number {
  let [low, high] = [1, 2];
  for (let at = 0; at < text.length; at++) {
    low = scramble(low + text.charCodeAt(at));
    high = scramble(high ^ low);
  }
  return (high >>> 12) * 0x100000000 + (low >>> 0);
}
