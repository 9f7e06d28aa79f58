// A file writes all its numbers with one decimal mark, and all its dates in one order. Its rows, or an option, show
// which.
import { quoted } from '../../engine/options';
import type { DateOrder, DecimalMark, TraceReading } from '../../engine/trace-options';
import { type DateTime, parseDate } from './dates';
import { nsBetween } from './instant';
import { compareNumbers, type Decimal, parseNumber } from './numbers';
import { TraceError } from '../error';
import type { FileTable } from '../table';

interface Grammar<Way, Value> {
  key: string[];
  /** Each way of writing, in words. */
  ways: Map<Way, string>;
  parse(text: string, way: Way): Value | undefined;
  compare(a: Value, b: Value): number;
}

const NUMBERS: Grammar<DecimalMark, Decimal> = {
  key: ['decimal'],
  ways: new Map([
    ['point', 'a decimal point'],
    ['comma', 'a decimal comma'],
  ]),
  parse: parseNumber,
  compare: compareNumbers,
};

const DATES: Grammar<DateOrder, DateTime> = {
  key: ['time', 'dateOrder'],
  ways: new Map([
    ['dmy', 'the day first'],
    ['mdy', 'the month first'],
    ['ymd', 'the year first'],
  ]),
  parse: parseDate,
  compare: nsBetween,
};

/** Reads cells in the first notation that is consistent with every cell so far. */
export class Convention<Way extends string, Value extends { isPlain: boolean }> {
  /** Earlier cells were read in a way that a later one has ruled out, so the file must be read again. */
  isStale = false;

  private possible: Way[];
  private settledBy = '';
  /** The first cell whose value depends on which of the possible ways is right. */
  private doubt?: { text: string; line: number };

  constructor(
    private readonly grammar: Grammar<Way, Value>,
    private readonly given: Way | undefined,
  ) {
    this.possible = given ? [given] : [...grammar.ways.keys()];
  }

  /** Undefined for a cell that no way can read. */
  read(text: string, line: number): Value | undefined {
    const value = this.grammar.parse(text, this.possible[0]);
    return value && (value.isPlain || this.possible.length === 1) ? value : this.weigh(text, line);
  }

  restart(): void {
    this.isStale = false;
    this.doubt = undefined;
  }

  /** Throws if the whole file has left a cell ambiguous, unless `isPresumed` accepts how that cell was read. */
  checkSettled(isPresumed: (text: string) => boolean = () => false): void {
    const { doubt, possible } = this;
    if (!doubt || possible.length === 1 || isPresumed(doubt.text)) return;
    const settings = possible.map((way) => this.setting(way)).join(' or ');
    throw new TraceError(
      this.grammar.key,
      `line ${doubt.line} has the ambiguous ${quoted(doubt.text)}, and no row shows whether the file is written with ${this.inWords(possible)}; add ${settings}`,
    );
  }

  private weigh(text: string, line: number): Value | undefined {
    const { grammar, possible } = this;
    const readings = possible.map((way) => grammar.parse(text, way));
    const values = readings.filter((value) => value !== undefined);
    if (values.length === 0) return this.checkAgrees(text, line);
    if (values.length < possible.length) {
      this.isStale ||= this.doubt !== undefined && readings[0] === undefined;
      this.possible = possible.filter((_, index) => readings[index]);
      this.settledBy = `${quoted(text)} on line ${line}`;
    }
    if (!this.doubt && values.some((value) => grammar.compare(value, values[0]) !== 0)) this.doubt = { text, line };
    return values[0];
  }

  /** Throws for a cell in another notation. Skipping it would be wrong, since it puts every ambiguous cell in doubt. */
  private checkAgrees(text: string, line: number): undefined {
    const { grammar, given, possible } = this;
    // A mistyped day can make a date look as if its year came first, which is no reason to doubt the others.
    const other = [...grammar.ways.keys()]
      .slice(0, 2)
      .find((way) => !possible.includes(way) && grammar.parse(text, way));
    if (!other) return undefined;
    const found = `line ${line} has ${quoted(text)}, written with ${this.inWords([other])}`;
    throw given
      ? new TraceError(grammar.key, `${found}, against ${this.setting(given)}; change that key, or mend the line`)
      : new TraceError(
          ['file'],
          `${found}, but ${this.settledBy} has ${this.inWords(possible)}; write them all one way`,
        );
  }

  private inWords(ways: Way[]): string {
    return ways.map((way) => this.grammar.ways.get(way)).join(' or ');
  }

  private setting(way: Way): string {
    return `\`${this.grammar.key.at(-1)}: ${way}\``;
  }
}

export class Notation {
  readonly numbers: Convention<DecimalMark, Decimal>;
  readonly dates: Convention<DateOrder, DateTime>;

  constructor(
    private readonly table: FileTable,
    { decimal, time }: TraceReading,
  ) {
    if (decimal === 'comma' && table.format !== 'csv') {
      throw new TraceError(['decimal'], 'only CSV can have decimal commas; remove `decimal`');
    }
    this.numbers = new Convention(NUMBERS, decimal);
    this.dates = new Convention(DATES, time?.dateOrder);
  }

  get isStale(): boolean {
    return this.numbers.isStale || this.dates.isStale;
  }

  restart(): void {
    this.numbers.restart();
    this.dates.restart();
  }

  checkSettled(): void {
    this.numbers.checkSettled((text) => this.table.presumesPoint && !text.includes(','));
    this.dates.checkSettled();
  }
}
