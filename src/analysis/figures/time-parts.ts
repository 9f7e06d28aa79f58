// The ways in which a task spends time, with the same name and colour in every figure.
import { AnalysisError } from '../comparison';
import { type Group, isMeasured } from '../groups';
import { capitalized } from '../labels';
import type { BarPart } from './figure';

/** In the order in which a task meets them. */
const PARTS = new Map([
  ['backlog', { name: 'In the backlog', phrase: 'the backlog', slot: 4 }],
  ['retry', { name: 'Retries', phrase: 'earlier attempts', slot: 3 }],
  ['hedge', { name: 'Until a hedge', phrase: 'the wait before a hedge', slot: 4 }],
  ['network', { name: 'Network', phrase: 'the network', slot: 5 }],
  ['queue', { name: 'Queue', phrase: 'queueing', slot: 1 }],
  ['cpuQueue', { name: 'CPU queue', phrase: 'queueing for a core', slot: 1 }],
  ['throttled', { name: 'Throttled', phrase: 'throttling', slot: 6 }],
  ['paused', { name: 'Paused', phrase: 'pauses', slot: 7 }],
  ['shared', { name: 'Shared host', phrase: 'sharing the host', slot: 4 }],
  ['cpu', { name: 'CPU', phrase: 'CPU time', slot: 0 }],
  ['prefill', { name: 'Prefill', phrase: 'prefill', slot: 4 }],
  ['decode', { name: 'Decode', phrase: 'decoding', slot: 7 }],
  ['ioQueue', { name: 'IO queue', phrase: 'queueing for IO', slot: 4 }],
  ['io', { name: 'IO', phrase: 'IO', slot: 2 }],
  ['wait', { name: 'Wait', phrase: 'waiting without a core', slot: 2 }],
  ['down', { name: 'Executor down', phrase: 'crashes', slot: 4 }],
  ['polling', { name: 'Until collected', phrase: 'the wait for a status request', slot: 2 }],
]);
const OTHER_SLOT = 7;

/** Those that occur, in their usual order. */
export function timeParts(occurring: readonly string[]): (BarPart & { id: string })[] {
  return [...new Set([...PARTS.keys(), ...occurring])]
    .filter((id) => occurring.includes(id))
    .map((id) => ({ id, name: PARTS.get(id)?.name ?? capitalized(id), slot: PARTS.get(id)?.slot ?? OTHER_SLOT }));
}

/** As in "queueing at db". A system of one service needs no place. */
export function partPhrase(part: string, service: string | undefined): string {
  const phrase = PARTS.get(part)?.phrase ?? part;
  return service === undefined ? phrase : `${phrase} ${part === 'network' ? 'to' : 'at'} ${service}`;
}

export function isExplainable(group: Group): boolean {
  return !isMeasured(group) && !group.runs[0].summary.outdated && group.part?.kind !== 'host';
}

export function refuseToExplain({ name, runs, part }: Group): never {
  if (part?.kind === 'host')
    throw new AnalysisError('Time is not broken down by host. Choose a service, a client or the whole system.');
  throw new AnalysisError(
    runs[0].summary.outdated ?? `“${name}” is a measured run, which does not say where its time goes.`,
  );
}
