import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import { styleOf } from '../../analysis/comparison';
import { buildFigure } from '../../analysis/figures/charts';
import { present } from '../../analysis/figures/presentation';
import type { Group } from '../../analysis/groups';
import { figureRows, type Row, seriesRows, summaryRows, tableRows } from '../../analysis/tables/csv-rows';
import { toLatex, toMarkdown } from '../../analysis/tables/markup';
import { TABLES } from '../../analysis/tables/tables';
import type { ExportRequest } from '../api';
import { WorkbenchError } from '../errors';
import { renderFigure } from './figure';

type ViewRequest = Exclude<ExportRequest, { kind: 'bundle' }>;
export type Content = { stream: Readable; warnings: string[] };

function csv(rows: Iterable<Row>): Content {
  return { stream: Readable.from(rows).compose(stringify({ escape_formulas: true })), warnings: [] };
}

export function exportGroups(groups: Group[], request: ViewRequest): Content {
  if (groups.length === 0) throw new WorkbenchError('input', 'None of the chosen runs has finished.');
  const { view } = request;
  if (request.kind === 'data') return csv(request.data === 'summary' ? summaryRows(groups) : seriesRows(groups));
  if (request.kind === 'table') {
    const table = TABLES[request.table](groups, view);
    if (!table.columns[0]?.cells.length) {
      throw new WorkbenchError(
        'input',
        request.table === 'differences' ? 'Choose a baseline that is among the runs.' : table.note,
      );
    }
    if (request.format === 'csv') return csv(tableRows(table));
    return { stream: Readable.from([request.format === 'md' ? toMarkdown(table) : toLatex(table)]), warnings: [] };
  }
  const figure = present(buildFigure(request.chart, groups, view), view, request.chart, request.only);
  return request.format === 'csv'
    ? csv(figureRows(figure))
    : renderFigure(figure, request.format, styleOf(view, request.chart));
}
