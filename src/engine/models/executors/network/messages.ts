import { NO_TASK } from '../../../replay/stream';
import { type Collection, COLLECTION_NAMES, type Job, type Submission } from '../job';

export enum Kind {
  Submit,
  Status,
  Acknowledge,
  Id,
  NotCompleted,
  Completed,
  Probe,
  Offer,
  AlreadyHeld,
  Transfer,
  TransferAck,
  PeerStatus,
  PeerNotCompleted,
  PeerCompleted,
  Release,
  Write,
  ReplayRequest,
  Replay,
  ReplayEnd,
}

/** `from` and `to` count within the roles that `KINDS` gives. A storage has the number of its executor. */
interface Envelope<Of extends Kind> {
  readonly kind: Of;
  readonly from: number;
  readonly to: number;
}

export interface About<Of extends Kind> extends Envelope<Of> {
  readonly job: Job;
}

export interface Submit extends Envelope<Kind.Submit> {
  readonly submission: Submission;
}

/** A probe or an offer, with the length of its sender's jobQueue. */
export interface Bid<Of extends Kind> extends About<Of> {
  readonly queueLength: number;
  /** When the round began. Unlike a counter in memory, this cannot repeat after a crash. */
  readonly roundNs: number;
}

export interface Entry<Of extends Kind> extends About<Of> {
  readonly collection: Collection;
}

export interface ReplayEnd extends Envelope<Kind.ReplayEnd> {
  /** The last id that the executor gave out, if any. */
  readonly lastId: number | undefined;
}

export type ToClient = About<Kind.Id> | About<Kind.NotCompleted> | About<Kind.Completed>;

export type FromClientOrPeer =
  | Submit
  | About<Kind.Status>
  | About<Kind.Acknowledge>
  | Bid<Kind.Probe>
  | Bid<Kind.Offer>
  | About<Kind.AlreadyHeld>
  | About<Kind.Transfer>
  | About<Kind.TransferAck>
  | About<Kind.PeerStatus>
  | About<Kind.PeerNotCompleted>
  | About<Kind.PeerCompleted>
  | About<Kind.Release>;

export type ToStorage = Entry<Kind.Write> | Envelope<Kind.ReplayRequest>;
export type FromStorage = Entry<Kind.Replay> | ReplayEnd;
export type Message = ToClient | FromClientOrPeer | ToStorage | FromStorage;

export type Role = 'client' | 'executor' | 'storage';

/** `id` names the counter `messages.ID`, and `label` is what a sequence diagram shows. */
export const KINDS: Record<Kind, { id: string; label: string; from: Role; to: Role }> = {
  [Kind.Submit]: { id: 'submit', label: 'job', from: 'client', to: 'executor' },
  [Kind.Status]: { id: 'status', label: 'status?', from: 'client', to: 'executor' },
  [Kind.Acknowledge]: { id: 'acknowledge', label: 'ack', from: 'client', to: 'executor' },
  [Kind.Id]: { id: 'id', label: 'id', from: 'executor', to: 'client' },
  [Kind.NotCompleted]: { id: 'notCompleted', label: 'not completed', from: 'executor', to: 'client' },
  [Kind.Completed]: { id: 'completed', label: 'completed', from: 'executor', to: 'client' },
  [Kind.Probe]: { id: 'probe', label: 'probe', from: 'executor', to: 'executor' },
  [Kind.Offer]: { id: 'offer', label: 'offer', from: 'executor', to: 'executor' },
  [Kind.AlreadyHeld]: { id: 'alreadyHeld', label: 'already held', from: 'executor', to: 'executor' },
  [Kind.Transfer]: { id: 'transfer', label: 'transfer', from: 'executor', to: 'executor' },
  [Kind.TransferAck]: { id: 'transferAck', label: 'transfer ack', from: 'executor', to: 'executor' },
  [Kind.PeerStatus]: { id: 'peerStatus', label: 'status?', from: 'executor', to: 'executor' },
  [Kind.PeerNotCompleted]: { id: 'peerNotCompleted', label: 'not completed', from: 'executor', to: 'executor' },
  [Kind.PeerCompleted]: { id: 'peerCompleted', label: 'completed', from: 'executor', to: 'executor' },
  [Kind.Release]: { id: 'release', label: 'release', from: 'executor', to: 'executor' },
  [Kind.Write]: { id: 'write', label: 'write', from: 'executor', to: 'storage' },
  [Kind.ReplayRequest]: { id: 'replayRequest', label: 'replay?', from: 'executor', to: 'storage' },
  [Kind.Replay]: { id: 'replay', label: 'replay', from: 'storage', to: 'executor' },
  [Kind.ReplayEnd]: { id: 'replayEnd', label: 'replay end', from: 'storage', to: 'executor' },
};

export function labelOf(message: Message): string {
  const { label } = KINDS[message.kind];
  return 'collection' in message ? `${label} ${COLLECTION_NAMES[message.collection]}` : label;
}

export function taskOf(message: Message): number {
  if (message.kind === Kind.Submit) return message.submission.task;
  return 'job' in message ? message.job.submission.task : NO_TASK;
}
