import { type Comparison, comparison } from '../../analysis/comparison';
import type { ExportRequest } from '../../workbench/api';
import { asJob, call, host, plain, unwrap } from './host';
import { notify, whileBusy } from './notices';

export type FigureFormat = Extract<ExportRequest, { kind: 'figure' }>['format'];

/** Users' text as a file name that is safe on every system. */
export function fileNameOf(title: string, extension: string): string {
  const stem = title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
  return `${/^(|con|prn|aux|nul|(com|lpt)\d)$/.test(stem) ? 'rackbench' : stem}.${extension}`;
}

function announce(text: string, warnings: string[]): void {
  notify({ kind: warnings.length > 0 ? 'warning' : 'info', text: [text, ...warnings].join(' ') });
}

export async function exportFile(request: ExportRequest, title: string, remarks: string[] = []): Promise<void> {
  const fileName = fileNameOf(title, request.format);
  const saved = await whileBusy('Exporting', (options) =>
    unwrap(asJob(options, (job) => host.exportFile(plain(request), fileName, job))),
  );
  if (saved) announce(`Exported ${saved.fileName}.`, [...remarks, ...saved.warnings]);
}

/** Tidy data has the whole system and every scope, whichever is shown. */
export function exportData(view: Comparison, data: 'summary' | 'series'): Promise<void> {
  const filters = Object.entries(view.where).map(([path, value]) => `It has only the runs with ${path} = ${value}.`);
  return exportFile({ view: { ...view, part: null, unchosen: [] }, kind: 'data', data, format: 'csv' }, data, filters);
}

/** Without picks, the whole workspace. */
export function exportBundle(picks: string[]): Promise<void> {
  return exportFile(
    { view: comparison.parse({ picks }), kind: 'bundle', format: 'rackbundle' },
    picks.length > 0 ? 'runs' : 'workspace',
  );
}

export async function backUp(): Promise<void> {
  const { backUp: send } = host;
  if (send) await whileBusy('Backing up the workspace', (options) => unwrap(asJob(options, send)));
}

export async function copyExport(request: ExportRequest): Promise<void> {
  const type = request.format === 'png' ? 'image/png' : 'text/plain';
  const rendered = whileBusy('Copying', (job) => call('export.render', request, job));
  // Handing over a promise keeps the click's permission to write while the export is made.
  const blob = rendered.then(
    ({ base64 }) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], { type }),
  );
  const [{ warnings }] = await Promise.all([
    rendered,
    navigator.clipboard.write([new ClipboardItem({ [type]: blob })]),
  ]);
  announce('Copied to the clipboard.', warnings);
}
