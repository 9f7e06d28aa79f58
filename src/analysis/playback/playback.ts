// Prepares one or two runs for playing.
import { prepareEngine } from '../../engine/prepare';
import { EPISODE_KINDS, isOfOneNode } from '../../engine/result';
import { scenarioOf } from '../../scenario/point';
import type { OnProgress } from '../../traces/source';
import { AnalysisError, type Comparison } from '../comparison';
import type { Chart } from '../figures/chart';
import type { StillFigure } from '../figures/figure';
import { joinNotes } from '../figures/notes';
import { formatValue, largest } from '../format';
import { type Group, isMeasured } from '../groups';
import { nounOf } from '../nouns';
import type { FinishedRun } from '../runs';
import { changesOf } from './changes';
import { stillOf } from './frames';
import { meansOf } from './means';
import { type Staged, stageOf } from './stage';
import { type Fault, type Film, type Look, MOVE_KINDS, type Peaks, type Playback } from './types';

/** With more spans than this in what is played, the picture only flickers. */
const MOST_SPANS = 160;

/** The chosen groups that are on offer, or else the first two. A recording has no queues or cores to show. */
function playedGroups(all: readonly Group[], { playing }: Comparison): Group[] {
  const groups = all.filter((group) => !isMeasured(group));
  const chosen = playing.groups.flatMap((key) => groups.find((group) => group.key === key) ?? []);
  return chosen.length > 0 ? chosen : groups.slice(0, 2);
}

/** Loads what a replay of single tasks needs. */
export async function preparePlayback(groups: readonly Group[], view: Comparison): Promise<void> {
  if (view.playing.tasksFrom === null) return;
  for (const { point } of playedGroups(groups, view)) await prepareEngine(scenarioOf(point.settings));
}

function faultsOf(run: FinishedRun, { stage, firsts, nodeNames }: Staged): Fault[] {
  const units = new Map(
    stage.units.flatMap(({ members }, unit) => (members === 1 ? [[nodeNames[firsts[unit]], unit]] : [])),
  );
  return run
    .details()
    .series.episodes.filter(isOfOneNode)
    .flatMap(({ node, ...episode }) => {
      const unit = units.get(node);
      return unit === undefined ? [] : [{ ...episode, unit }];
    });
}

function peaksOf(films: readonly Film[], from: number, to: number): Peaks {
  const peaks = films.map(({ record, stage }): Peaks => {
    const ofBatches = <Row>(rows: Row[]): Row[] => rows.filter((_, unit) => stage.units[unit].hasBatch);
    if (record.kind === 'changes')
      return {
        waiting: largest(record.levels.flat().map(([at, , waiting]) => (at <= to ? waiting : 0))),
        batch: largest(
          ofBatches(record.levels)
            .flat()
            .map(([at, batch]) => (at <= to ? batch : 0)),
        ),
        backlog: largest(record.backlogs.flat().map(([at, messages]) => (at <= to ? messages : 0))),
        rate: 0,
      };
    const [first, last] = [from, to].map((seconds) => Math.floor(seconds / record.spanSeconds));
    const peak = (rows: (number | null)[][]): number =>
      largest(rows.flatMap((row) => row.slice(Math.max(0, first - 1), last + 2)));
    return {
      waiting: peak(record.waiting),
      batch: peak(ofBatches(record.busy)),
      backlog: peak(record.backlogs),
      rate: peak(record.rates),
    };
  });
  const most = (key: keyof Peaks): number => largest(peaks.map((each) => each[key]));
  return { waiting: most('waiting'), batch: Math.ceil(most('batch')), backlog: most('backlog'), rate: most('rate') };
}

function lookOf(films: readonly Film[], from: number, to: number): Look {
  const faults = films.flatMap((film) => film.faults).filter((fault) => fault.from <= to && fault.to > from);
  const moves = films.flatMap(({ record }) => (record.kind === 'changes' ? record.moves : []));
  const shares = films.flatMap(({ record }) =>
    record.kind === 'changes' ? record.levels.flat().map(([, busy]) => busy) : record.busy.flat(),
  );
  return {
    peaks: peaksOf(films, from, to),
    faults: EPISODE_KINDS.flatMap((kind) => faults.find((fault) => fault.kind === kind)?.kind ?? []),
    moves: MOVE_KINDS.filter((kind) => moves.some((move) => move.kind === kind && move.sent <= to)),
    hasCores: films.some(({ stage }) => stage.units.some(({ hasBatch }) => !hasBatch)),
    hasCoreless: shares.includes(null),
  };
}

