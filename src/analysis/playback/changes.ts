// Every task of a short stretch, by replay.
import { queueTrack } from '../../engine/call-graph';
import { type Counter, NO_TASK } from '../../engine/replay/stream';
import type { OnProgress } from '../../traces/source';
import { AnalysisError } from '../comparison';
import { BACKLOG_CHANGES, type Happening, happeningsListener } from '../following/happenings';
import { progressUpTo, replayOf } from '../following/replay';
import type { FinishedRun } from '../runs';
import type { Staged } from './stage';
import type { Changes, Move, Spot, Stage } from './types';

/** A stretch ends with this many tasks sent, which is about as many as the eye can follow while it plays. */
export const MOST_SENT = 900;
/** Or with this many events, in a run that has far more of those than tasks. */
const MOST_EVENTS = 500_000;

/** The messages that carry a task, and the notes that end one. */
const KINDS = new Map<string, Move['kind']>([
  ...['dispatch', 'job', 'call', 'publish', 'deliver'].map((text) => [text, 'first'] as const),
  ...['forward', 'stolen', 'transfer', 'retry', 'hedge', 'redeliver'].map((text) => [text, 'again'] as const),
  ...['rejected', 'lost', 'timed out', 'failed', 'discarded', 'breaker open', 'no replica', 'dead'].map(
    (text) => [text, 'failed'] as const,
  ),
  ...['completed', 'consumed'].map((text) => [text, 'completed'] as const),
]);

class Watcher {
  readonly changes: Changes;
  untilNs = Infinity;

  private readonly units: Map<string, number>;
  private readonly sources: Map<string, number>;
  /** In some models a task that is sent again is just sent, after a note that says why. */
  private retried = NO_TASK;
  private sent = 0;

  constructor(
    private readonly stage: Stage,
    /** The track of each queue. */
    private readonly queues: readonly string[],
    private readonly fromNs: number,
  ) {
    this.changes = {
      kind: 'changes',
      levels: stage.units.map(() => [[fromNs / 1e9, null, 0]]),
      backlogs: queues.map(() => [[fromNs / 1e9, 0]]),
      moves: [],
    };
    this.units = new Map(stage.units.map(({ name }, unit) => [name, unit]));
    this.sources = new Map(stage.places.flatMap(({ name, isSource }, place) => (isSource ? [[name, place]] : [])));
  }

  hear({ atNs, task, actor, text, to, arrivesAtNs = atNs }: Happening): void {
    const isRetry = task === this.retried;
    if (text === 'retry' && to === undefined) this.retried = task;
    const kind = KINDS.get(text);
    const isEnd = kind === 'completed' || kind === 'failed';
    if (atNs > this.untilNs) return;
    if (BACKLOG_CHANGES.has(text)) this.countMessage(to ?? actor, BACKLOG_CHANGES.get(text) ?? 0, atNs);
    if (!kind || task === NO_TASK || arrivesAtNs < this.fromNs || isEnd !== (to === undefined)) return;
    const move = { from: this.spotOf(actor, to), sent: atNs / 1e9, at: arrivesAtNs / 1e9 };
    if (to === undefined) return void this.changes.moves.push({ ...move, kind });
    this.changes.moves.push({ ...move, kind: isRetry ? 'again' : kind, to: this.spotOf(to) });
    if (atNs > this.fromNs && ++this.sent === MOST_SENT) this.untilNs = atNs;
  }

  /** Changes at one instant make one entry, as do all those before the beginning. */
  count({ signal, node, value, atNs }: Counter): void {
    const column = { [this.stage.units[node].hasBatch ? 'batch' : 'cpuUtilization']: 1, cpuQueue: 2 }[signal];
    if (column === undefined || atNs > this.untilNs) return;
    const levels = this.changes.levels[node];
    const [since, busy, waiting] = levels[levels.length - 1];
    if (atNs / 1e9 > since) levels.push([atNs / 1e9, busy, waiting]);
    levels[levels.length - 1][column] = value;
  }

  private countMessage(track: string, change: number, atNs: number): void {
    const backlog = this.changes.backlogs[this.queues.indexOf(track)];
    const [since, messages] = backlog[backlog.length - 1];
    if (atNs / 1e9 > since) backlog.push([atNs / 1e9, messages]);
    backlog[backlog.length - 1][1] += change;
  }

  /** A client's caller may have the name of a replica. The one that has an arrow to `target` is then meant. */
  private spotOf(actor: string, target?: string): Spot {
    const { layout, links, units, places } = this.stage;
    const number = this.queues.indexOf(actor);
    if (number >= 0) return { place: places.findIndex(({ queue }) => queue === number) };
    const unit = this.units.get(actor);
    const place = layout && (this.sources.get(actor) ?? this.sources.get(actor.replace(/-\d+$/, '')));
    if (unit === undefined) return { place: place ?? 0 };
    if (place === undefined || target === undefined) return { unit };
    const callee = units[this.units.get(target) ?? unit].place;
    return links.some(({ from, to }) => from === units[unit].place && to === callee) ? { unit } : { place };
  }
}

/** The changes from a time on, and when they end. */
export function changesOf(
  run: FinishedRun,
  { stage, graph }: Staged,
  from: number,
  onProgress?: OnProgress,
): { changes: Changes; to: number } {
  if (run.summary.outdated) throw new AnalysisError(run.summary.outdated);
  if (stage.units.some(({ members }) => members > 1))
    throw new AnalysisError('This run has too many nodes to draw each, so single tasks cannot be shown.');
  const fromNs = Math.round(from * 1e9);
  const watcher = new Watcher(
    stage,
    (graph?.queues ?? []).map(({ name }) => queueTrack(name)),
    fromNs,
  );
  const { endSeconds } = run.details().series;
  const listener = {
    ...happeningsListener(watcher.hear.bind(watcher)),
    onCounter: watcher.count.bind(watcher),
  };
  const replay = replayOf(run, listener, progressUpTo(from / endSeconds, onProgress));
  replay.advanceTo(fromNs);
  const lastEvent = replay.eventsHandled + MOST_EVENTS;
  replay.advanceWhile(() => replay.nowNs <= watcher.untilNs && replay.eventsHandled < lastEvent);
  if (!replay.isOver) watcher.untilNs = Math.min(watcher.untilNs, replay.nowNs);
  return { changes: watcher.changes, to: Math.min(watcher.untilNs / 1e9, endSeconds) };
}
