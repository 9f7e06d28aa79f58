// The rules for faults and profiles that every model with them has.
import { error, type Finding, type Path, warning } from '../findings';
import { meanOf } from '../quantities/distribution';
import { clampingWarnings } from '../quantities/distribution-options';
import { formatQuantity } from '../quantities/units';
import type { FaultTimes } from './fault-options';
import type { ProfileOptions } from './profile';

export function checkFaultTimes(fault: FaultTimes, path: Path, durationNs: number): Finding[] {
  const { at, every } = fault;
  if (every === undefined) {
    if (at === undefined) return [error(path, 'a fault needs a time; add `at: 1s`, or `every: 1s` to repeat it')];
    if (at >= durationNs) return [warning([...path, 'at'], 'this fault never happens; put `at` before `duration`')];
  } else if (at !== undefined) {
    return [error([...path, 'every'], '`every` cannot stand beside `at`; keep one of them')];
  } else if (meanOf(every) < 1) {
    return [error([...path, 'every'], 'the mean of `every` is below the limit of 1ns; raise it')];
  } else if (fault.for === undefined) {
    return [error([...path, 'every'], 'a fault that repeats must end; add `for`, such as `for: 100ms`')];
  } else if (meanOf(fault.for) >= meanOf(every)) {
    return [
      warning(
        [...path, 'for'],
        'these faults overlap, as `every` counts from one beginning to the next; shorten `for`',
      ),
    ];
  }
  return [
    ...clampingWarnings(every, 'time', [...path, 'every']),
    ...clampingWarnings(fault.for, 'time', [...path, 'for']),
  ];
}

export function checkProfile(profile: ProfileOptions, place: Path, durationNs: number): Finding[] {
  return profile.flatMap(({ at }, index) => {
    const path = [...place, index, 'at'];
    const earliestNs = index === 0 ? 0 : profile[index - 1].at + profile[index - 1].over;
    if (at < earliestNs) {
      const earliest = formatQuantity('time', earliestNs);
      return [error(path, `the change before this one lasts until ${earliest}; make \`at\` no earlier`)];
    }
    return at > durationNs ? [warning(path, 'this change never happens; put `at` before `duration`')] : [];
  });
}

/** Whether faults or a profile make some periods after the warm-up harder than others. */
export function isUnsteady(faults: readonly FaultTimes[], profile: ProfileOptions, warmupNs: number): boolean {
  return (
    faults.some((fault) => fault.for !== undefined || (fault.at ?? 0) > warmupNs) ||
    profile.some(({ at, over }) => at + over > warmupNs)
  );
}
