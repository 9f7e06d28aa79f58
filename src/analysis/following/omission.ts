// Leaves happenings out of a diagram without losing count of them, or of the states that they change.
import type { Happening } from './happenings';

/** How many steps at each end of a task's story always stay. */
const END_STEPS = 25;

/** The changes of state that a line of the diagram makes. */
export function changesOf(line: Happening): Happening[] {
  return line.omitted?.changes ?? (line.state === undefined ? [] : [line]);
}

/** Adds `next` to the line of omissions that ends `lines`, or starts one. */
export function omit(lines: Happening[], next: Happening, words: string): void {
  const last = lines.at(-1);
  const { atNs, task, actor } = last?.omitted ? (lines.pop() as Happening) : next;
  const before = last?.omitted ?? { count: 0, crashes: 0, changes: [] };
  const added = next.omitted ?? { count: 1, crashes: Number(next.state === 'failure'), changes: changesOf(next) };
  const [count, crashes] = [before.count + added.count, before.crashes + added.crashes];
  // Of equal changes, only the last can still hold when the omissions end.
  const isRepeated = (change: Happening): boolean =>
    added.changes.some(
      (each) => each.actor === change.actor && each.task === change.task && each.state === change.state,
    );
  const changes = [...before.changes.filter((change) => !isRepeated(change)), ...added.changes];
  const among = crashes === 0 ? '' : `, with ${crashes === 1 ? '1 crash' : `${crashes.toLocaleString('en')} crashes`}`;
  const text = `… ${count.toLocaleString('en')} more ${words}${among}`;
  // One happening takes no more room than a line about it would.
  lines.push({ ...(count === 1 ? next : { atNs, task, actor, text }), omitted: { count, crashes, changes } });
}

/** At most `limit` lines, with both ends and the completion. Messages go first, and if need be all of the middle. */
export function shortened(lines: readonly Happening[], limit: number): Happening[] {
  const keeping = (ends: number, isKept: (line: Happening) => boolean): Happening[] => {
    const kept: Happening[] = [];
    lines.forEach((line, index) => {
      const isAtAnEnd = index < ends || index >= lines.length - ends;
      if (isAtAnEnd || line.text === 'completed' || isKept(line)) kept.push(line);
      else omit(kept, line, 'left out');
    });
    return kept;
  };
  if (lines.length <= limit) return [...lines];
  const withoutMessages = keeping(END_STEPS, ({ to, omitted }) => to === undefined && !omitted);
  return withoutMessages.length <= limit ? withoutMessages : keeping(Math.floor(limit / 3), () => false);
}
