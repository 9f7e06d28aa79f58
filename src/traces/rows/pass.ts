// One pass over the rows of the files that make a trace.
import { formatQuantity } from '../../engine/quantities/units';
import { outcomeOf, TRACE_LIMITS, type TraceReading } from '../../engine/trace-options';
import { formatCount, fileError, TraceError, type TraceNote } from '../error';
import type { SkippedRows } from '../preview';
import { NOT_A_REQUEST, type RowSink } from '../table';
import { type Timestamp, nsBetween, UNIT_NS } from '../values/instant';
import { NumberList, type Rows, sortedTrace } from './collector';
import { CellFault } from './column';
import type { Learnt } from './row-status';
import { checkPlausible } from './plausible';
import { PrefixTree } from './prefix-tree';
import type { RowReader } from './reader';
import { type LoggedServer, Servers } from './servers';
import { Stamps } from './stamps';
import { SkipTally } from './tally';
import { blockIdsIn } from './tokens';

export interface TraceResult {
  /** With `outcomes` where they were asked for. */
  trace: Rows;
  /** The rows kept plus the rows skipped. */
  rowsRead: number;
  skipped: SkippedRows[];
  /** Where the trace's time 0 lies, in the time since the file's first arrival that `window` uses. */
  startNs: number;
  /** The same on the file's own clock, in seconds: since 1970, if it has dates. */
  beganAtSeconds: number;
  /** Readings that are allowed, but likely not what was meant. */
  warnings: TraceNote[];
  /** The stamps are whole seconds, and a run is to spread the arrivals over this time. */
  spreadNs?: 1e9;
  /** Tokens in each of the trace's blocks. */
  blockSize?: number;
  /** By the numbers in `outcomes`. */
  servers: LoggedServer[];
  /** The rows that failed before they reached a server, where they are kept. */
  shed?: SkippedRows;
  /** How many were sent to another server first. */
  retried: number;
  /** For a known log: the mean of the whole requests, of which `cpu` may be a part. */
  meanTotalNs?: number;
}

const SHED = 'failed before it reached a server';

/** The earliest and latest of some arrivals. */
class Extent {
  first?: Timestamp;
  last?: Timestamp;
  firstLine = 0;
  lastLine = 0;

  add(arrival: Timestamp, line: number): void {
    if (!this.first || nsBetween(this.first, arrival) < 0) {
      this.first = arrival;
      this.firstLine = line;
    }
    if (!this.last || nsBetween(this.last, arrival) > 0) {
      this.last = arrival;
      this.lastLine = line;
    }
  }

  get spanNs(): number {
    return this.first && this.last ? nsBetween(this.first, this.last) : 0;
  }
}

export class Pass implements RowSink {
  private readonly readers: RowReader[] = [];
  private reader!: RowReader;
  private readonly tally = new SkipTally();
  private readonly all = new Extent();
  private readonly kept = new Extent();
  private readonly stamps = new Stamps();
  private readonly servers = new Servers();
  private readonly arrivals = new NumberList();
  private lists: NumberList[] = [];
  private readonly outcomes?: NumberList;
  private readonly leads?: NumberList;
  private readonly values = new Float64Array(8);
  /** What the stored arrivals count from. */
  private base?: Timestamp;
  private isOverLimit = false;
  private totalNs = 0;
  private serverless = 0;
  private hasServers = false;
  private outbound = 0;
  private retried = 0;
  private shed?: SkippedRows;
  /** Time in the proxy's queue. Few logs have any, so the list is created at the first row that does. */
  private queued?: NumberList;
  private prefixes?: PrefixTree;
  private users?: { rows: NumberList; numbers: Map<string, number> };

  /** The window counts from `origin`. Without one, the first row is taken to be the earliest. */
  constructor(
    private readonly reading: TraceReading,
    keepsOutcomes: boolean,
    private origin?: Timestamp,
  ) {
    if (keepsOutcomes) [this.outcomes, this.leads] = [new NumberList(), new NumberList()];
  }

  /** Called before each file's rows. `name` is given where there are several. */
  begin(reader: RowReader, name?: string): void {
    const fieldsOf = ({ fields, blocks }: RowReader): string =>
      [...fields.map(({ field }) => field), blocks?.size].join();
    if (this.readers.length === 0) this.lists = reader.fields.map(() => new NumberList());
    else if (fieldsOf(reader) !== fieldsOf(this.reader)) {
      throw fileError(
        `only some of the files have ${this.reading.tokens ? 'these columns' : 'durations'}; give files of one format`,
      );
    }
    if (this.readers.length === 0 && this.outcomes && reader.rowStatus.user)
      this.users = { rows: new NumberList(), numbers: new Map() };
    if (reader.blocks) this.prefixes ??= new PrefixTree();
    this.readers.push((this.reader = reader));
    this.tally.file = name;
  }

  /** Set if this pass has shown that it read the rows wrongly: what the next pass must do differently. */
  get correction(): Learnt | undefined {
    if (this.outbound > 0 && this.arrivals.length + this.tally.count('outside') === 0) return { isGateway: true };
    return this.serverless > 0 && !this.hasServers ? { namesNoServer: true } : undefined;
  }

