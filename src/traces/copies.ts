// Drops duplicate rows among several files, as when a log is given both plain and gzipped, or was copied at two times.
import { within } from './error';
import { batchesOf } from './lines';
import { startOf, type TraceFile } from './source';

const COMPARED = 100_000;
/** This many equal lines in a row cannot be chance. A file's first line may be a header, and is not counted. */
const MATCHING_LINES = 20;

interface Start {
  file: TraceFile;
  start: string;
}

async function lengthOf(file: TraceFile): Promise<number> {
  let length = 0;
  for await (const { text } of file.text()) length += text.length;
  return length;
}

/** Where one file is a prefix of another, keeps the longer. Empty files, which log rotation leaves, are dropped too. */
async function distinct(files: TraceFile[], notes: string[]): Promise<Start[]> {
  const kept: Start[] = [];
  for (const file of files) {
    const start = (await within(file, () => startOf(file))).replaceAll('\r', '').slice(0, COMPARED).trimEnd();
    const same = kept.find((other) => other.start.startsWith(start) || start.startsWith(other.start));
    if (start === '') notes.push(`${file.name} is empty`);
    else if (!same) kept.push({ file, start });
    else {
      const isLonger =
        (await within(file, () => lengthOf(file))) > (await within(same.file, () => lengthOf(same.file)));
      const [copy, original] = isLonger ? [same.file, file] : [file, same.file];
      const other = copy.name === original.name ? 'another file of that name' : original.name;
      notes.push(`${copy.name} is left out, as ${other} has the same rows`);
      if (isLonger) Object.assign(same, { file, start });
    }
  }
  return kept;
}

function firstLinesOf(file: TraceFile, count: number): TraceFile {
  return {
    ...file,
    async *text(isStrict) {
      for await (const { lines, firstLine, share } of batchesOf(file.text(isStrict))) {
        if (firstLine > count) return;
        yield { text: `${lines.slice(0, count + 1 - firstLine).join('\n')}\n`, share };
      }
    },
  };
}

/** Counts a file's lines, and finds the line at which each of the other files' first lines appear in it. */
async function survey(
  file: TraceFile,
  heads: Map<string, { other: TraceFile; lines: string[] }>,
): Promise<{ lines: number; found: Map<TraceFile, number> }> {
  const found = new Map<TraceFile, number>();
  let [count, before] = [0, ''];
  let match: { other: TraceFile; lines: string[]; from: number; next: number } | undefined;
  for await (const { lines } of batchesOf(file.text())) {
    for (const line of lines) {
      count++;
      if (match && line !== match.lines[match.next++]) match = undefined;
      if (match?.next === MATCHING_LINES + 1 && !found.has(match.other)) found.set(match.other, match.from);
      const head = match ? undefined : heads.get(line);
      if (head && head.other !== file) match = { ...head, from: count - Number(before === head.lines[0]), next: 2 };
      before = line;
    }
  }
  return { lines: count, found };
}

/** Where file B starts in the middle of file A, A is cut off there. If all of B is inside A, B is dropped instead. */
async function withoutOverlaps(starts: Start[], notes: string[]): Promise<TraceFile[]> {
  const heads = starts.flatMap(({ file: other, start }) => {
    const lines = start.split('\n', MATCHING_LINES + 2);
    const isOfLines = lines.length > MATCHING_LINES + 1 && !/^(?:PAR1|[[{]\s*$|\[\s*\{)/.test(lines[0]);
    return isOfLines && new Set(lines).size > MATCHING_LINES / 2 ? [{ other, lines }] : [];
  });
  const files = new Map(starts.map(({ file }) => [file, file]));
  if (heads.length < 2) return [...files.values()];
  const bySecondLine = new Map(heads.map((head) => [head.lines[1], head]));
  const surveys = new Map<TraceFile, Awaited<ReturnType<typeof survey>>>();
  for (const { other: file } of heads) surveys.set(file, await within(file, () => survey(file, bySecondLine)));
  for (const [file, { lines, found }] of surveys) {
    for (const [other, from] of found) {
      if (!files.has(file) || !files.has(other)) continue;
      const isInside = (surveys.get(other)?.lines ?? 0) <= lines - from + 1;
      notes.push(
        `${isInside ? other.name : `${file.name} from line ${from} on`} is left out, as ${(isInside ? file : other).name} has the same rows`,
      );
      if (isInside) files.delete(other);
      else {
        files.set(file, firstLinesOf(file, from - 1));
        break;
      }
    }
  }
  return [...files.values()];
}

export async function withoutCopies(files: TraceFile[]): Promise<{ files: TraceFile[]; notes: string[] }> {
  const notes: string[] = [];
  const starts = files.length > 1 ? await distinct(files, notes) : [];
  return starts.length === 0 ? { files, notes: [] } : { files: await withoutOverlaps(starts, notes), notes };
}
