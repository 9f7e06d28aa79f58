import CliTable from 'cli-table3';
import { headingOf, cellText } from '../analysis/tables/markup';
import { rowsOf, type Table } from '../analysis/tables/table';

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
);

export function printTable(table: Table): void {
  const drawn = new CliTable({
    head: table.columns.map((column) => headingOf(column).replace(/ \(([^(]*)\)$/, '\n($1)')),
    colAligns: table.columns.map(({ isNumeric }) => (isNumeric ? 'right' : 'left')),
    chars: { ...NO_BORDERS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  // A control character in a swept value must not reach the terminal.
  for (const cells of rowsOf(table)) drawn.push(cells.map((cell) => cellText(cell).replace(/\p{Cc}/gu, ' ')));
  console.log(drawn.toString().replace(/ +$/gm, ''));
  if (table.note) console.log(table.note);
}
