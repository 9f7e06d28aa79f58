import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { styleOf } from '../../analysis/comparison';
import { buildFigure } from '../../analysis/figures/charts';
import { present } from '../../analysis/figures/presentation';
import type { Group } from '../../analysis/groups';
import { figureRows, type Row, seriesRows, summaryRows, tableRows } from '../../analysis/tables/csv-rows';
import { toLatex, toMarkdown } from '../../analysis/tables/markup';
import { TABLES } from '../../analysis/tables/tables';
import type { ExportRequest, Result } from '../api';
import { WorkbenchError } from '../errors';
import { renderFigure } from './figure';

type Content = { stream: Readable; warnings: string[] };

function csv(rows: Iterable<Row>): Content {
  return { stream: Readable.from(rows).compose(stringify({ escape_formulas: true })), warnings: [] };
}

function contentOf(groups: Group[], request: ExportRequest): Content {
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

/** Writes an export to `path`, where it appears whole or not at all. Without a path, returns its bytes. */
export async function exportGroups(
  groups: Group[],
  request: ExportRequest,
  path?: string,
): Promise<Result<'export.render'>> {
  if (groups.length === 0) throw new WorkbenchError('input', 'None of the chosen runs has finished.');
  const { stream, warnings } = contentOf(groups, request);
  if (path === undefined) return { base64: (await buffer(stream)).toString('base64'), warnings };
  const partial = join(dirname(path), `.${randomUUID()}.part`);
  try {
    await pipeline(stream, createWriteStream(partial));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new WorkbenchError('failed', `Cannot write ${path}: ${(error as Error).message.replace(/, \w+ '.*$/, '')}`);
  }
  return { base64: '', warnings };
}
