// Turns the schema's issues into findings that name the key and a fix.
import type { z } from 'zod';
import type { Finding, Path } from '../engine/model';
import { quoted } from '../engine/options';
import { valueAt } from './data';

type Issue = z.core.$ZodIssue;

/** `isAboutKey` puts the marker on the key instead of its value. */
export interface PlacedFinding extends Finding {
  isAboutKey?: boolean;
}

const EXAMPLES: Record<string, string> = {
  duration: '10s',
  nodes: '[{ cores: 4 }]',
  workload: '{ load: 0.8, cpu: 1ms }',
  cpu: '1ms',
  clients: '[{ gap: 1s, work: 500ms }]',
  executors: '[{ count: 4 }]',
  gap: '1s',
  work: '500ms',
  dispatcher: '{ policy: random }',
  balancer: '{ policy: random }',
  heartbeat: '{ interval: 1ms }',
  network: '{ latency: 50us }',
  objective: '{ p99: 20ms }',
  parameter: 'workload.load',
  file: 'requests.csv',
  code: '"function pick(nodes) { return nodes[0]; }"',
  trace: '{ file: jobs.swf }',
  sweep: '{ workload.load: [0.5, 0.9] }',
};

const KINDS: Record<string, string> = {
  object: 'a mapping of keys',
  record: 'a mapping of keys',
  array: 'a list',
  number: 'a number',
  int: 'a whole number',
  boolean: '`true` or `false`',
  string: 'text',
};

export function findingsOf(issues: readonly Issue[], data: unknown, base: Path = []): PlacedFinding[] {
  return issues.flatMap((issue): PlacedFinding[] => {
    const path = [...base, ...(issue.path as Path)];
    if (issue.code === 'unrecognized_keys') {
      const messages = issue.message.split('\n');
      return issue.keys.map((key, index) => ({
        severity: 'error',
        path: [...path, key],
        message: messages[index],
        isAboutKey: true,
      }));
    }
    // Of a union's forms, the user meant the one that has the shape of what they wrote.
    const meant = issue.code === 'invalid_union' ? issue.errors.find((form) => !form.some(isOtherShape)) : undefined;
    if (meant) return findingsOf(meant, data, path);
    return [{ severity: 'error', path, message: `${subjectOf(path)} ${complaint(issue, path, valueAt(data, path))}` }];
  });
}

function isOtherShape(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  return issue.code === 'invalid_union'
    ? issue.errors.every((form) => form.some(isOtherShape))
    : issue.code === 'invalid_type';
}

function subjectOf(path: Path): string {
  const last = path.at(-1);
  return typeof last === 'number' ? `entry ${last + 1} of ${quoted(path.at(-2))}` : quoted(last);
}

function complaint(issue: Issue, path: Path, value: unknown): string {
  const key = String(path.at(-1));
  const example = Object.hasOwn(EXAMPLES, key) ? `, such as \`${key}: ${EXAMPLES[key]}\`` : '';
  const isShapeIssue = issue.code === 'invalid_type' || (issue.code === 'invalid_union' && issue.errors.length > 0);
  if (isShapeIssue && value === undefined) return `is missing; add it${example}`;
  if (isShapeIssue && value === null) return `is empty; give it a value${example}`;
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}${example || numberFix(issue.expected, value)}`;
    case 'invalid_union':
      if (path.length === 2 && path[0] === 'sweep')
        return 'needs a list of values, such as `[1, 2]`, or `{ from, to, step }`';
      return isShapeIssue ? `cannot be ${shapeOf(value)}; give a single value${example}` : issue.message;
    case 'too_small':
      if (issue.origin === 'array') return 'needs at least one entry';
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
    case 'too_big':
      return `is over the limit of ${issue.maximum.toLocaleString('en')}${{ array: ' entries', string: ' characters' }[issue.origin as string] ?? ''}`;
    default:
      return issue.message;
  }
}

function shapeOf(value: unknown): string {
  if (Array.isArray(value)) return 'a list (to try several values, use `sweep`)';
  return typeof value === 'object' ? 'a mapping' : quoted(value);
}

/** The number that someone meant by `80%`, `0,8` or `"4"`. */
function numberFix(expected: string, value: unknown): string {
  const match = expected === 'number' && typeof value === 'string' && /^(\d+(?:\.\d+|,\d\d?)?)\s*(%?)$/.exec(value);
  return match ? `; write \`${Number(`${match[1].replace(',', '.')}e${match[2] ? -2 : 0}`)}\`` : '';
}
