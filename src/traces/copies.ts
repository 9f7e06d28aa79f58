// Rows that are there twice must count once: a log both plain and packed, or copies of it from different times.
import { within } from './error';
import { batchesOf } from './lines';
import { startOf, type TraceFile } from './source';

const COMPARED = 100_000;
/** So many lines in a row are not the same in two logs by chance. The first line may be a header, and is not among them. */
const TELLING_LINES = 20;

interface Start {
  file: TraceFile;
  start: string;
}

async function lengthOf(file: TraceFile): Promise<number> {
  let length = 0;
  for await (const { text } of file.text()) length += text.length;
  return length;
}

/** Of files that begin alike for as long as one of them goes, the longest. Empty ones, as rotation leaves, go too. */
async function distinct(files: TraceFile[], notes: string[]): Promise<Start[]> {
  const kept: Start[] = [];
  for (const file of files) {
    const start = (await within(file, () => startOf(file))).replaceAll('\r', '').slice(0, COMPARED).trimEnd();
    const twin = kept.find((other) => other.start.startsWith(start) || start.startsWith(other.start));
    if (start === '') notes.push(`${file.name} is empty`);
    else if (!twin) kept.push({ file, start });
    else {
      const isLonger =
        (await within(file, () => lengthOf(file))) > (await within(twin.file, () => lengthOf(twin.file)));
      const [copy, original] = isLonger ? [twin.file, file] : [file, twin.file];
      const other = copy.name === original.name ? 'another file of that name' : original.name;
      notes.push(`${copy.name} is left out, as ${other} has the same rows`);
      if (isLonger) Object.assign(twin, { file, start });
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

/** How many lines a file has, and from which of them on it has the lines that each of some others begins with. */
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
      if (match?.next === TELLING_LINES + 1 && !found.has(match.other)) found.set(match.other, match.from);
      const head = match ? undefined : heads.get(line);
      if (head && head.other !== file) match = { ...head, from: count - Number(before === head.lines[0]), next: 2 };
      before = line;
    }
  }
  return { lines: count, found };
}

/** A file that another begins within ends there, unless that other lies wholly within it. */
async function withoutOverlaps(starts: Start[], notes: string[]): Promise<TraceFile[]> {
  const heads = starts.flatMap(({ file: other, start }) => {
    const lines = start.split('\n', TELLING_LINES + 2);
    const isOfLines = lines.length > TELLING_LINES + 1 && !/^(?:PAR1|[[{]\s*$|\[\s*\{)/.test(lines[0]);
    return isOfLines && new Set(lines).size > TELLING_LINES / 2 ? [{ other, lines }] : [];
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
