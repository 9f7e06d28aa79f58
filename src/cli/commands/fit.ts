import { findingsInWords, type Fit } from '../../analysis/fitting/written';
import { formatValue } from '../../analysis/format';
import { capitalized } from '../../analysis/labels';
import { inFlags } from '../../traces/advice';
import { writeText } from '../../workbench/whole-file';
import { type FitFlags, fitOf, jsonOfFit, notesOf } from '../fitting';
import { withProgressBar } from '../progress-bar';
import { namingFlags } from '../recording-files';

function report(fitted: Fit, keepsNames: boolean): void {
  const { read, caveat, services, realNames } = fitted;
  console.error(`Read ${read}.`);
  for (const note of notesOf(fitted)) console.error(`note: ${inFlags(note)}`);
  const standing = realNames.map(([name, real]) => `${name} is ${real}`);
  if (standing.length > 0)
    console.error(
      `note: in the scenario, ${standing.join(', ')}${keepsNames ? '' : '; --keep-names keeps the names of hosts'}`,
    );
  const busy = services.flatMap(({ name, utilization }) =>
    utilization === undefined ? [] : `${name} ${formatValue(utilization, 'share')}`,
  );
  if (busy.length > 0) console.error(`Utilization in the recording: ${busy.join(', ')}.`);
  for (const finding of findingsInWords(fitted)) console.error(`${capitalized(finding)}.`);
  for (const { contradiction } of services) if (contradiction) console.error(`warning: ${inFlags(contradiction)}`);
  for (const doubt of fitted.serving?.doubts ?? []) console.error(`warning: ${inFlags(doubt)}`);
  if (caveat) console.error(`warning: ${caveat} with --cores N, or --cores SERVICE=N`);
}

export async function fit(words: string[], flags: FitFlags): Promise<void> {
  const [fitted, target] = await withProgressBar('Fitting', (onProgress) => fitOf(words, flags, onProgress)).catch(
    namingFlags,
  );
  report(fitted, Boolean(flags.keepNames));
  if (target) await writeText(target, fitted.text);
  if (target) console.error(`Wrote ${flags.output}.`);
  if (flags.json) console.log(JSON.stringify(jsonOfFit(fitted), undefined, 2));
  else if (!target) process.stdout.write(fitted.text);
}
