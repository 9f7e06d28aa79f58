// Detects a closed loop: a load test whose users each wait for an answer before they send the next request.
import type { Rows } from '../rows/collector';
import { activeServersOf } from '../together';

export interface ClosedLoop {
  users: number;
  /** From the end of a user's request to the start of their next. */
  thinksNs: number[];
}

/**
 * With more distinct users than this multiple of the concurrent ones, users come and go, and the load is an open loop.
 */
const MOST_TURNOVER = 3;
const FEWEST_REQUESTS_EACH = 3;

export function closedLoopIn({ arrivalsNs, cpuNs, users }: Rows): ClosedLoop | undefined {
  if (!users || !cpuNs) return undefined;
  const endsNs: number[] = [];
  const thinksNs: number[] = [];
  users.forEach((user, row) => {
    if (endsNs[user] !== undefined) thinksNs.push(arrivalsNs[row] - endsNs[user]);
    endsNs[user] = arrivalsNs[row] + cpuNs[row];
  });
  const {
    size,
    steady: [from, to],
  } = activeServersOf(arrivalsNs, (row) => users[row]);
  // A ramp has no one number of users.
  if (to - from < users.length / 2) return undefined;
  const all = users.length - thinksNs.length;
  const overlaps = thinksNs.filter((ns) => ns < -2e6).length;
  if (all > MOST_TURNOVER * size || users.length < FEWEST_REQUESTS_EACH * all || overlaps > users.length / 10)
    return undefined;
  return { users: size, thinksNs: thinksNs.map((ns) => Math.max(0, ns)) };
}
