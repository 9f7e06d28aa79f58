// What becomes of the files that are picked, dropped on the window, or handed over by the system.
import { ref } from 'vue';
import { unique } from '../../analysis/collections';
import { counted, countsInWords } from '../../analysis/format';
import { capitalized } from '../../analysis/labels';
import { missingShardsNote } from '../../analysis/shards';
import type { FileKind } from '../../scenario/file-kinds';
import type { OfferedFile, Opened } from '../../workbench/api';
import type { Reply } from '../../workbench/errors';
import { useScenarios } from '../scenarios/store';
import { asJob, host } from '../shared/host';
import { notify, whileBusy } from '../shared/notices';
import { useShell } from './store';

const MAX_NOTES = 6;

export const isDragging = ref(false);

/** Files that come together are reported together, so that a folder of shards makes one notice. */
async function show(replies: Reply<Opened | null>[]): Promise<void> {
  const scenarios = useScenarios();
  const opened = replies.flatMap((reply) => (reply.ok && reply.value ? [reply.value] : []));
  const errors = replies.flatMap((reply) =>
    reply.ok || reply.error.code === 'cancelled' ? [] : [reply.error.message],
  );
  const isCancelled = replies.some((reply) => !reply.ok && reply.error.code === 'cancelled');
  if (errors.length > 0) notify({ kind: 'error', text: errors.join('\n') });
  const unread = opened.flatMap((each) => (each.kind === 'folder' ? each.notes : []));
  if (unread.length > 0) notify({ kind: 'info', text: unread.map(capitalized).join('\n') });
  for (const each of opened) if (each.kind === 'scenario') await scenarios.adopt(each.file);
  const traces = opened.flatMap((each) => (each.kind === 'trace' ? each.trace : []));
  // Some of a recording's files would pass for the whole of it.
  if (traces.length > 0 && !isCancelled) await scenarios.offer(traces);

  const bundles = opened.filter((each) => each.kind === 'bundle');
  if (bundles.length === 0) return;
  const added = { experiments: 0, runs: 0, scenarios: 0, comparisons: 0 };
  for (const { imported } of bundles)
    for (const key of Object.keys(added) as (keyof typeof added)[]) added[key] += imported.added[key];
  const latest = new Map(bundles.flatMap(({ imported }) => imported.experiments).map((each) => [each.number, each]));
  const gaps = [...latest.values()].filter(({ missingShards }) => missingShards.length > 0);
  const source = bundles.length > 1 ? `${bundles.length} bundles` : bundles[0].name;
  const notes = unique(bundles.flatMap(({ imported }) => imported.notes));
  const nothing = `The workspace already has all ${notes.length > 0 ? 'the runs ' : ''}of ${source}.`;
  const remarks = [
    ...gaps.map((experiment) => `“${experiment.name}”: ${missingShardsNote(experiment)}`),
    ...notes.slice(0, MAX_NOTES),
    ...(notes.length > MAX_NOTES
      ? [`The labels of ${counted(notes.length - MAX_NOTES, 'more experiment')} differed.`]
      : []),
  ];
  const outcome = countsInWords(added) ? `Added ${countsInWords(added)} from ${source}.` : nothing;
  notify({ kind: remarks.length > 0 ? 'warning' : 'info', text: [outcome, ...remarks].join('\n') });
  await scenarios.refresh();
  if (latest.size > 0) useShell().screen = 'runs';
}

export async function openFile(kind: Exclude<FileKind, 'workspace'>): Promise<void> {
  await host.pickFiles(kind);
  await takeOpened();
}

/** Asks for one file for a dialog's own use. */
export async function pickTrace(): Promise<OfferedFile | undefined> {
  await host.pickFiles('trace');
  const replies = await whileBusy('Opening', (options) => asJob(options, host.takeOpened));
  const [first] = replies;
  if (replies.length === 1 && first.ok && first.value?.kind === 'trace') return first.value.trace;
  if (replies.length > 1) notify({ kind: 'warning', text: 'Choose one file.' });
  else await show(replies);
  return undefined;
}

export async function takeOpened(): Promise<void> {
  await show(await whileBusy('Opening', (options) => asJob(options, host.takeOpened)));
}

export function listenForDrops(): void {
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') === true;
  // Capturing keeps a file from Monaco, which would paste its name.
  const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => unknown): void =>
    window.addEventListener(
      type,
      (event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      },
      { capture: true },
    );
  // Where the element under the pointer has just changed, `dragenter` alone decides whether a drop is taken.
  for (const type of ['dragenter', 'dragover'] as const) on(type, () => (isDragging.value = true));
  on('dragleave', ({ relatedTarget }) => (isDragging.value = relatedTarget !== null));
  on('drop', async ({ dataTransfer }) => {
    isDragging.value = false;
    const replies: Reply<Opened | null>[] = [];
    const files = Array.from(dataTransfer?.files ?? []);
    await whileBusy(
      `Reading ${files.length === 1 ? files[0].name : counted(files.length, 'file')}`,
      async (options) => {
        for (const file of files)
          if (!options.signal.aborted) replies.push(await asJob(options, (job) => host.openDropped(file, job)));
        const hasFolder = replies.some((reply) => reply.ok && reply.value?.kind === 'folder');
        if (hasFolder) replies.push(...(await asJob(options, host.takeOpened)));
      },
    );
    await show(replies);
  });
}
