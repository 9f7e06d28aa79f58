// Tables for a paper or a README. Users' text is escaped, so it stays text.
import { max, sum } from 'd3-array';
import { withUnit } from '../format';
import { inLatex } from './latex';
import { type Cell, type Column, rowsOf, sectionsOf, type Table } from './table';

export function headingOf({ section, title, unit = '' }: Column): string {
  return withUnit(section ? `${section} ${title}` : title, { unit });
}

export function cellText({ text, margin, caution, remark }: Cell): string {
  return `${text}${margin ? ` ± ${margin}` : ''}${caution ? ' †' : ''}${remark ? ` (${remark})` : ''}`;
}

/** On one line. */
export function inMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
}

export function toMarkdown(table: Table): string {
  const row = (texts: string[]): string => `| ${texts.join(' | ')} |`;
  return [
    row(table.columns.map((column) => inMarkdown(headingOf(column)))),
    row(table.columns.map(({ isNumeric }) => (isNumeric ? '---:' : '---'))),
    ...rowsOf(table).map((cells) => row(cells.map((cell) => inMarkdown(cellText(cell))))),
    ...(table.note ? ['', inMarkdown(table.note)] : []),
    '',
  ].join('\n');
}

/** Lines of at most `width` characters, but for a word that is longer. A dagger stays with its explanation. */
function wrapped(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?<!†)(?= |$)|\\S+`, 'g')) ?? [];
}

/** About as many letters as fit the text of a page of LaTeX's `article` in a small font, with the space that a column adds. */
const LATEX = { width: 90, gap: 1.5, name: 24, heading: 12 };

function widthOf({ title, unit = '', cells, isNumeric }: Column): number {
  const heading = Math.max(...wrapped(title, LATEX.heading).map(({ length }) => length), unit.length + 2);
  const widest = Math.max(heading, max(cells, (cell) => cellText({ ...cell, remark: undefined }).length) ?? 0);
  const remarks = max(cells, ({ remark = '' }) => Math.min(remark.length + 2, LATEX.name)) ?? 0;
  return isNumeric ? Math.max(widest, remarks) : Math.min(widest, LATEX.name);
}

/** The columns that name a row, and the others in as many blocks as the page's width needs. */
function blocksOf(columns: readonly Column[]): { names: Column[]; blocks: Column[][] } {
  const isRepeated = new Set(columns[0].cells.map(({ text }) => text)).size < columns[0].cells.length;
  const count = isRepeated && columns[1]?.isNumeric === undefined ? 2 : 1;
  const [names, others] = [columns.slice(0, count), columns.slice(count)];
  const chunked = (size: number): Column[][] =>
    Array.from({ length: Math.ceil(others.length / size) }, (_, at) => others.slice(at * size, (at + 1) * size));
  const widthWith = (size: number): number =>
    sum(
      [
        ...names.map((name) => [name]),
        ...chunked(size)[0].map((_, place) => others.filter((_, at) => at % size === place)),
      ],
      (stacked) => Math.max(...stacked.map(widthOf)) + LATEX.gap,
    );
  let size = Math.min(others.length, LATEX.width / LATEX.gap) | 0;
  while (size > 1 && widthWith(size) > LATEX.width) size--;
  return { names, blocks: others.length > 0 ? chunked(size) : [[]] };
}

/** Text that is too long for its column takes several lines. */
function latexCell(lines: string[], isNumeric = false): string {
  const written = lines.map(inLatex);
  return written.length > 1
    ? `\\begin{tabular}[t]{@{}${isNumeric ? 'r' : 'l'}@{}}${written.join('\\\\')}\\end{tabular}`
    : (written[0] ?? '');
}

/** Sections and units have rows of their own, which keeps columns as narrow as their numbers. */
function latexBlock(columns: Column[]): string[] {
  const row = (cells: string[]): string => `  ${cells.join(' & ')} \\\\`;
  const spans = sectionsOf(columns);
  const sections = spans.map(({ start, end, title }) => `\\multicolumn{${end - start}}{c}{${inLatex(title)}}`);
  const rules = spans.flatMap(({ start, end, title }) => (title ? [`\\cmidrule(lr){${start + 1}-${end}}`] : []));
  const widths = columns.map(widthOf);
  const cellAt = (text: string, at: number): string =>
    latexCell(text.length > widths[at] ? wrapped(text, widths[at]) : [text], columns[at].isNumeric);
  return [
    ...(rules.length > 0 ? [row(sections), `  ${rules.join(' ')}`] : []),
    row(columns.map(({ title }, at) => cellAt(title, at))),
    ...(columns.some(({ unit }) => unit) ? [row(columns.map(({ unit }) => (unit ? inLatex(`(${unit})`) : '')))] : []),
    '  \\midrule',
    ...rowsOf({ columns }).map((cells) => row(cells.map((cell, at) => cellAt(cellText(cell), at)))),
  ];
}

const MIN_NOTE_WIDTH = 40;

/** One `tabular` that fits a page. Further columns go on below, under the same names, and the note is in its last rows. */
export function toLatex({ columns, note }: Table): string {
  const { names, blocks } = blocksOf(columns);
  const first = [...names, ...blocks[0]];
  const width = sum(first, (column) => widthOf(column) + LATEX.gap);
  return [
    '% Needs \\usepackage{booktabs}.',
    '{\\footnotesize\\setlength{\\tabcolsep}{3pt}%',
    `\\begin{tabular}{${first.map(({ isNumeric }) => (isNumeric ? 'r' : 'l')).join('')}}`,
    ...blocks.flatMap((block, at) => [
      at === 0 ? '  \\toprule' : '  \\midrule[\\heavyrulewidth]',
      ...latexBlock([...names, ...block]),
    ]),
    '  \\bottomrule',
    ...wrapped(note, Math.max(MIN_NOTE_WIDTH, Math.floor(width))).map(
      (line) => `  \\multicolumn{${first.length}}{l}{\\footnotesize ${inLatex(line)}} \\\\`,
    ),
    '\\end{tabular}}',
    '',
  ].join('\n');
}