  /** The file's first arrival, if the window was counted from a later one. */
  get missedOrigin(): Timestamp | undefined {
    const { first } = this.all;
    return this.reading.window && this.origin && first && nsBetween(this.origin, first) < 0 ? first : undefined;
  }

  aside(reason: string, line: number): void {
    this.tally.aside(reason, line);
  }

  malformed(reason: string, line: number, text: string): void {
    this.tally.malformed(reason, line, text);
  }

  row(cells: string[], line: number): void {
    const { values, tally } = this;
    const { clock, fields, requirements, requests, rowStatus, marksEnd } = this.reader;
    if (requests?.isRequest(cells) === false) return tally.aside(NOT_A_REQUEST, line);
    const other = rowStatus.read(cells);
    if (other?.isOutbound) this.outbound++;
    if (other) return tally.aside(other.reason, line);
    // Rows that the filter leaves out are read too: they may settle the notation, or be the file's first arrival.
    const arrival = clock.read(cells, line);
    let fault = arrival instanceof CellFault ? arrival : undefined;
    for (let index = 0; index < fields.length; index++) {
      const value = fields[index].read(cells, line);
      if (value instanceof CellFault && (value.isAside || !rowStatus.isUnserved))
        fault = value.isAside ? value : (fault ?? value);
      values[index] = value instanceof CellFault ? (rowStatus.isUnserved ? 0 : NaN) : value;
    }
    const connection = rowStatus.connectionOf(values[0]);
    if (connection) return tally.aside(connection.reason, line);
    const takenNs = marksEnd ? this.takenNs(cells, line) : 0;
    if (!(arrival instanceof CellFault) && !Number.isNaN(takenNs)) {
      this.stamps.add(arrival.seconds, arrival.ns);
      arrival.ns -= takenNs;
      this.all.add(arrival, line);
      this.origin ??= arrival;
    }
    for (const requirement of requirements) {
      const verdict = requirement.test(cells, line);
      if (verdict === false) return tally.filtered(requirement, cells, line);
      if (verdict !== true) fault ??= verdict;
    }
    if (rowStatus.server === '' && rowStatus.isUnserved) this.serverless++;
    else this.hasServers = true;
    if (rowStatus.answeredByProxy) tally.aside(rowStatus.answeredByProxy.reason, line);
    else if (rowStatus.isUnserved && !this.outcomes) tally.aside(SHED, line);
    else if (fault?.isAside) tally.aside(fault.reason, line);
    else if (fault) tally.faulty(fault, cells, line);
    else if (this.isInWindow(arrival as Timestamp)) this.keep(arrival as Timestamp, cells, line);
    else tally.outside(line);
  }

  /** Throws if the rows do not make a trace. */
  finish(): TraceResult {
    const { all, kept, tally, arrivals, readers, outcomes, leads } = this;
    const rows = arrivals.length;
    tally.check(rows);
    if (this.isOverLimit) throw tooManyRows();
    const served = rows - (this.shed?.count ?? 0);
    if (served + tally.count('outside') === 0) {
      const [{ reason, count }] = [...tally.skipped(), ...(this.shed ? [this.shed] : [])].sort(
        (a, b) => b.count - a.count,
      );
      throw fileError(`the file has no requests; ${formatCount(count)} of its rows are left out: ${reason}`);
    }
    if (!all.first || !kept.first || served === 0) {
      const cause = `the file's arrivals span ${inWords(all.spanNs)}`;
      throw new TraceError(['window'], `no row lies in the window; ${cause}; move or widen the window`);
    }
    if (kept.spanNs > TRACE_LIMITS.spanNs) {
      throw new TraceError(
        ['window'],
        `the arrivals span ${inWords(kept.spanNs)}, from line ${kept.firstLine} to line ${kept.lastLine}, which is over the limit of 100d; check those lines and the unit, or add a \`window\``,
      );
    }
    const { guessedUnit } = this.reader;
    if (guessedUnit) checkPlausible(this.lists[0].values, guessedUnit);
    const isSpread = this.stamps.areCoarse && this.reading.time?.spread !== false;
    const lists = this.reader.fields.map(({ field }, index): [keyof Rows, NumberList] => [field, this.lists[index]]);
    if (outcomes && leads) lists.push(['outcomes', outcomes], ['leadsNs', leads]);
    if (this.queued) lists.push(['queuedNs', this.queued]);
    if (this.users) lists.push(['users', this.users.rows]);
    const { prefixes } = this;
    if (prefixes) lists.push(['lastBlocks', prefixes.lasts]);
    return {
      trace: { ...sortedTrace(arrivals, lists), ...(prefixes && { blockParents: prefixes.parents.values }) },
      ...(prefixes && { blockSize: this.reader.blocks?.size }),
      rowsRead: rows + tally.count('aside', 'malformed', 'faulty', 'filtered', 'outside'),
      skipped: tally.skipped(),
      startNs: nsBetween(all.first, kept.first),
      beganAtSeconds: kept.first.seconds + kept.first.ns / 1e9,
      warnings: this.warnings(isSpread),
      ...(isSpread && { spreadNs: 1e9 }),
      servers: this.servers.all,
      shed: this.shed,
      retried: this.retried,
      ...(readers.every(({ requests }) => requests?.hasTimes) && { meanTotalNs: this.totalNs / served }),
    };
  }

