// A report on a comparison: one HTML file, or Markdown with its figures beside it.
import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { group as groupBy, sum } from 'd3-array';
import writeFileAtomic from 'write-file-atomic';
import { unique } from '../../analysis/collections';
import { AnalysisError, type Comparison, styleOf } from '../../analysis/comparison';
import type { Block, Document } from '../../analysis/document/blocks';
import { figuresFor, documentOf, type ReportedExperiment } from '../../analysis/document/contents';
import { htmlOf } from '../../analysis/document/html';
import { markdownOf } from '../../analysis/document/markdown';
import { buildFigure, prepareFigure } from '../../analysis/figures/charts';
import { MAX_PANELS } from '../../analysis/figures/figure';
import { agree, choicesOf, identityOf } from '../../analysis/figures/identity';
import { present } from '../../analysis/figures/presentation';
import { SWEEP } from '../../analysis/figures/sweep';
import type { Group } from '../../analysis/groups';
import { type Report, reportOn } from '../../analysis/report';
import type { FinishedRun } from '../../analysis/runs';
import { checkChoices } from '../../analysis/unmet';
import { groupsFor, type Showing, showing } from '../../analysis/view';
import { PARSED_TRACES } from '../../scenario/trace-sections';
import type { OnProgress } from '../../traces/source';
import { WorkbenchError } from '../errors';
import { PATHS } from '../paths';
import type { Database } from '../store/database';
import { getExperiment, textOf } from '../store/experiments';
import type { Content } from './export';
import { renderFigure } from './figure';

const FONTS = { 400: 'Inter-Regular.ttf', 600: 'Inter-SemiBold.ttf' };

/**
 * Lists every chosen experiment, since the report's commands name them all. Only the runs that pass the filters are
 * counted.
 */
function sourcesOf(database: Database, all: readonly Group[], kept: readonly Group[]): ReportedExperiment[] {
  const byExperiment = (groups: readonly Group[]): Map<string, Group[]> =>
    groupBy(groups, ({ point }) => String(point.experiment));
  const shown = byExperiment(kept);
  return [...byExperiment(all)].map(([key, groups]) => {
    const { number, name, note } = getExperiment(database, Number(key));
    const hasTraces = groups.some(({ point }) => PARSED_TRACES in point.settings);
    const runs = sum(shown.get(key) ?? [], (group) => group.runs.length);
    return { number, name, note, text: textOf(database, number), runs, hasTraces };
  });
}

/** Draws one chart as the screen shows it. With `sideBySide`, each panel is a block of its own. */
async function drawn(chart: string, name: string, showed: Showing, warnings: string[]): Promise<Block[]> {
  const [own, { view }] = [groupsFor(chart, showed), showed];
  await prepareFigure(chart, own, view);
  const figure = buildFigure(chart, own, view);
  const isSplit = view.sideBySide && figure.kind === 'lines';
  const panels = isSplit && figure.panels && figure.panels.length <= MAX_PANELS ? figure.panels : [undefined];
  const blocks: Block[] = [];
  for (const [index, panel] of panels.entries()) {
    const shown = present(figure, view, chart, panel?.key);
    const rendered = renderFigure(shown, 'svg', styleOf(view, chart));
    blocks.push({
      kind: 'figure',
      name: panel ? `${name}-panel-${index + 1}` : name,
      title: shown.title,
      svg: await text(rendered.stream),
    });
    warnings.push(...rendered.warnings);
  }
  warnings.push(...(figure.warnings ?? []));
  return blocks;
}

/**
 * Draws each figure with the choices (such as scope and metric) that it was edited under, whatever the comparison shows
 * now.
 */
async function figuresOf(
  runs: FinishedRun[],
  shown: Showing,
  report: Report,
  warnings: string[],
  onProgress?: OnProgress,
): Promise<Block[]> {
  const blocks: Block[] = [];
  const done = new Map<string, Set<string>>();
  const figures = figuresFor(report, shown.view);
  for (const [index, { chart, of }] of figures.entries()) {
    onProgress?.(index / figures.length);
    const own = agree(of, shown.view, choicesOf(chart)) ? shown : showing(runs, { ...shown.view, ...of });
    const identities = done.get(chart) ?? new Set();
    const identity = JSON.stringify(identityOf(chart, own.view));
    try {
      if (!agree(of, own.view, choicesOf(chart)))
        throw new AnalysisError('The chosen runs lack what it was edited for.');
      if (identities.has(identity)) continue;
      done.set(chart, identities.add(identity));
      const name = chart.replace(/[^a-z\d]+/gi, '-') + (identities.size > 1 ? `-${identities.size}` : '');
      blocks.push(...(await drawn(chart, name, own, warnings)));
    } catch (error) {
      if (!(error instanceof AnalysisError)) throw error;
      warnings.push(`A figure of the chart ${chart} is left out. ${error.message}`);
    }
  }
  return blocks;
}

/**
 * For a file `NAME.md`, the figures go into the folder `NAME.figures`. For any other target, they are embedded as data
 * URLs.
 */
async function withFigures(document: Document, path = ''): Promise<string> {
  const { name, ext } = parse(path);
  if (ext.toLowerCase() !== '.md')
    return markdownOf(document, ({ svg }) => `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
  const folder = `${name}.figures`;
  for (const block of document.blocks) {
    if (block.kind !== 'figure') continue;
    await mkdir(join(dirname(path), folder)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    });
    await writeFileAtomic(join(dirname(path), folder, `${block.name}.svg`), block.svg);
  }
  return markdownOf(document, (figure) => `${encodeURIComponent(folder)}/${figure.name}.svg`);
}

/** `path` is where the report is going, if to a file. */
export async function exportReport(
  database: Database,
  runs: FinishedRun[],
  { view: chosen, format }: { view: Comparison; format: 'html' | 'md' },
  path?: string,
  onProgress?: OnProgress,
): Promise<Content> {
  const shown = showing(runs, chosen);
  if (shown.groups.length === 0) throw new WorkbenchError('input', 'None of the chosen runs has finished.');
  const warnings = checkChoices(chosen, shown, { chart: SWEEP.name });
  const report = reportOn(runs, chosen, true);
  const figures = await figuresOf(runs, shown, report, warnings, onProgress);
  warnings.push(...report.cautions.filter(({ kind }) => kind === 'corrected').map((caution) => caution.text));

  const { version } = JSON.parse(readFileSync(PATHS.manifest, 'utf8')) as { version: string };
  const document = documentOf(report, shown.view, {
    sources: sourcesOf(database, shown.whole[0].unfiltered, shown.whole),
    figures,
    version,
  });
  const fonts = Object.entries(FONTS).map(([weight, file]) => [
    weight,
    readFileSync(join(PATHS.fonts, file), 'base64'),
  ]);
  const content = format === 'html' ? htmlOf(document, Object.fromEntries(fonts)) : await withFigures(document, path);
  return { stream: Readable.from([content]), warnings: unique(warnings) };
}
