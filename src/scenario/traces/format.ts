// Tells a trace's format from its content, since its name may say nothing.
import type { TraceFormat } from './preview';
import { isSwf } from './swf';

const unpack = (kind: string): string => `the file is a ${kind} archive; unpack it, or compress it with gzip instead`;

/** The first bytes of files that people mistake for traces, as Latin-1, and what to tell them. */
const SIGNATURES = [
  ['PK\x03\x04', 'the file is a spreadsheet workbook or a zip archive; save the sheet as CSV, or unpack the archive'],
  ['\xd0\xcf\x11\xe0', 'the file is a spreadsheet workbook; save the sheet as CSV'],
  ['PAR1\x15', 'the file is in Parquet format; export it as CSV'],
  ['Rar!\x1a', unpack('RAR')],
  ['BZh91AY', unpack('bzip2')],
  ['\xfd7zXZ', unpack('.xz')],
  ['\x28\xb5\x2f\xfd', unpack('Zstandard')],
];

/** Why a file that starts with these bytes cannot be a trace. */
export function signatureProblem(start: string): string | undefined {
  return SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
}

/** A comment, or the code fence of a pasted file. */
export function isRemark(line: string): boolean {
  return /^\s*(?:#|\/\/|```)/.test(line);
}

export function formatOf(head: readonly string[]): { format: TraceFormat } | { problem: string } {
  const lines = head.map((line) => line.trim()).filter((line) => line !== '' && !isRemark(line));
  const [first, second = ''] = lines;
  if (first === undefined) {
    return {
      problem: head.some(isRemark) ? 'the file has only comments; add rows' : 'the file is empty; export it again',
    };
  }
  if (first.startsWith('version https://git-lfs.github.com/')) {
    return { problem: 'the file is a Git LFS pointer, not the data; fetch the data with `git lfs pull`' };
  }
  if (/^<(?:!doctype|html|\?xml)/i.test(first)) {
    return { problem: 'the file is a web page or XML; download the raw file, or save the results as CSV' };
  }
  if (first.split('\0', 4).length > 3) {
    return { problem: 'the file is not UTF-8 text; unpack it if it is an archive, or save it with the encoding UTF-8' };
  }
  if (first === '{' || /^\[\s*[{[]/.test(first + second.slice(0, 1))) {
    return {
      problem: "the file is one JSON value, not JSON Lines; write one object on each line, as `jq -c '.[]'` does",
    };
  }
  const start = lines.slice(0, 10);
  if (start.filter((line) => /^\{\s*"/.test(line)).length * 2 >= start.length) return { format: 'jsonl' };
  return { format: isSwf(lines) ? 'swf' : 'csv' };
}
