// Labeled Tab-separated Values: each field is `label:value`.
import { type LineFormat } from '../table';
import { labelledLog, type LineParser, parsedLines } from './text-log';

/** The first label may follow a prefix. */
const FIRST = /(?:^| )([a-z_][\w.-]{0,63}):(?! |\/\/)(.*)$/i;
const LATER = /^([a-z_][\w.-]{0,63}):(.*)$/i;

/** Labels and values, in turn. */
const pairsOn: LineParser = (line) => {
  const fields = line.trimEnd().split('\t');
  const pairs: string[] = [];
  for (const field of fields) {
    const match = (pairs.length === 0 ? FIRST : LATER).exec(field);
    if (!match) return undefined;
    pairs.push(match[1], match[2].startsWith('[') && match[2].endsWith(']') ? match[2].slice(1, -1) : match[2]);
  }
  return fields.length > 1 ? pairs : undefined;
};

export const ltsv: LineFormat = (head) => {
  const rows = parsedLines(head, pairsOn);
  // The title of a table may look the same.
  if (rows.length * 2 < head.filter((line) => line.includes('\t')).length) return undefined;
  return labelledLog(head, pairsOn);
};
