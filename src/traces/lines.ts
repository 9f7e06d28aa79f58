// Cuts a file's text into lines.
import { TRACE_LIMITS } from '../engine/trace-options';
import { formatCount, fileError } from './error';
import type { TextPiece } from './source';

/** Whole lines, without their ends. */
export interface Batch {
  lines: string[];
  firstLine: number;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
  /** The file's last line, where that has no end. */
  isUnended?: true;
}

export async function* batchesOf(
  pieces: AsyncIterable<TextPiece>,
  longest: number = TRACE_LIMITS.lineLength,
): AsyncGenerator<Batch> {
  let firstLine = 1;
  let rest = '';
  let endedInReturn = false;
  for await (const { text, share } of pieces) {
    if (text === '') continue;
    const fresh: string = endedInReturn && text.startsWith('\n') ? text.slice(1) : text;
    endedInReturn = fresh.endsWith('\r');
    const lines = fresh.split(fresh.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = rest + lines[0];
    if (lines[0].length > longest) {
      throw fileError(
        `line ${firstLine} is over the limit of ${formatCount(longest)} characters; write one row on each line`,
      );
    }
    rest = lines.pop() as string;
    if (lines.length > 0) yield { lines, firstLine, share };
    firstLine += lines.length;
  }
  if (rest !== '') yield { lines: [rest], firstLine, share: 1, isUnended: true };
}
