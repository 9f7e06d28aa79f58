// Finds what a task's client was really waiting for at each moment, by walking its slices backwards from the end.
import type { Slice } from './stream';

export interface CriticalPath {
  /** An activity is on the path from its beginning until this time. */
  activities: Map<Slice, number>;
  /** The attempt that each call on the path was waiting for, and until when the path stays in that call. */
  attempts: Map<Slice, number>;
}

/** The attempt that ended the call, or else the latest that it was waiting for at `untilNs`. */
function awaitedAttempt({ children, lastEnded, toNs }: Slice, untilNs: number): Slice {
  if (untilNs === toNs && lastEnded?.toNs === untilNs) return lastEnded;
  const begun = children.filter(({ fromNs }) => fromNs < untilNs);
  return begun.findLast((attempt) => attempt.toNs >= untilNs) ?? begun.at(-1) ?? children[0];
}

/** The children that an attempt or a visit waited for up to `untilNs`, latest first, each with when it stopped waiting. */
function awaitedChildren({ children, lastEnded, fromNs }: Slice, untilNs: number): [Slice, number][] {
  const path: [Slice, number][] = [];
  let expected = lastEnded;
  for (let atNs = untilNs; atNs > fromNs;) {
    const child = expected?.toNs === atNs ? expected : latestBefore(children, atNs);
    if (!child) break;
    path.push([child, Math.min(atNs, child.toNs)]);
    atNs = child.fromNs;
    expected = child.after;
  }
  return path;
}

/** The last awaited child that was open just before `atNs`. If there was none, the one that had ended last. */
function latestBefore(children: readonly Slice[], atNs: number): Slice | undefined {
  let latest: Slice | undefined;
  for (const child of children) {
    if (!child.isAwaited || child.fromNs >= atNs) continue;
    if (!latest || Math.min(child.toNs, atNs) >= Math.min(latest.toNs, atNs)) latest = child;
  }
  return latest;
}

/** A call that was cut short, as by a timeout, is followed into whatever it was doing at that moment. */
export function criticalPathOf(call: Slice, endNs: number): CriticalPath {
  const path: CriticalPath = { activities: new Map(), attempts: new Map() };
  const pending: [Slice, number][] = [[call, endNs]];
  // A loop over an array also meets what is added during it, and a deep tree cannot overflow the stack.
  for (const [slice, untilNs] of pending) {
    if (slice.kind === 'activity') path.activities.set(slice, untilNs);
    else if (slice.kind === 'call') {
      const attempt = awaitedAttempt(slice, untilNs);
      path.attempts.set(attempt, untilNs);
      pending.push([attempt, Math.min(untilNs, attempt.toNs)]);
    } else for (const child of awaitedChildren(slice, untilNs)) pending.push(child);
  }
  return path;
}
