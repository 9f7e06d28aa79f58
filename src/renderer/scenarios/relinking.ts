// Points a scenario's missing traces at files that the user has dropped.
import { tracesIn, withPins } from '../../scenario/trace-edits';
import type { OfferedFile } from '../../workbench/api';
import { call } from '../shared/host';
import { whileBusy } from '../shared/notices';

/** Gives the new text if the files match. A trace with a `sha256` is matched by that, and any other by its file name. */
export async function relinkTraces(text: string, dropped: OfferedFile[]): Promise<{ text?: string; note?: string }> {
  const sums = new Map<string, string>();
  let note: string | undefined;
  for (const { files, pin = '' } of tracesIn(text)) {
    const names = files.map((file) => file.split(/[\\/]/).at(-1) ?? '');
    const named = names.flatMap((name) => dropped.find((each) => each.name === name) ?? []);
    const renamed = pin === '' ? [] : files.length === 1 ? dropped.map((each) => [each]) : [dropped];
    for (const candidate of [named, ...renamed].filter(({ length }) => length === files.length)) {
      const sum = await whileBusy('Checking the files', (job) => call('recordings.sum', { files: candidate }, job));
      if (sum.startsWith(pin)) sums.set(String(files), sum);
    }
    if (sums.has(String(files)) || named.length === 0) continue;
    const listed = new Intl.ListFormat('en').format(names);
    note =
      named.length < names.length
        ? `The open scenario reads ${listed} together. To mend it, drop them all at once.`
        : `The open scenario was written for another ${listed}, and stays as it is. To use this one there, remove its \`sha256\`.`;
  }
  if (sums.size === 0) return { note };
  return {
    text: withPins(text, (file) => sums.get(file)),
    note: `The scenario now reads this ${new Intl.ListFormat('en').format(dropped.map(({ name }) => name))}.`,
  };
}

/**
 * The file of CPU use among those dropped, beside any that a dialog has `open`. Grafana's CSV is a table like any
 * other, so it counts only beside a recording that is not of its kind.
 */
export function cpuFileAmong(dropped: OfferedFile[], open: OfferedFile[] = []): OfferedFile | undefined {
  const isPanel = ({ preview }: OfferedFile): boolean => !preview?.known && preview?.columns[0] === 'Time';
  const [panel, ...others] = [...dropped, ...open].filter(isPanel);
  const isApart = others.length === 0 && dropped.length + open.length > 1 && dropped.includes(panel);
  return dropped.find(({ isCpuUse }) => isCpuUse) ?? (isApart ? panel : undefined);
}
