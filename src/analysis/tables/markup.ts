// Tables for a paper or a README. Users' text is escaped, so it stays text.
import { withUnit } from '../format';
import { type Cell, type Column, rowsOf, type Table } from './table';

export function headingOf({ section, title, unit = '' }: Column): string {
  return withUnit(section ? `${section} ${title}` : title, { unit });
}

export function textOf({ text, margin, caution, remark }: Cell): string {
  return `${text}${margin ? ` ± ${margin}` : ''}${caution ? ' †' : ''}${remark ? ` (${remark})` : ''}`;
}

export function toMarkdown(table: Table): string {
  const escaped = (text: string): string => text.replace(/[\\`*_[\]<>|&~$]/g, '\\$&');
  const row = (texts: string[]): string => `| ${texts.join(' | ')} |`;
  return [
    row(table.columns.map((column) => escaped(headingOf(column)))),
    row(table.columns.map(({ isNumeric }) => (isNumeric ? '---:' : '---'))),
    ...rowsOf(table).map((cells) => row(cells.map((cell) => escaped(textOf(cell))))),
    ...(table.note ? ['', escaped(table.note)] : []),
    '',
  ].join('\n');
}

const LATEX: Record<string, string | undefined> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // At the start of a row, these two would be read as part of the line break before it.
  '[': '{[}',
  '*': '{*}',
  '±': '$\\pm$',
  '−': '$-$',
  '–': '--',
  '†': '$\\dagger$',
  µ: '$\\mu$',
};

export function toLatex(table: Table): string {
  const escaped = (text: string): string =>
    text.replace(/[\\~^<>|[*±−–†µ&%$#_{}]/g, (sign) => LATEX[sign] ?? `\\${sign}`);
  const row = (texts: string[]): string => `  ${texts.map(escaped).join(' & ')} \\\\`;
  return [
    `% Needs \\usepackage{booktabs}. ${table.note}`.trim(),
    `\\begin{tabular}{${table.columns.map(({ isNumeric }) => (isNumeric ? 'r' : 'l')).join('')}}`,
    '  \\toprule',
    row(table.columns.map(headingOf)),
    '  \\midrule',
    ...rowsOf(table).map((cells) => row(cells.map(textOf))),
    '  \\bottomrule',
    '\\end{tabular}',
    '',
  ].join('\n');
}
