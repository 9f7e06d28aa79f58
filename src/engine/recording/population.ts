import type { Finding } from '../findings';
import { quoted } from '../options';

export interface MemberGroup {
  name: string;
  count: number;
}

/** The most tracks that a signal keeps besides the cluster's. It bounds the size of a stored run. */
const MAX_TRACKS = 256;

export function memberNames({ name, count }: MemberGroup): string[] {
  return count === 1 ? [name] : Array.from({ length: count }, (_, index) => `${name}-${index}`);
}

export function memberCount(groups: readonly MemberGroup[]): number {
  return groups.reduce((total, { count }) => total + count, 0);
}

/** Named things that signals are recorded for, such as nodes or clients. */
export class Population {
  readonly names: string[];
  /** Each covers the next `members` members: one, unless there are more members than tracks. */
  readonly tracks: { name: string; members: number }[] = [];

  constructor(groups: readonly MemberGroup[]) {
    this.names = groups.flatMap(memberNames);
    const { size } = this;
    // A track stays within one group where that is possible, since groups are what differs.
    const runs = groups.length <= MAX_TRACKS / 2 ? groups.map(({ count }) => count) : [size];
    const widest = size <= MAX_TRACKS ? 1 : Math.ceil(size / (MAX_TRACKS / 2));
    let first = 0;
    for (const run of runs) {
      for (let left = run; left > 0; left -= widest) {
        const members = Math.min(left, widest);
        const name = members === 1 ? this.names[first] : `${this.names[first]} … ${this.names[first + members - 1]}`;
        this.tracks.push({ name, members });
        first += members;
      }
    }
  }

  get size(): number {
    return this.names.length;
  }
}

/** Errors for a list of groups, found at `key`, that is too large or names two members alike. */
export function checkGroups(groups: readonly MemberGroup[], key: string, limit: number): Finding[] {
  const total = memberCount(groups);
  if (total > limit) {
    const message = `${total.toLocaleString('en')} ${key} are over the limit of ${limit.toLocaleString('en')}`;
    return [{ severity: 'error', path: [key], message }];
  }
  const counts = new Map(groups.map(({ name, count }) => [name, count]));
  const seen = new Set<string>();
  return groups.flatMap(({ name, count }, index): Finding[] => {
    const [, stem, number] = /^(.*)-(0|[1-9]\d*)$/.exec(name) ?? [];
    const namesAMember = count === 1 && (counts.get(stem) ?? 0) > Math.max(1, Number(number));
    const isTaken = seen.has(name) || namesAMember;
    seen.add(name);
    const message = `the name ${quoted(name)} is used twice; give each entry of \`${key}\` its own \`name\``;
    return isTaken ? [{ severity: 'error', path: [key, index, 'name'], message }] : [];
  });
}