  private warnings(isSpread: boolean): TraceNote[] {
    const notes = this.readers.flatMap(({ clock, notes, watcher }) => {
      const remark = watcher?.remark();
      return [...notes, ...clock.warnings, ...(remark ? [{ key: ['file'], message: remark }] : [])];
    });
    for (const { reason, column, isExclusion } of this.reader.requirements)
      if (isExclusion && !this.tally.has(reason))
        notes.push({
          key: column.key,
          message: `no row has the values that the filter leaves out of \`${column.key[1]}\``,
        });
    if (isSpread) {
      const message =
        "the stamps are whole seconds, so each second's rows are spread over it at random, by seed; `time: { spread: false }` keeps them";
      notes.push({ key: ['file'], message });
    } else if (this.all.spanNs === 0 && this.arrivals.length > 1 && !this.reader.isBenchmark) {
      const message =
        'every row arrives at the same instant; check that the column has the times with all their digits';
      notes.push({ key: this.reader.clock.column.key, message });
    }
    return [...new Map(notes.map((note) => [note.message, note])).values()];
  }

  /** From the row's arrival to its end, or NaN. Its fields have been read. */
  private takenNs(cells: string[], line: number): number {
    const { requests, fields } = this.reader;
    if (!requests?.hasTimes || Number.isNaN(this.values[0])) return this.values[0];
    return (fields[0] === requests && !this.reader.rowStatus.isUnserved) ||
      typeof requests.read(cells, line) === 'number'
      ? requests.totalNs
      : this.values[0];
  }

  private isInWindow(arrival: Timestamp): boolean {
    const { window } = this.reading;
    if (!window) return true;
    const origin = this.origin as Timestamp;
    return nsBetween(origin, arrival, window.from) >= 0 && nsBetween(origin, arrival, window.to ?? Infinity) < 0;
  }

  private keep(arrival: Timestamp, cells: string[], line: number): void {
    const { arrivals, lists, values } = this;
    if (arrivals.length === TRACE_LIMITS.rows) {
      // A later row may still move the window.
      if (!this.reading.window) throw tooManyRows();
      this.isOverLimit = true;
      return;
    }
    this.kept.add(arrival, line);
    this.reader.watcher?.see(cells);
    this.prefixes?.addRow(blockIdsIn(this.reader.blocks?.column.text(cells) ?? ''));
    if (this.outcomes) this.keepOutcome(cells, line);
    arrivals.push(nsBetween((this.base ??= arrival), arrival));
    for (let index = 0; index < lists.length; index++) lists[index].push(values[index]);
  }

  private keepOutcome(cells: string[], line: number): void {
    const { servers, users, tally } = this;
    const { requests, rowStatus, known, fields } = this.reader;
    const server = servers.numberOf(
      rowStatus.server,
      rowStatus.service?.text(cells) ?? '',
      rowStatus.isUnserved,
      known,
    );
    servers.count(server, rowStatus.path?.text(cells) ?? '');
    this.outcomes?.push(outcomeOf(server, rowStatus.hasFailed));
    this.leads?.push(requests?.beforeNs ?? 0);
    if (rowStatus.isUnserved) {
      this.shed ??= { reason: SHED, count: 0, firstLine: line, ...(tally.file && { firstFile: tally.file }) };
      this.shed.count++;
      if (fields[0]?.field === 'cpuNs') this.values[0] = 0;
    } else this.totalNs += requests?.totalNs ?? 0;
    if (requests?.queuedNs) this.queued ??= new NumberList();
    while (this.queued && this.queued.length < this.arrivals.length) this.queued.push(0);
    this.queued?.push(requests?.queuedNs ?? 0);
    if (rowStatus.isRetried) this.retried++;
    if (!users) return;
    // Each file of a distributed test numbers its own users.
    const user = `${this.readers.length} ${rowStatus.user?.text(cells)}`;
    if (!users.numbers.has(user)) users.numbers.set(user, users.numbers.size);
    users.rows.push(users.numbers.get(user) ?? 0);
  }
}

function tooManyRows(): TraceError {
  const fix = 'keep fewer with `window` or `filter`';
  return new TraceError(
    ['window'],
    `the trace has more than the limit of ${formatCount(TRACE_LIMITS.rows)} rows; ${fix}`,
  );
}

function inWords(ns: number): string {
  const unit = (['d', 'h'] as const).find((each) => ns >= 2 * UNIT_NS[each]);
  return unit ? `${Number((ns / UNIT_NS[unit]).toFixed(1))}${unit}` : formatQuantity('time', ns, 4);
}
