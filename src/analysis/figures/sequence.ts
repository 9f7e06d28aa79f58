// A sequence diagram of one task, or of a stretch of time.
import { prepareEngine } from '../../engine/prepare';
import { NO_TASK } from '../../engine/replay/stream';
import { scenarioOf } from '../../scenario/point';
import type { OnProgress } from '../../traces/source';
import { unique } from '../collections';
import { AnalysisError, type Comparison } from '../comparison';
import { Excerpt } from '../following/excerpt';
import type { Happening } from '../following/happenings';
import { changesOf, shortened } from '../following/omission';
import { follow as followRun, progressUpTo } from '../following/replay';
import { TaskStory, type Way } from '../following/story';
import { formatValue, scaleFor } from '../format';
import { focusOf, type Group } from '../groups';
import { nounOf, worded } from '../nouns';
import { type FinishedRun, replicationAmong, slowestRunOf } from '../runs';
import type { Chart } from './chart';
import type { SequenceFigure } from './figure';
import { joinNotes } from './notes';

const MAX_STEPS = 150;
const MAX_ACTORS = 12;

const WAY_WORDS: Record<Way, string> = {
  waiting: 'waiting',
  running: 'running',
  'waiting for IO': 'waiting for IO',
  IO: 'in IO',
  failure: 'held up by crashes',
  between: 'on its way',
};

interface Account {
  subject: string;
  lines: Happening[];
  actors: string[];
  note: string;
}

function actorsIn(lines: readonly Happening[]): string[] {
  return unique(lines.flatMap(({ actor, to }) => [actor, to ?? actor]));
}

function among(lines: readonly Happening[], actors: readonly string[]): Happening[] {
  return lines.flatMap((line) => {
    if (actors.includes(line.actor) && actors.includes(line.to ?? line.actor)) return [line];
    return line.omitted && line.omitted.count > 1 ? [{ ...line, actor: actors[0] }] : [];
  });
}

function actorsNote(all: readonly string[]): string | false {
  return all.length > MAX_ACTORS && `Only ${MAX_ACTORS} of ${all.length} actors are drawn.`;
}

function ofExcerpt(run: FinishedRun, { from, to }: { from: number; to: number }, onProgress?: OnProgress): Account {
  const excerpt = new Excerpt(from * 1e9, to * 1e9);
  followRun(run, excerpt, progressUpTo(to / run.details().series.endSeconds, onProgress));
  if (excerpt.happenings.length === 0)
    throw new AnalysisError('Nothing happens in this stretch of time. Choose a longer one.');
  const all = actorsIn(excerpt.happenings);
  const actors = all.slice(0, MAX_ACTORS);
  const lines = among(excerpt.happenings, actors);
  return {
    subject: `From ${formatValue(from, 's')} to ${formatValue(to, 's')}`,
    lines: lines
      .slice(0, MAX_STEPS)
      .map((line) => (line.task === NO_TASK ? line : { ...line, text: `#${line.task} ${line.text}` })),
    actors,
    note: joinNotes(lines.length > MAX_STEPS && `Only the first ${MAX_STEPS} steps are drawn.`, actorsNote(all)),
  };
}

function ofTask(run: FinishedRun, task: number | null, isSlowestRun: boolean, onProgress?: OnProgress): Account {
  const { tasks, slowestTask, latency } = run.summary;
  const noun = nounOf([run]);
  if (task === null) throw new AnalysisError(`No measured ${noun} completed in this run.`);
  if (task > tasks.arrived) throw new AnalysisError(`This run has only ${tasks.arrived} ${noun}s.`);
  const story = new TaskStory(task);
  const endNs = followRun(run, story, progressUpTo(task / tasks.arrived, onProgress));
  if (endNs !== undefined) story.runEnds(endNs);

  // Where there are too many actors, those at which it began and ended come first, and those that only talk last.
  const { lines } = story;
  const places = lines.filter(({ to }) => to === undefined).reverse();
  const all = actorsIn([lines[0], ...places.filter(({ text }) => text === 'completed'), ...places, ...lines]);
  const actors = all.slice(0, MAX_ACTORS);
  const spent = [...story.spent]
    .sort(([, a], [, b]) => b - a)
    .map(([way, ns]) => `${formatValue(ns / 1e9, 's')} ${WAY_WORDS[way]}`);
  const rank = isSlowestRun && task === slowestTask ? `, the slowest (${formatValue(latency.max, 's')})` : '';
  return {
    subject: worded(`Task ${task}${rank}`, noun),
    lines: shortened(among(lines, actors), MAX_STEPS),
    actors,
    note: joinNotes(spent.length > 0 && `It spent ${new Intl.ListFormat('en').format(spent)}.`, actorsNote(all)),
  };
}

