// Fits a `services` scenario to a recording.
import { quoted, suggestion } from '../../engine/options';
import { TraceError } from '../error';
import { realNamesOf, type Recording, servicesIn } from '../recording';
import { yamlOf } from '../yaml';
import { type FitDraft, type FittedService, quotedNames } from './draft';
import { draftOfLog } from './log';
import { draftOfSpans } from './spans';

/** The cores of each replica, by service. An entry without a service is the default for all others. */
export type GivenCores = readonly { service?: string; cores: number }[];

export interface FitOptions {
  name: string;
  cores: GivenCores;
  /** The keys of a trace with which the scenario finds a log again, and those that were given for reading it. */
  source: { file: string | string[]; sha256: string };
}

export interface Fit extends Pick<FitDraft, 'replayed'> {
  text: string;
  /** Such as "an HAProxy log: 27,242 requests to 8 servers". */
  read: string;
  /** What was skipped and why, and what had to be assumed. */
  notes: string[];
  /** Set where cores were not given: what the scenario therefore cannot predict. */
  caveat?: string;
  /** In the order of the scenario. */
  services: (Pick<FittedService, 'name' | 'cores' | 'utilization'> & { replicas: number; contradiction?: string })[];
  /** What the neutral names stand for. The scenario does not say. */
  realNames: [name: string, real: string][];
}

export function fitRecording(recording: Recording, { name, cores, source }: FitOptions): Fit {
  const names = servicesIn(recording);
  const realNames = realNamesOf(recording);
  const nameOf = (service: string): string =>
    names.includes(service)
      ? service
      : (recording.names.givenTo(service) ?? realNames.find(([, real]) => real === service)?.[0] ?? service);
  const given = new Map(cores.map(({ service, cores: count }) => [service && nameOf(service), count]));
  const stray = [...given.keys()].find((service) => service !== undefined && !names.includes(service));
  if (stray !== undefined) {
    throw new TraceError(['cores'], `the recording has no service ${quoted(stray)}; ${suggestion(stray, names)}`);
  }
  const coresOf = (service: string): number | undefined => given.get(service) ?? given.get(undefined);
  const draft = recording.kind === 'log' ? draftOfLog(recording, coresOf, source) : draftOfSpans(recording, coresOf);
  const read = `${recording.format}: ${draft.read}`;
  const unknown = names.filter((service) => coresOf(service) === undefined);
  const caveat = unknown.length > 0 ? withoutCores(unknown, unknown.length === names.length) : undefined;
  const estimates = new Set(draft.services.flatMap(({ doubt, isContradicted }) => (!isContradicted && doubt) || []));
  const notes = [...recording.notes, ...draft.notes, ...estimates];
  const services = draft.services.map(({ name: own, active, cores: count, utilization, doubt, isContradicted }) => ({
    name: own,
    replicas: active.size,
    cores: count,
    utilization,
    contradiction: isContradicted ? doubt : undefined,
  }));
  const remarks = [
    `fitted from ${read}`,
    caveat,
    ...services.map(({ contradiction }) => contradiction),
    ...notes,
  ].flatMap((note) => (note ? `${note[0].toUpperCase()}${note.slice(1)}.` : []));
  return {
    text: yamlOf({ name, model: 'services', ...draft.settings }, remarks),
    read,
    notes,
    caveat,
    replayed: draft.replayed,
    services,
    realNames,
  };
}

function withoutCores(names: string[], isAll: boolean): string {
  const effect = isAll
    ? 'the scenario reproduces the recording, and can predict nothing about load'
    : 'load on them is not predicted';
  return `the cores of ${quotedNames(names)} are not known, so they are \`unlimited\`: ${effect}; give the cores of each replica`;
}
