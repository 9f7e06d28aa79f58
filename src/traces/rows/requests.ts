// Reads what a known log says of a request: its times.
import { sum } from 'd3-array';
import { TRACE_LIMITS } from '../../engine/trace-options';
import type { KnownFormat, FileTable, TableTimes } from '../table';
import { UNIT_NS } from '../values/instant';
import type { Notation } from '../values/notation';
import { MappedColumn, CellFault } from './column';
import type { RowStatus } from './row-status';
import type { FieldReader } from './fields';

const LIST = /, | : |(?<=\.\d{3}),/;

interface Timer {
  column: MappedColumn;
  unitNs: number;
  /** What rounding took off, on average. */
  lostNs: number;
}

export class RequestTimes implements FieldReader {
  readonly field = 'cpuNs';
  readonly columns: MappedColumn[];
  /** Of the row that was read last: its whole time, and the part of that before the server's own. */
  totalNs = 0;
  beforeNs = 0;
  queuedNs = 0;

  private readonly stamp: MappedColumn;
  private readonly total?: Timer;
  private readonly own?: Timer;
  private readonly before: Timer[];
  private readonly status?: MappedColumn;

  constructor(
    table: FileTable,
    notation: Notation,
    private readonly known: KnownFormat,
    private readonly rowStatus: RowStatus,
  ) {
    const columnOf = (name: string): MappedColumn => new MappedColumn(table, notation, name, ['file']);
    const timerOf = ({ column, unit }: TableTimes): Timer => ({
      column: columnOf(column),
      unitNs: UNIT_NS[unit],
      lostNs: known.roundsDown ? UNIT_NS[unit] / 2 : 0,
    });
    this.stamp = columnOf(known.stamp);
    this.total = known.total && timerOf(known.total);
    this.own = known.own && timerOf(known.own);
    this.before = Array.isArray(known.before) ? known.before.map(timerOf) : [];
    this.status = known.status === undefined ? undefined : columnOf(known.status);
    const timers = [this.total, this.own, ...this.before].map((timer) => timer?.column);
    this.columns = [this.stamp, this.status, ...timers].filter((column) => column !== undefined);
  }

  get hasTimes(): boolean {
    return (this.total ?? this.own) !== undefined;
  }

  /** A JSON log has the program's other messages between its requests. */
  isRequest(cells: string[]): boolean {
    const { total, own, status } = this;
    if (this.stamp.text(cells) === '') return false;
    return !this.hasTimes || !!(total?.column.text(cells) || own?.column.text(cells) || status?.text(cells));
  }

  /** The server's own time where the row has it, and otherwise the whole. */
  read(cells: string[], line: number): number | CellFault {
    const own = this.own && nsOf(this.own, cells, line, this.rowStatus.isRetried);
    const total = this.total && nsOf(this.total, cells, line);
    const taken = (typeof own === 'number' ? own : (total ?? own)) as number | CellFault;
    if (taken instanceof CellFault) return taken;
    this.totalNs = typeof total === 'number' ? total : taken;
    this.beforeNs = this.known.before === 'rest' ? Math.max(0, this.totalNs - taken) : 0;
    this.queuedNs = 0;
    for (const timer of typeof own === 'number' ? this.before : []) {
      const ns = nsOf(timer, cells, line);
      if (typeof ns === 'number') this.beforeNs += ns;
      if (typeof ns === 'number' && timer.column.name === this.known.queue) this.queuedNs = ns;
    }
    return taken;
  }
}

/** A list is summed, unless all but its last part was spent on other servers. */
function nsOf({ column, unitNs, lostNs }: Timer, cells: string[], line: number, isRetried = false): number | CellFault {
  const text = column.text(cells);
  if (text === '' || text === '-' || text === '-1') return column.fault('is missing');
  const parts =
    text.length > 5 && LIST.test(text)
      ? text
          .split(LIST)
          .map(Number)
          .filter((part) => part >= 0)
          .slice(isRetried ? -1 : 0)
      : [];
  const ns = parts.length > 0 ? sum(parts) * unitNs : column.quantity(cells, line, 'time', unitNs);
  if (ns instanceof CellFault) return ns;
  return ns <= TRACE_LIMITS.spanNs ? Math.round(ns + lostNs) : column.fault('is over 100 days');
}