/** Over the view's zoom from stored series, or with `playing.tasksFrom` a short stretch of single tasks. */
export function playbackOf(groups: readonly Group[], view: Comparison, onProgress?: OnProgress): Playback {
  const played = playedGroups(groups, view);
  if (played.length === 0)
    throw new AnalysisError(
      groups.length > 0
        ? 'A measured run has no queues or cores to play back.'
        : 'None of the chosen runs has finished.',
    );
  const runs = played.map((group) => group.runs[0]);
  const series = runs.map((run) => run.details().series);
  const end = largest(series.map(({ endSeconds }) => endSeconds));
  const { tasksFrom } = view.playing;
  if (tasksFrom !== null && tasksFrom >= end) throw new AnalysisError(`The run ends at ${formatValue(end, 's')}.`);
  const zoom = view.window && view.window[0] < end ? view.window : [0, end];
  const from = tasksFrom ?? zoom[0];
  let to = tasksFrom === null ? Math.min(zoom[1], end) : end;

  let span = largest(series.map(({ bucketSeconds }) => bucketSeconds));
  while (span * MOST_SPANS < to - from) span *= 2;
  const films = runs.map((run, index): Film => {
    const staged = stageOf(run);
    const { endSeconds } = series[index];
    const film = { name: played[index].name, stage: staged.stage, faults: faultsOf(run, staged), endSeconds };
    if (tasksFrom === null) return { ...film, record: meansOf(run, staged, span) };
    const { changes, to: until } = changesOf(run, staged, from, (share) => onProgress?.((index + share) / runs.length));
    if (until < endSeconds) to = Math.min(to, until);
    return { ...film, record: changes };
  });

  const has = (holds: (stage: Film['stage']) => unknown): boolean => films.some(({ stage }) => holds(stage));
  const cut = series.find(({ episodesCutAt }) => episodesCutAt !== null)?.episodesCutAt;
  const note = joinNotes(
    ...(tasksFrom === null
      ? [
          `Means over ${formatValue(span, 's')}, blended from one to the next.`,
          has(({ layout }) => !layout) && "A line's width is the rate at which its node completes tasks.",
          films.some(({ record }) => record.kind === 'means' && record.isShared) &&
            "This run has no rate for each calling service, so they share one as the scenario's means would.",
        ]
      : [
          `Each dot is a ${nounOf(played)}, from a replay. It arrives at its true time, and a very short trip is stretched to be seen.`,
        ]),
    has(({ units }) => units.some(({ members }) => members > 1)) &&
      'A column is the mean of several nodes, and shows no faults.',
    typeof cut === 'number' && `Faults after ${formatValue(cut, 's')} were too many to keep.`,
    played.some((group) => group.runs.length > 1) && 'From the first replication.',
  );
  return { films, from, to, look: lookOf(films, from, to), note };
}

/** The middle of the span in which the most tasks and messages wait. */
function fullestMoment({ films: [{ record }], from, to }: Playback): number {
  if (record.kind === 'changes') return (from + to) / 2;
  const spans = record.waiting[0]
    .map((_, span) => ({
      at: (span + 0.5) * record.spanSeconds,
      waiting: [...record.waiting, ...record.backlogs].reduce((sum, row) => sum + row[span], 0),
    }))
    .filter(({ at }) => at >= from && at <= to);
  return spans.sort((a, b) => b.waiting - a.waiting).at(0)?.at ?? from;
}

/** One moment of a playback, as a figure. */
function still(groups: readonly Group[], view: Comparison): StillFigure {
  const playback = playbackOf(groups, view);
  const { from, to } = playback;
  const at = view.playing.at ?? fullestMoment(playback);
  if (at < from || at > to)
    throw new AnalysisError(`Choose a moment from ${formatValue(from, 's')} to ${formatValue(to, 's')}.`);
  return stillOf(playback, at);
}

export const PLAYBACK: Chart = {
  name: 'playback',
  reads: [],
  build: still,
  prepare: preparePlayback,
  showsMoment: true,
};