/** Each state from the line that begins it to the one that ends it. A crash ends all at its actor. */
function barsOf(lines: readonly Happening[], actors: readonly string[]): SequenceFigure['bars'] {
  const changes = lines.flatMap((line, step) => changesOf(line).map((change) => ({ ...change, step })));
  return changes.flatMap(({ state, actor, task, step }, index) => {
    const end = changes
      .slice(index + 1)
      .find((later) => later.actor === actor && (later.task === task || later.state === 'failure'));
    if (!state || end?.step === step || !actors.includes(actor)) return [];
    return [{ actor: actors.indexOf(actor), state, firstStep: step, lastStep: end?.step ?? lines.length - 0.5 }];
  });
}

export function sequence(
  groups: readonly Group[],
  view: Comparison,
  _isComplete?: boolean,
  onProgress?: OnProgress,
): SequenceFigure {
  const group = focusOf(groups, view);
  const { follow } = view;
  const slowest = slowestRunOf(group.runs);
  const run =
    follow === 'slowest' ? slowest : replicationAmong(group.runs, 'task' in follow ? follow.replication : null);
  if (run.summary.outdated) throw new AnalysisError(run.summary.outdated);
  const { subject, lines, note, ...account } =
    follow !== 'slowest' && 'from' in follow
      ? ofExcerpt(run, follow, onProgress)
      : ofTask(run, follow === 'slowest' ? run.summary.slowestTask : follow.task, run === slowest, onProgress);

  const sources = new Set(
    lines.filter(({ text }) => /^(#\d+ )?(arrives|dispatch)$/.test(text)).map(({ actor }) => actor),
  );
  const actors = account.actors.toSorted(
    (a, b) => Number(sources.has(b)) - Number(sources.has(a)) || a.localeCompare(b, 'en', { numeric: true }),
  );
  const scale = scaleFor('s', lines[lines.length - 1].atNs / 1e9);
  const inUnit = (ns: number): number => (ns / 1e9) * scale.factor;
  return {
    kind: 'sequence',
    title: `${subject}: ${group.name}`,
    actors,
    timeUnit: scale.unit,
    steps: lines.map(({ atNs, task, actor, text, to, arrivesAtNs = atNs }) => ({
      time: inUnit(atNs),
      task: task === NO_TASK ? null : task,
      text: `${text}${arrivesAtNs > atNs ? ` · ${formatValue((arrivesAtNs - atNs) / 1e9, 's')}` : ''}`,
      from: actors.indexOf(actor),
      ...(to === undefined ? {} : { to: actors.indexOf(to), arrives: inUnit(arrivesAtNs) }),
    })),
    bars: barsOf(lines, actors),
    note: joinNotes(
      note,
      group.runs.length > 1 &&
        `From replication ${run.replication}${follow === 'slowest' ? `, whose slowest ${nounOf([run])} is the slowest in all ${group.runs.length}` : ''}.`,
      'Steps are in order, not to scale. An arrow starts when it is sent and gives its delay.',
    ),
  };
}

export const SEQUENCE: Chart = {
  name: 'sequence',
  reads: ['focus', 'follow'],
  build: sequence,
  prepare: (groups, view) => prepareEngine(scenarioOf(focusOf(groups, view).point.settings)),
  isReplayed: true,
  isLeftOutOfReports: true,
};
