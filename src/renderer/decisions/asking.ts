// Asks a question of a scenario: writes its lines, queues the result, and shows the answer as it comes in.
import type { QuestionChoices } from '../../scenario/question-choices';
import type { Question } from '../../scenario/questions';
import { useCompare } from '../compare/store';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { notify, whileBusy } from '../shared/notices';
import { LASTING } from './form';

export interface Subject {
  name: string;
  text: string;
  choices: QuestionChoices;
}

function placeOf(pick: string): { experiment: number; point: number } {
  const [experiment, point = 0] = pick.split('.').map(Number);
  return { experiment, point };
}

export async function openAsScenario(pick: string): Promise<void> {
  const { name, text } = await call('analysis.point', placeOf(pick));
  await useScenarios().create(name, text);
}

export function subjectOf(pick: string): Promise<Subject> {
  return whileBusy('Reading the scenario', async (job) => {
    const { name, text } = await call('analysis.point', placeOf(pick), job);
    return { name, text, choices: await call('scenarios.choices', { text, handle: null }, job) };
  });
}

export async function writeQuestion(text: string, question: Question): Promise<string> {
  const asking = (await import('../../scenario/questions')).withQuestion(text, question);
  if (asking === undefined) throw new Error('Fix the errors in this scenario first.');
  return asking;
}

/** The question goes into a copy of the run's scenario, whose name ends in `topic`. */
export async function ask({ name, text, choices }: Subject, topic: string, question: Question): Promise<void> {
  const { withName } = await import('../../scenario/text-edits');
  const title = `${name.slice(0, 150)}: ${topic}`;
  const asking = withName(await writeQuestion(text, question), title);
  const { number } = await whileBusy('Queueing', (job) =>
    call('experiments.submit', { name: title, text: asking }, job),
  );
  const scenarios = useScenarios();
  const id = await scenarios.keep(title, asking);
  useCompare().open([String(number)]);
  const action = { label: 'Show', run: () => scenarios.show(id) };
  const load = question.key === 'search' && choices.lastingLoad.length > 0 ? ` ${LASTING}` : '';
  notify({ kind: 'info', text: `The question is written into the scenario “${title}”.${load}`, action });
}

/** Queues an experiment again as a check, which reuses its runs and adds more until the verdicts are decided. */
export async function decide(experiment: number): Promise<void> {
  const { name, text } = await call('experiments.get', { experiment });
  const { number } = await whileBusy('Queueing', (job) =>
    call('experiments.submit', { name, text, isCheck: true }, job),
  );
  useCompare().open([String(number)]);
}
