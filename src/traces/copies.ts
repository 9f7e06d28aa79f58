// A log that is there twice, plain and packed or as it was at two times, must count once.
import { within } from './error';
import { startOf, type TraceFile } from './source';

const COMPARED = 100_000;

async function lengthOf(file: TraceFile): Promise<number> {
  let length = 0;
  for await (const { text } of file.text()) length += text.length;
  return length;
}

/** Of files that begin alike for as long as one of them goes, the longest. Empty ones, as rotation leaves, go too. */
export async function withoutCopies(files: TraceFile[]): Promise<{ files: TraceFile[]; notes: string[] }> {
  if (files.length === 1) return { files, notes: [] };
  const kept: { file: TraceFile; start: string }[] = [];
  const notes: string[] = [];
  const empty: TraceFile[] = [];
  for (const file of files) {
    const start = (await within(file, () => startOf(file))).replaceAll('\r', '').slice(0, COMPARED).trimEnd();
    const twin = kept.find((other) => other.start.startsWith(start) || start.startsWith(other.start));
    if (start === '') empty.push(file);
    else if (!twin) kept.push({ file, start });
    else {
      const isLonger =
        (await within(file, () => lengthOf(file))) > (await within(twin.file, () => lengthOf(twin.file)));
      const [copy, original] = isLonger ? [twin.file, file] : [file, twin.file];
      notes.push(
        `${copy.name} is left out, as ${copy.name === original.name ? 'another file of that name' : original.name} has the same rows`,
      );
      if (isLonger) Object.assign(twin, { file, start });
    }
  }
  if (kept.length === 0) return { files, notes };
  return { files: kept.map(({ file }) => file), notes: [...notes, ...empty.map(({ name }) => `${name} is empty`)] };
}
