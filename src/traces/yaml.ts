// Writes a new scenario for people to read. Its settings are plain data, in which these nodes may stand for values.
import { Document, type Node, visit } from 'yaml';

const CREATING = { aliasDuplicateObjects: false };
const PRINTING = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true };
const COMMENT_LINE = /\S.{0,65}(?= |$)|\S+/g;

/** A value that is written on one line, with a comment after it if one is given. */
export function inline(value: unknown, comment?: string): Node {
  const node = new Document(value, { ...CREATING, flow: true }).contents as Node;
  node.comment = comment && ` ${comment}`;
  return node;
}

/** A mapping with one line for each key. Keys whose value is undefined are left out. */
export function linePerKey(mapping: object): Record<string, Node> {
  const entries = Object.entries(mapping).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, inline(value)]));
}

/** Each of `remarks` becomes a wrapped comment at the top. */
export function yamlOf(value: unknown, remarks: readonly string[] = []): string {
  const document = new Document(value, CREATING);
  // A name such as `GET /items/{id}` is quoted everywhere, so that the user can also paste it between braces.
  visit(document, {
    Scalar(_, node) {
      if (/[[\]{},]/.test(String(node.value)) && !String(node.value).includes('"')) node.type = 'QUOTE_DOUBLE';
    },
  });
  const lines = remarks.flatMap((remark) => remark.replace(/[\p{Cc}\s]+/gu, ' ').match(COMMENT_LINE) ?? []);
  (document.contents as Node).commentBefore = lines.map((line) => ` ${line}`).join('\n');
  return printed(document);
}

const LONGEST_LINE = 100;
const LONG_PERCENTILES = /^( *)(- )?(\w+): \{ type: empirical, percentiles: \{ (.*) \} \}$/gm;

/** A long list of percentiles gets lines of its own. */
export function printed(document: Document): string {
  const folded = (line: string, spaces: string, dash = '', key: string, list: string): string => {
    if (line.length <= LONGEST_LINE) return line;
    const indent = ' '.repeat(spaces.length + dash.length + 2);
    const room = Math.max(30, LONGEST_LINE - indent.length - 6);
    const rows = list.match(new RegExp(`\\S.{0,${room}}(?:,|$)`, 'g')) ?? [list];
    const body = `${indent}  { ${rows.join(`\n${indent}    `)} }`;
    return `${spaces}${dash}${key}:\n${indent}type: empirical\n${indent}percentiles:\n${body}`;
  };
  return document.toString(PRINTING).replace(LONG_PERCENTILES, folded);
}
