import { createReadStream } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Comparison, comparison, pick, styleOf } from '../../analysis/comparison';
import { withEdits } from '../../analysis/figures/edits';
import { hasTokens } from '../../analysis/metrics';
import { deletedNote } from '../../analysis/selection';
import { narrowed, showing } from '../../analysis/view';
import { parseQuantity } from '../../engine/quantities/units';
import { FIRST_TOKEN, idWithin } from '../../engine/timings';
import { exportRequest } from '../../workbench/parameters';
import { deletedAmong, selectExperiments } from '../../workbench/store/experiments';
import { FinishedRuns } from '../../workbench/store/finished-runs';
import type { Workbench } from '../../workbench/workbench';
import { exportFile } from '../export-file';
import { checkAgainstRuns, checkFlags, type Exported, type ExportFlags, refuse } from '../export-flags';
import { existing, scratchFolder, withWorkbench } from '../host';

const CHART_ALIASES: Record<string, string | undefined> = { utilization: 'cpuUtilization', queue: 'cpuQueue' };
const FORMATS = {
  figure: ['svg', 'png', 'pdf', 'csv'],
  table: ['csv', 'md', 'tex'],
  data: ['csv'],
  bundle: ['rackbundle'],
  report: ['html', 'md'],
  brief: ['pdf', 'html', 'md'],
};

/** A name stands for the newest experiment that has it, so that a Makefile need not know numbers. */
function pickOf(workbench: Workbench, reference: string): string {
  const [named] = selectExperiments(
    workbench.database,
    'WHERE name = ? AND NOT isDeleted ORDER BY number DESC LIMIT 1',
    reference,
  );
  const picked = pick.safeParse(reference).data ?? (named && String(named.number));
  if (picked && new FinishedRuns(workbench.database).picked([picked]).length > 0) return picked;
  return refuse(`No finished run is called "${reference}". See \`rackbench list\`.`);
}

/** What the flags ask for, or else what the file's ending does. */
function kindOf({ table, chart, data, brief }: ExportFlags, extension: string): Exported['kind'] {
  if (brief) return 'brief';
  if (table) return 'table';
  if (chart && !data) return FORMATS.report.includes(extension) ? 'report' : 'figure';
  if (data || extension === 'csv') return 'data';
  return (['figure', 'bundle', 'report'] as const).find((kind) => FORMATS[kind].includes(extension)) ?? 'data';
}

async function viewOf(
  workbench: Workbench,
  references: string[],
  flags: ExportFlags,
  { kind, name: chart, charts = [] }: Exported,
): Promise<Comparison> {
  const saved = (await workbench.call('comparisons.list', {})).find(({ name }) => name === flags.comparison)?.view;
  if (flags.comparison !== undefined && !saved)
    refuse(`No comparison is called "${flags.comparison}". See \`rackbench list\`.`);
  if (references.length === 0 && !saved && kind !== 'bundle')
    refuse('Name the runs to export, or a saved --comparison. See `rackbench list`.');
  const deleted = saved && references.length === 0 ? deletedAmong(workbench.database, saved.picks) : [];
  if (deleted.length > 0)
    refuse(`${deletedNote(deleted)} Restore it in the app, or name the runs that are left before --comparison.`);
  const defined = (values: object): object =>
    Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
  const { metric, x, y, where, theory, node, title, size, dpi, task, baseline } = flags;
  const isTheoryTable = flags.table === 'theory';
  const scopeKind = (['client', 'service', 'host', 'queue'] as const).find((each) => flags[each]);
  const at = flags.at === undefined ? undefined : parseQuantity('time', flags.at);
  if (at && 'problem' in at) refuse(`--at ${at.problem}.`);
  const store = new FinishedRuns(workbench.database);
  const base = saved ? showing(store.picked(saved.picks), saved).view : comparison.parse({});
  const chosen = comparison.parse({
    ...base,
    // Tidy data has every scope, unless a flag names one.
    ...(kind === 'data' && { part: null }),
    ...defined({
      metric,
      x,
      y,
      where,
      theory: isTheoryTable || theory,
      theoryMetric: isTheoryTable ? metric : undefined,
      node,
      part: scopeKind && { kind: scopeKind, name: flags[scopeKind] },
      follow: task && { task },
      task,
      replication: task && null,
      playing: at && { at: at.value / 1e9 },
      scope: node ? 'node' : flags.perNode && 'nodes',
      groupReplications: flags.perReplication && false,
      // A report has the figures of its tab.
      tab: (x ?? y) ? 'sweep' : (node ?? flags.perNode) && 'time',
      baseline: baseline && /^\d+$/.test(baseline) ? `${baseline}.0` : baseline,
    }),
    picks: references.length > 0 ? references.map((reference) => pickOf(workbench, reference)) : base.picks,
    ...((kind === 'report' || kind === 'brief') && {
      report: {
        title: title ?? (base.report.title || flags.comparison),
        note: flags.note ?? base.report.note,
        charts: charts.length > 0 ? charts : base.report.charts,
      },
    }),
  });
  const runs = store.picked(chosen.picks);
  const isAboutTokens = !metric && !saved && hasTokens(narrowed(runs, chosen).groups);
  const view = isAboutTokens ? { ...chosen, metric: idWithin(FIRST_TOKEN, 'p99') } : chosen;
  checkAgainstRuns(runs, view, flags, { kind, name: chart, charts });
  if (kind !== 'figure') return view;
  return {
    ...view,
    styles: { ...view.styles, [chart]: { ...styleOf(view, chart), ...defined({ size, dpi }) } },
    figures: title === undefined ? view.figures : withEdits(showing(runs, view).view, chart, { title }),
  };
}

export function exportCommand(references: string[], flags: ExportFlags): Promise<void> {
  const { output, table, data = 'summary' } = flags;
  const extension =
    flags.format ??
    extname(output ?? '')
      .slice(1)
      .toLowerCase();
  const charts = (flags.chart ?? []).map((name) => CHART_ALIASES[name] ?? name);
  const [chart = 'latency'] = charts;
  const kind = kindOf(flags, extension);
  const format = extension || FORMATS[kind][0];
  if (!FORMATS[kind].includes(format)) refuse(`This export cannot be ${format}. Use ${FORMATS[kind].join(', ')}.`);
  const name = kind === 'figure' ? chart : (table ?? (kind === 'data' ? data : ''));
  const exported = { kind, format, name, charts: kind === 'report' || kind === 'brief' ? charts : [] };
  checkFlags(flags, exported);

  return withWorkbench(existing(flags), async (workbench) => {
    const view = await viewOf(workbench, references, flags, exported);
    const path = output ? resolve(output) : join(scratchFolder(), 'export');
    const request = { view, kind, chart: kind === 'figure' || flags.chart ? chart : undefined, table, data, format };
    const warnings = await exportFile(workbench, exportRequest.parse(request), path);
    for (const warning of warnings) console.error(`warning: ${warning}`);
    if (!output) await pipeline(createReadStream(path), process.stdout, { end: false });
  });
}
