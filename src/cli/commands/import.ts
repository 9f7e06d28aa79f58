import { resolve } from 'node:path';
import { countsInWords } from '../../analysis/format';
import { missingShardsNote } from '../../analysis/shards';
import { kindOf } from '../../scenario/file-kinds';
import { inFlags } from '../../traces/advice';
import { startOf } from '../../traces/source';
import type { Experiment } from '../../workbench/api';
import { importBundle } from '../../workbench/bundles/import';
import { BUNDLE_FORMAT } from '../../workbench/bundles/records';
import { toFailure } from '../../workbench/errors';
import { fileAt } from '../../workbench/traces/file';
import { isFolder } from '../../workbench/traces/folders';
import { filesNamed } from '../file-names';
import { withWorkbench, type WorkspaceFlags } from '../host';
import { withProgressBar } from '../progress-bar';
import { keysIn } from '../reading-flags';
import { importRecording, type RecordingFlags } from './import-recording';

function refuse(message: string): void {
  console.error(message);
  process.exitCode = 2;
}

/** Judges by the name first, so that a damaged bundle is reported as a damaged bundle. */
async function isRecording(file: string): Promise<boolean> {
  const kind = kindOf(file) ?? 'trace';
  if (kind !== 'trace' && !/\.json$/i.test(file)) return false;
  return !(await startOf(fileAt(resolve(file))).catch(() => '')).startsWith(`{"format":"${BUNDLE_FORMAT}"`);
}

/** A bundle that is refused does not stop the others. All other files are one recording. */
export async function importCommand(words: string[], flags: WorkspaceFlags & RecordingFlags): Promise<void> {
  const files = words.flatMap((word) => {
    const named = filesNamed(word, '.rackbundle');
    if (named.length === 0 && isFolder(word)) return word;
    if (named.length === 0) refuse(`No file is named like ${word}.`);
    return named;
  });
  const recorded: string[] = [];
  for (const file of files) if (isFolder(file) || (await isRecording(file))) recorded.push(file);
  const [key] = Object.keys(keysIn(flags));
  const idle = flags.json ? '--json' : key && inFlags(`\`${key}\``);
  if (idle && recorded.length === 0) return refuse(`${idle} does nothing for a bundle. It is for a log or spans.`);
  return withWorkbench(flags, async (workbench) => {
    const { database } = workbench;
    const experiments = new Map<number, Experiment>();
    for (const file of files.filter((each) => !recorded.includes(each))) {
      try {
        const imported = await withProgressBar('Importing', (onProgress) =>
          importBundle(database, resolve(file), file, onProgress),
        );
        for (const experiment of imported.experiments) experiments.set(experiment.number, experiment);
        console.log(`${file}: added ${countsInWords(imported.added) || 'nothing new'}.`);
        for (const note of imported.notes) console.error(`note: ${note}`);
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code !== 'input') throw error;
        refuse(message);
      }
    }
    for (const experiment of experiments.values()) {
      const { number, name, done, runs } = experiment;
      console.log(`#${number} ${name}: ${done} of ${runs} runs done. ${missingShardsNote(experiment)}`.trim());
    }
    if (recorded.length > 0) await importRecording(workbench, recorded, flags);
  });
}
