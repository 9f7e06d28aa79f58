// Reads the time of a row, and refuses a column that cannot mean what the mapping says.
import { quoted } from '../../engine/options';
import type { TimeUnit } from '../../engine/trace-options';
import { kindOfCell, kindOfColumn, valuesIn } from '../values/cells';
import { epochUnitIn, guessTimeUnit, hasFractions } from './guess';
import { type Timestamp, instantOf, UNIT_NS } from '../values/instant';
import { MappedColumn, CellFault } from './column';
import { TraceError, type TraceNote } from '../error';
import type { Notation } from '../values/notation';
import type { SampledTable } from '../table';

/** The six digits that a spreadsheet keeps of a long number. */
const ROUNDED = /^\d(?:[.,]\d{1,5})?e\+?(?:0?[89]|1\d)$/i;
/** Programs that drop trailing zeros write an exact time that way too, but rarely. */
const ROUNDED_SHARE = 0.05;
/** What is left of a date in a cell that is formatted as a time, or is too narrow. */
const DATELESS = /^(?:\d\d?(?::\d\d){1,2}(?:[.,]\d+)?(?:\s?[ap]m)?|#{3,})$/i;
/** About 30,000 years. */
const LATEST_SECONDS = 1e12;
const EXPORT_AGAIN = 'export the original again, with that column as text';

export class TimeColumn {
  readonly column: MappedColumn;
  readonly warnings: TraceNote[] = [];

  /** 0 for a column of dates. */
  private readonly unitNs: number = 0;
  private times = 0;
  private rounded = 0;
  private firstRounded = '';

  /** `key` is where the mapping names the column. With `isEpoch`, the size of a number tells its unit. */
  constructor(
    table: SampledTable,
    notation: Notation,
    time: { column: string; unit?: TimeUnit; isEpoch?: boolean },
    key: string[],
  ) {
    const name = time.column;
    this.column = new MappedColumn(table, notation, name, key);
    const values = valuesIn(table.sample, this.column.index);
    const unit = time.unit ?? (time.isEpoch ? epochUnitIn(values) : undefined);
    const kind = kindOfColumn(values, 0);
    const exampleOf = (isWanted: (text: string) => boolean): string | undefined => {
      const row = table.sample.find(({ cells }) => isWanted(this.column.text(cells)));
      return row && `line ${row.line} has ${quoted(this.column.text(row.cells))} in ${quoted(this.column.name)}`;
    };

    const dateless = kind === 'text' && exampleOf((text) => DATELESS.test(text));
    if (dateless) {
      const cause = 'a time without its date, as a spreadsheet may leave it';
      throw new TraceError(this.column.key, `${dateless}, ${cause}; ${EXPORT_AGAIN}`);
    }
    if (kind === 'number') {
      const example = exampleOf((text) => kindOfCell(text) === 'number') as string;
      if (!unit) {
        const fix = `add one, such as \`unit: ${guessTimeUnit({ name, kind, values })}\``;
        throw new TraceError([key[0], 'unit'], `${example}, a number that needs a unit; ${fix}`);
      }
      this.checkUnit(unit, values, example);
    }
    if (kind !== 'date' && unit) this.unitNs = UNIT_NS[unit];
  }

  read(cells: string[], line: number): Timestamp | CellFault {
    const { column, unitNs } = this;
    if (unitNs === 0) return column.date(cells, line);
    const number = column.amount(cells, line);
    if (number instanceof CellFault) return number;
    const instant = instantOf(number, unitNs);
    if (!(instant.seconds < LATEST_SECONDS)) return column.fault('is too large for a time');
    this.times++;
    if (number.ones % 1000 === 0 && instant.seconds > 1e8 && ROUNDED.test(column.text(cells))) {
      if (this.rounded++ === 0) this.firstRounded = `line ${line} has ${quoted(column.text(cells))}`;
    }
    return instant;
  }

  /** Throws if the times that were read have lost their last digits. */
  checkDigits(): void {
    if (this.rounded <= this.times * ROUNDED_SHARE) return;
    const cause = 'a time that a spreadsheet has rounded, so the gaps between arrivals are lost';
    throw new TraceError(
      this.column.key,
      `${this.firstRounded} in ${quoted(this.column.name)}, ${cause}; ${EXPORT_AGAIN}`,
    );
  }

  private checkUnit(unit: TimeUnit, values: string[], example: string): void {
    const likely = epochUnitIn(values);
    if (!likely || likely === unit) return;
    const note = {
      key: [this.column.key[0], 'unit'],
      message: `${example}, which looks like an epoch time in ${likely}, not ${unit}; write \`unit: ${likely}\``,
    };
    // A finer clock that counts from boot, or from the start of the log, can look like an epoch time by chance. So that
    // case only warns.
    if (UNIT_NS[unit] < UNIT_NS[likely] && !hasFractions(values)) this.warnings.push(note);
    else throw new TraceError(note.key, note.message);
  }
}
