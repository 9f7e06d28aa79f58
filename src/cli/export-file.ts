import type { ExportRequest } from '../workbench/api';
import type { Workbench } from '../workbench/workbench';
import { withProgressBar } from './progress-bar';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Shows the export's progress. Ctrl+C cancels it, and leaves no partial file. Returns its warnings. */
export async function exportFile(workbench: Workbench, request: ExportRequest, path: string): Promise<string[]> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    return await withProgressBar('Exporting', (onProgress) =>
      workbench.exportTo(request, path, { signal: controller.signal, onProgress }),
    );
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
