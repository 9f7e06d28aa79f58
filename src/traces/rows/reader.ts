// The columns of one file that a reading uses.
import type { TraceReading } from '../../engine/trace-options';
import { TraceError, type TraceNote } from '../error';
import type { KnownFormat, SampledTable, Watcher } from '../table';
import type { Notation } from '../values/notation';
import { TimeColumn } from './clock';
import { MappedColumn } from './column';
import { RowStatus, type Learnt } from './row-status';
import { type FieldReader, fieldReaders, latencyReader } from './fields';
import { type Requirement, requirementsOf } from './filter';
import { mappingOf } from './mapping';
import type { GuessedUnit } from './plausible';
import { RequestTimes } from './requests';
import { tokenColumnsOf, tokenReaders } from './tokens';

export class RowReader {
  readonly clock: TimeColumn;
  /** `cpu` first, where it is read. */
  readonly fields: FieldReader[];
  readonly blocks?: { column: MappedColumn; size: number };
  readonly requirements: Requirement[];
  /** These two are for the log of a known program. */
  readonly known?: KnownFormat;
  readonly requests?: RequestTimes;
  readonly rowStatus: RowStatus;
  readonly watcher?: Watcher;
  readonly marksEnd: boolean;
  readonly isBenchmark: boolean;
  readonly notes: TraceNote[];
  readonly guessedUnit?: GuessedUnit;
  /** The time first. */
  readonly wanted: number[];

  constructor(table: SampledTable, notation: Notation, given: TraceReading, learnt: Learnt) {
    const { reading, known, notes, guessedUnit } = mappingOf(table, given);
    [this.known, this.notes, this.guessedUnit] = [known, notes, guessedUnit];
    this.clock = new TimeColumn(table, notation, { ...reading.time, isEpoch: known !== undefined }, ['time', 'column']);
    this.fields = fieldReaders(table, notation, reading);
    const { blocks, remark, ...counts } = tokenColumnsOf(table, reading.tokens);
    this.fields.push(...tokenReaders(table, notation, counts));
    if (reading.tokenGap) this.fields.unshift(latencyReader(table, notation, reading.tokenGap, this.fields));
    this.blocks = blocks && { column: new MappedColumn(table, notation, blocks.column, ['file']), size: blocks.size };
    if (remark) notes.push({ key: ['file'], message: remark });
    this.requirements = requirementsOf(table, notation, reading);
    this.rowStatus = new RowStatus(table, notation, reading, learnt);
    this.requests = known && new RequestTimes(table, notation, known, this.rowStatus);
    if (!reading.cpu && this.requests?.hasTimes) this.fields.unshift(this.requests);
    this.watcher = table.watch?.();
    this.isBenchmark = table.benchmark !== undefined;
    this.marksEnd = reading.time.marks === 'end';
    if (this.fields[0]?.field !== 'cpuNs') {
      if (reading.cores)
        throw new TraceError(
          ['cores'],
          '`cores` takes the waiting out of `cpu`; map `cpu` to a column, or remove `cores`',
        );
      const fix = 'map `cpu` to a column, or remove `marks`';
      if (this.marksEnd)
        throw new TraceError(['time', 'marks'], `with \`marks: end\`, an arrival is the time minus \`cpu\`; ${fix}`);
    }
    const columns = [this.clock, ...this.requirements, this.blocks].flatMap((each) => each?.column ?? []);
    columns.push(...[...this.fields, this.requests, this.rowStatus].flatMap((each) => each?.columns ?? []));
    this.wanted = [...new Set(columns.map(({ index }) => index))];
  }
}
