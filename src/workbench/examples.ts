import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Example } from './api';
import { PATHS } from './paths';

/** By the first digit of the file's name. */
const TOPICS = [
  'Malcolm nodes and queueing',
  'Executors that crash',
  'Policies and faults',
  'Your own traces, policies and questions',
];

export function listExamples(): Example[] {
  return readdirSync(PATHS.examples)
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => {
      const text = readFileSync(join(PATHS.examples, file), 'utf8');
      const { name, description } = parse(text) as Pick<Example, 'name' | 'description'>;
      return { topic: TOPICS[Number(file[0])], name, description, text };
    });
}
