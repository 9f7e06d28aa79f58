// A fit's result, and its scenario as text.
import { isCollection, parseDocument } from 'yaml';
import type { CallGraph } from '../../engine/call-graph';
import { type Mapping, valueAt, withValueAt } from '../../scenario/data';
import { withFitMark } from '../../scenario/fit-mark';
import type { SeriesMatch } from '../../traces/cpu/matching';
import type { CpuFile } from '../../traces/cpu/series';
import { TraceError } from '../../traces/error';
import { rounded } from '../../traces/fit/distribution';
import type { Known } from '../../traces/fit/known';
import type { OnProgress } from '../../traces/source';
import { inline, printed, yamlOf } from '../../traces/yaml';
import { capitalized } from '../labels';
import { type Capacity, capacityInWords } from './capacity';
import type { Figures } from './trials';

/** The errors of a scenario on one run of a benchmark. */
export type RunErrors = Record<'firstToken' | 'tokenGap' | 'latency', Figures> & { file: string };

export interface ServingFit {
  /** As it is written, with what was given. */
  batching: Mapping;
  /** Set where several replicas were inferred. */
  replicas?: number;
  /** The fewest and the most requests that a replica's batch had. */
  batch: { least: number; most: number };
  errors: RunErrors[];
  /** What the recording cannot settle, and so makes predictions unsafe. */
  doubts: string[];
  /** The same in a few words each, for those that affect every prediction. */
  unsettled: string[];
}

export interface FitOptions {
  name: string;
  known: Known;
  /** What `known.cpuFile` names. */
  cpuFile?: CpuFile;
  /** The keys of a trace with which the scenario finds the recording again, and those that were given for reading it. */
  source: { file: string | string[]; sha256: string };
  /** The same for the last file alone, which is what the scenario of a benchmark replays. */
  lastSource?: FitOptions['source'];
  /** For the dialog, which keeps the facts of services that a new mapping has removed. */
  dropsStrays?: boolean;
  onProgress?: OnProgress;
}

export interface Fit {
  text: string;
  graph: CallGraph;
  /** Such as "an HAProxy log: 27,242 requests to 8 servers". */
  read: string;
  /** What was skipped and why, and what had to be assumed. */
  notes: string[];
  /** Set where cores were not given: what the scenario therefore cannot predict. */
  caveat?: string;
  /** In the order of the scenario. `contradiction` says why what was given for it looks wrong. */
  services: {
    name: string;
    replicas: number;
    cores?: number;
    utilization?: number;
    contradiction?: string;
  }[];
  /** What the neutral names stand for. The scenario does not say. */
  realNames: [name: string, real: string][];
  /** The service of each series of the CPU file. */
  matches: SeriesMatch[];
  capacity?: Capacity;
  /** The recorded requests a second, in the quieter and in the busier part. */
  rates?: [quiet: number, busy: number];
  /** Of the scenario's latency, against the recording's. */
  errors?: Partial<Figures>;
  /** The same in the busier part, for a fit of the quieter part alone. */
  busyErrors?: Figures;
  /** For a model server's benchmark. */
  serving?: ServingFit;
}

/** The scenario's text with the values that the user holds fixed. */
export function withSet(text: string, set: Known['set'] = {}): string {
  if (Object.keys(set).length === 0) return text;
  const document = parseDocument(text);
  for (const [dotted, value] of Object.entries(set)) {
    const change = withValueAt(document.toJS() as Mapping, dotted, value);
    if ('problem' in change) throw new TraceError(['set'], `${dotted} cannot be set: ${change.problem}`);
    for (const path of change.paths) {
      const end = path.findIndex((_, at) => !isCollection(document.getIn(path.slice(0, at + 1), true)));
      const place = end < 0 ? path : path.slice(0, end + 1);
      document.setIn(place, inline(valueAt(change.data, place), 'given'));
    }
  }
  return printed(document);
}

export function dataOf(name: string, settings: object, set: Known['set']): Mapping {
  return parseDocument(withSet(yamlOf({ name, model: 'services', ...settings }), set)).toJS() as Mapping;
}

function signed(share: number): string {
  const percent = Math.round(100 * share);
  return `${percent > 0 ? '+' : ''}${percent || 0}%`;
}

function servingInWords({ batch, errors }: ServingFit): string[] {
  const both = ({ mean, p99 }: Figures): string => `${signed(mean)} (p99 ${signed(p99)})`;
  return [
    ...errors.map(
      ({ file, firstToken, tokenGap, latency }) =>
        `${errors.length > 1 ? `for ${file}, ` : ''}the errors of its simulated means are first token ${both(firstToken)}, token gap ${both(tokenGap)}, latency ${both(latency)}`,
    ),
    `it has seen batches of ${batch.least} to ${batch.most} requests, and no prediction has been checked`,
  ];
}

/** What the fit found, as statements with no capital letter and no full stop. */
export function findingsInWords({ capacity, errors, busyErrors, serving, rates = [0, 0] }: Partial<Fit>): string[] {
  if (serving) return servingInWords(serving);
  const [quiet, busy] = rates.map((rate) => rounded(rate, 2).toLocaleString('en'));
  return [
    capacity && capacityInWords(capacity),
    errors &&
      `the errors of its simulated latency are ${Object.entries(errors)
        .flatMap(([figure, share]) => (Number.isFinite(share) ? `${figure} ${signed(share)}` : []))
        .join(', ')}`,
    busyErrors
      ? `fitted to the quieter part alone (${quiet} a second), it predicts the busier part (${busy}) with an error of ${signed(busyErrors.mean)} in the mean and ${signed(busyErrors.p95)} at p95`
      : capacity && 'no prediction could be checked; that takes a whole recording in which the load changes',
  ].flatMap((words) => words || []);
}

/** `from` and `given` are what a later fit needs to repeat this one. */
export function textOf(
  name: string,
  settings: object,
  fit: Omit<Fit, 'text'>,
  { from, given, lasting }: { from: object; given: Known; lasting?: object },
): string {
  const { read, caveat, services, notes, capacity, rates, busyErrors, serving } = fit;
  const remarks = [
    `fitted from ${read}`,
    caveat,
    ...(serving?.doubts ?? []),
    ...services.map(({ contradiction }) => contradiction),
    ...findingsInWords(fit),
    ...notes,
  ].flatMap((note) => (note ? `${capitalized(note)}.` : []));
  const perSecond = (rate: number | null): string | undefined => (rate ? `${rounded(rate)}/s` : undefined);
  const facts = Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : [[key, inline(value)]]));
  const fitted = {
    from: inline(from),
    given: facts.length > 0 ? (Object.fromEntries(facts) as object) : undefined,
    rates: rates?.every((rate) => rate > 0 && rate <= 1e9) ? inline(rates.map(perSecond)) : undefined,
    capacity:
      capacity && capacity.estimate <= 1e9
        ? inline({
            low: perSecond(capacity.low),
            estimate: perSecond(capacity.estimate),
            high: perSecond(capacity.high && Math.min(1e9, capacity.high)),
          })
        : undefined,
    batch: serving && inline(serving.batch),
    unsettled: serving?.unsettled.length ? inline(serving.unsettled) : undefined,
    lasting,
    busyError: busyErrors && rounded(Math.max(Math.abs(busyErrors.mean), Math.abs(busyErrors.p95)), 2),
  };
  return withFitMark(withSet(yamlOf({ name, model: 'services', ...settings, fitted }, remarks), given.set));
}
