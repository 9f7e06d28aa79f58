// Files that people mistake for traces, and what to tell them.
import { quoted } from '../../engine/options';
import type { SampledTable } from '../table';
import { isRemark, kindOfColumn, valuesIn } from '../values/cells';
import { isDateLike } from '../values/dates';

const unpack = (kind: string): string => `the file is a ${kind} archive; unpack it, or compress it with gzip instead`;

/** The first bytes of files that people mistake for traces, as Latin-1, and what to tell them. */
const SIGNATURES = [
  ['PK\x03\x04', 'the file is a spreadsheet workbook or a zip archive; save the sheet as CSV, or unpack the archive'],
  ['\xd0\xcf\x11\xe0', 'the file is a spreadsheet workbook; save the sheet as CSV'],
  ['ARROW1', 'the file is in Arrow format; export it as Parquet or CSV'],
  ['SQLite f', 'the file is an SQLite database; export the table as CSV'],
  ['\xd4\xc3\xb2\xa1', "the file is a packet capture; use the server's or the proxy's access log"],
  [
    '\0\0\0\0\x063.1',
    'the file is a binary Gatling log, as 3.12 and later write; use the access log of the server under test',
  ],
  ['%PDF-', 'the file is a PDF document; give the log or the results that it was made from'],
  ['\x89PNG', 'the file is a picture; give the log or the results that it was made from'],
  ['\xff\xd8\xff', 'the file is a picture; give the log or the results that it was made from'],
  ['7z\xbc\xaf', unpack('7-Zip')],
  ['Rar!\x1a', unpack('RAR')],
  ['BZh91AY', unpack('bzip2')],
  ['\xfd7zXZ', unpack('.xz')],
  ['\x28\xb5\x2f\xfd', unpack('Zstandard')],
];

/** Why a file that starts with these bytes cannot be a trace. */
export function signatureProblem(start: string): string | undefined {
  return SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
}

/** The same, by its start after any gzip is unpacked. */
export function startProblem(start: string): string | undefined {
  if (/^[^\0]{1,100}\0[^]{150,260}ustar/.test(start))
    return 'the file is a tar archive; unpack it, and give its folder';
  if (start.startsWith('%PDF-')) return signatureProblem(start);
  return /^\{\s*"log"\s*:\s*\{/.test(start) && /"(?:entries|creator)"\s*:/.test(start)
    ? "the file is a HAR, which has one browser's requests to many hosts and not a server's load; use the server's access log"
    : undefined;
}

/** Why a file whose text starts like this cannot be a trace. */
export function textProblem(head: readonly string[]): string | undefined {
  const first = head.find((line) => line.trim() !== '' && !isRemark(line))?.trim();
  if (first === undefined) {
    return head.some(isRemark) ? 'the file has only comments; add rows' : 'the file is empty; export it again';
  }
  if (first.startsWith('version https://git-lfs.github.com/')) {
    return 'the file is a Git LFS pointer, not the data; fetch the data with `git lfs pull`';
  }
  if (/^<(?:!doctype|html|\?xml)/i.test(first)) {
    return 'the file is a web page or XML; download the raw file, or save the results as CSV';
  }
  if (first.split('\0', 4).length > 3) {
    return 'the file is not UTF-8 text; unpack it if it is an archive, or save it with the encoding UTF-8';
  }
  if (
    head
      .slice(0, 10)
      .join()
      .replaceAll('\x1b[', '')
      .split(/[^\P{Cc}\t]/u, 12).length > 11
  ) {
    return 'the file is binary, not UTF-8 text; if it holds OTLP or Zipkin spans as Protocol Buffers, export them as JSON';
  }
  return undefined;
}

/** Why a file that no format knows is no table either, where it looks like a log. */
export function logProblem(head: readonly string[], hasStamps: boolean): string | undefined {
  const lines = head.filter((line) => line.trim() !== '').map((line) => line.slice(0, 1000));
  if (lines.some((line) => /\] \S+ [^\s/]+\/\S+ -?\d+\/-?\d+\/\+?\d+ /.test(line))) {
    return "the file is HAProxy's TCP log, which has connections and no requests; set `option httplog`";
  }
  if (hasStamps || lines.filter((line) => /\d\d:\d\d:\d\d(?:[^,;\t ]* ){4}/.test(line)).length * 2 <= lines.length)
    return undefined;
  return `the file seems to be a text log, but its lines have no whole date and time in a known spelling; ${BY_PATTERN}`;
}

export const BY_PATTERN =
  'give the `log_format` or `LogFormat` line that wrote it, or a pattern such as `^(?<time>\\S+) .* (?<duration_ms>\\d+)$`, as `format`';

const PERCENTILE = /^(?:\d\d(?:\.\d+)?\s?%(?: line)?|p\(?\d\d(?:\.?\d+)?\)?|\d\dth pct)$/i;
const TOTAL = /^(?:(?:total )?request count|requests\/s|# ?samples|metrics\.http_reqs\..*|.*\.(?:median|p9[059]))$/i;

/** Why a table that no program's format knows has no requests in it, where its looks tell. */
export function tableProblem({ format, columns, sample }: SampledTable): string | undefined {
  const total = columns.find((name) => TOTAL.test(name));
  const percentiles = columns.filter((name) => PERCENTILE.test(name));
  if (total !== undefined || percentiles.length > 1) {
    const fix = "use a file with a row for each request, such as the server's access log";
    return `the file holds totals (${quoted(total ?? percentiles[0])}), as a load tool's summary or history does; ${fix}`;
  }
  if (format === 'json' && sample.length === 1 && !sample[0].cells.some(isDateLike)) {
    return 'the file is one JSON object, with no list of rows or spans at its top; write the rows as an array, or one on each line';
  }
  if (format === 'csv' && columns.length === 1 && kindOfColumn(valuesIn(sample, 0)) === 'text') {
    return `the file seems to be plain text, starting ${quoted(columns[0])}; give a table with commas, semicolons or tabs, or for a log, ${BY_PATTERN}`;
  }
  return undefined;
}
