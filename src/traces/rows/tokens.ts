// Finds and reads the columns of requests to a model server: their tokens, and the blocks of their prompts.
import { quoted } from '../../engine/options';
import { type BlockColumn, TOKEN_LIMIT, type TokenReading } from '../../engine/trace-options';
import { formatCount } from '../error';
import type { SampledTable } from '../table';
import { foldedName, roughNumber } from '../values/cells';
import type { Notation } from '../values/notation';
import { scaledDecimal } from '../values/numbers';
import { CellFault, MappedColumn } from './column';
import type { FieldReader } from './fields';
import { columnCalled, samplesOf, TOKENS, wordsOf } from './guess';

/** What a reading asks for, with every column named. */
export interface TokenColumns {
  prompt?: string;
  output?: string;
  blocks?: BlockColumn;
}

/** Such a column has a part, a limit or a rate of the tokens, and not their count. */
const NOT_A_COUNT = /\b(?:cached?|max|limit|per|mean|avg|details|reasoning|rate|throughput)\b/;
/** Mooncake's first. */
const BLOCK_SIZES = [512, 16, 32, 64, 128, 256, 1024];

export function countColumnsIn({ columns }: Pick<SampledTable, 'columns'>): Omit<TokenColumns, 'blocks'> {
  const [prompt, output] = TOKENS.map((pattern) =>
    columns.find((name) => pattern.test(wordsOf({ name })) && !NOT_A_COUNT.test(wordsOf({ name }))),
  );
  return { prompt, output };
}

/** A list in JSON or Python, or ids between spaces or bars. */
export function blockIdsIn(cell: string): string[] {
  return cell.match(/[^\s,;|[\]"']+/g) ?? [];
}

/** The size of the blocks is the one with which the lists cover their prompts. */
function blocksIn(table: SampledTable, given: string): BlockColumn | string | undefined {
  const { columns, sample } = table;
  const at = columns.map(foldedName).indexOf('hashids');
  const prompt = at < 0 ? undefined : columnCalled(samplesOf(table), given)?.name;
  if (prompt === undefined) return undefined;
  const fits = (size: number): boolean =>
    sample.filter(({ cells }) => {
      const tokens = roughNumber(cells[columns.indexOf(prompt)].trim());
      return tokens && Math.abs(blockIdsIn(cells[at]).length - scaledDecimal(tokens, 1) / size) < 1;
    }).length >
    0.9 * sample.length;
  const size = BLOCK_SIZES.find(fits);
  return size
    ? { column: columns[at], size }
    : `the lists in ${quoted(columns[at])} fit no usual size of block, so prompts share no prefixes; give the size, as in \`tokens: { blocks: { column: ${columns[at]}, size: 512 } }\``;
}

/** A column that is to be found by its name, and is not there, is left out. */
export function tokenColumnsOf(table: SampledTable, wanted: TokenReading = {}): TokenColumns & { remark?: string } {
  const found = countColumnsIn(table);
  const [prompt, output] = (['prompt', 'output'] as const).map((key) => {
    const column = wanted[key];
    return column === true ? found[key] : column;
  });
  const blocks = wanted.blocks ?? (prompt ? blocksIn(table, prompt) : undefined);
  return typeof blocks === 'string' ? { prompt, output, remark: blocks } : { prompt, output, blocks };
}

export function tokenReaders(table: SampledTable, notation: Notation, columns: TokenColumns): FieldReader[] {
  return (['prompt', 'output'] as const).flatMap((key) => {
    const name = columns[key];
    if (name === undefined) return [];
    const column = new MappedColumn(table, notation, name, ['file']);
    const none = new CellFault(column, `${quoted(column.name)} is 0, as for a request that failed`, true);
    function read(cells: string[], line: number): number | CellFault {
      const amount = column.amount(cells, line);
      if (amount instanceof CellFault) return amount;
      if (amount.fraction) return column.fault('is not a whole number of tokens');
      const count = scaledDecimal(amount, 1);
      if (!(count <= TOKEN_LIMIT)) return column.fault(`is over the limit of ${formatCount(TOKEN_LIMIT)} tokens`);
      return count || none;
    }
    return { field: `${key}Tokens` as const, columns: [column], read };
  });
}
