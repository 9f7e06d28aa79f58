import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Example } from './api';
import { PATHS } from './paths';

/** The questions in the order shown, each with the file name prefixes of its examples. The longest matching prefix wins. */
const QUESTIONS: [question: string, starts: string[]][] = [
  ['Which policy keeps latency low?', ['06', '2', '32']],
  ['How much capacity is enough?', ['3']],
  ['Where does a system of services spend its time?', ['4']],
  ['What happens when something fails?', ['15', '24', '25', '5']],
  ['What do CPU limits, pauses and deploys do?', ['7']],
  ['What do queues, pools and rate limits do?', ['8']],
  ['How should a language model be served?', ['9']],
  ['What would my own traffic do?', ['31', '6']],
  ['Does it agree with queueing theory?', ['05', '07', '08', '09']],
  ['What did the two original simulators find?', ['0', '1']],
];

function rankOf(file: string): number {
  const rankFor = (length: number): number =>
    QUESTIONS.findIndex(([, starts]) => starts.includes(file.slice(0, length)));
  return rankFor(2) >= 0 ? rankFor(2) : rankFor(1);
}

export function listExamples(): Example[] {
  const answers = JSON.parse(readFileSync(join(PATHS.examples, 'answers.json'), 'utf8')) as Record<
    string,
    Example['answer']
  >;
  return readdirSync(PATHS.examples)
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => {
      const text = readFileSync(join(PATHS.examples, file), 'utf8');
      const { name, description } = parse(text) as Pick<Example, 'name' | 'description'>;
      const questionRank = rankOf(file);
      return { question: QUESTIONS[questionRank][0], questionRank, name, description, text, answer: answers[name] };
    });
}
