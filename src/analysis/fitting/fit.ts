// Fits a `services` scenario to a recording, and checks it against that recording.
import { bisectLeft, range, sum } from 'd3-array';
import { isError } from '../../scenario/diagnostics';
import { withoutLabels } from '../../traces/cpu/matching';
import { fileError, quotedNames, TraceError } from '../../traces/error';
import { calibrate, type Calibration } from '../../traces/fit/calibration';
import type { IsKept } from '../../traces/fit/cpu-model';
import { rounded } from '../../traces/fit/distribution';
import type { FitDraft } from '../../traces/fit/draft';
import { inScenarioNames, type Known } from '../../traces/fit/known';
import { draftOfLog } from '../../traces/fit/log';
import { ownTimesOf } from '../../traces/fit/own-times';
import { type Loads, loadsOf, type Requests, requestsOf, sampleOf, type Stretch } from '../../traces/fit/requests';
import { draftOfSpans } from '../../traces/fit/spans';
import { realNamesOf, type Recording, type ServicesRecording, servicesIn } from '../../traces/recording';
import { assumptionsOf, withoutCores } from './assumptions';
import { capacityOf } from './capacity';
import { fitBenchmark } from './serving/fit';
import {
  affordableRequests,
  type Candidate,
  checked,
  errorsOf,
  type Figures,
  matchedWaits,
  measured,
  simulated,
  withArrivals,
} from './trials';
import { dataOf, type Fit, type FitOptions, textOf } from './written';

/** A busier part that is slower than predicted by this share shows a limit that the scenario lacks. */
const MOST_MISSED = 0.15;
/** A scenario whose mean latency is off by more than this share has not been fitted well. */
const MOST_ERROR = 0.25;
const FEWEST_JUDGED = 200;
const TOO_SLOW =
  'the scenario is far slower than the recording, so its capacity is too low; check the unit of the durations, the cores, that the CPU use is of these services alone, and whether the recording is a sample';
const TOO_HOPEFUL =
  'something that the scenario lacks slows the system under load, so the capacity may be as low as the recorded rate';

interface Tried {
  draft: FitDraft;
  calibration: Calibration;
  candidateWith(stretch: number): Candidate;
}

export function fitRecording(recording: Recording, options: FitOptions): Fit {
  if (recording.kind === 'benchmark') return fitBenchmark(recording, options);
  return fitServices(recording, options);
}

function fitServices(recording: ServicesRecording, options: FitOptions): Fit {
  const { name, cpuFile, source, dropsStrays, onProgress } = options;
  const names = servicesIn(recording);
  const realNames = realNamesOf(recording);
  const nameOf = (service: string): string =>
    names.includes(service)
      ? service
      : (recording.names.givenTo(service) ?? realNames.find(([, real]) => real === service)?.[0] ?? service);
  const known = inScenarioNames(options.known, names, nameOf, dropsStrays);
  const { sampled = 1 } = known;
  const requests = requestsOf(recording);
  const weight = sum(requests.arrivalsNs, (_, at) => requests.weightOf(at)) / requests.arrivalsNs.length;
  if (weight > 1 && sampled < 1)
    throw new TraceError(['sampled'], 'the spans say themselves how they were sampled; remove `sampled`');
  const loads = loadsOf(requests);
  const ownTimes = ownTimesOf(recording, sampled);
  const spellings = new Map(names.map((own) => [own, own]));
  for (const [own, real] of realNames) if (names.includes(own)) spellings.set(real, own);
  const { beganAtSeconds } = recording.kind === 'log' ? recording.rows : recording;
  const evidence = { known, file: cpuFile, spellings, beganAtSeconds, recordedNs: loads.recordedNs };

  function tried(isKept: IsKept, standsAlone: boolean): Tried {
    const calibration = calibrate(ownTimes, evidence, isKept);
    const from = { ownTimes, calibration, isKept, sampled };
    const draft =
      recording.kind === 'log' ? draftOfLog(recording, from, source, standsAlone) : draftOfSpans(recording, from);
    const candidateWith = (stretch: number): Candidate => ({
      settings: dataOf(name, draft.settingsWith(stretch), known.set),
      rowsOf: ({ reading }) => draft.replayed?.get(reading.service?.name),
      spreadNs: recording.kind === 'log' ? recording.rows.spreadNs : undefined,
    });
    return { draft, calibration, candidateWith };
  }

  const whole = tried(loads.isRecorded, false);
  const { draft, calibration } = whole;
  const refusal = checked(whole.candidateWith(1)).findings.find(isError);
  if (refusal) throw cannotRun(recording, known, refusal.message);
  onProgress?.(0.4);
  const isWhole = weight === 1 && sampled === 1;
  const [stretch, errors] = matched(whole, requests, loads.stretches, isWhole);
  onProgress?.(0.6);
  const candidate = whole.candidateWith(stretch);
  const graph = checked(candidate).valid?.outline.graph;
  if (!graph) throw cannotRun(recording, known, 'its waits are too long');
  const bounds = capacityOf(candidate, graph, calibration.models);
  const isOpen = graph.clients.every(({ users }) => !users);
  const busyErrors = bounds && isWhole && isOpen ? predicted(tried, requests, loads) : undefined;
  const rates = loads.rates.map((rate) => (rate * weight) / sampled) as [number, number];
  const missed = requests.arrivalsNs.length >= FEWEST_JUDGED && bounds ? (errors?.mean ?? 0) : 0;
  const isTooHopeful = (busyErrors?.mean ?? 0) < -MOST_MISSED || missed < -MOST_ERROR;
  const unknown = names.filter((service) => !calibration.models.has(service));
  const guessed = names.filter((service) => calibration.models.get(service)?.areCoresGuessed ?? true);
  const isDoubted = [...calibration.models.values()].some(({ basis, doubt }) => basis === 'order' && doubt);
  const capacity = bounds && {
    ...bounds,
    ...(guessed.length > 0 && { wanted: `the cores of ${quotedNames(guessed)}` }),
    low: isTooHopeful || isDoubted || guessed.length > 0 ? Math.min(bounds.low, rounded(rates[1])) : bounds.low,
    high: missed > MOST_ERROR ? null : bounds.high,
  };

  const fit = {
    graph,
    read: `${recording.format}: ${draft.read}`,
    notes: [
      ...recording.notes,
      ...draft.notes,
      ...assumptionsOf(calibration, known, stretch, ownTimes),
      ...(isTooHopeful ? [TOO_HOPEFUL] : []),
    ],
    caveat: unknown.length > 0 ? withoutCores(quotedNames(unknown), unknown.length === names.length) : undefined,
    services: draft.services.map(({ name: own, active, model, utilization }, at) => ({
      name: own,
      replicas: active.size,
      cores: model?.cores,
      utilization,
      contradiction: model?.doubt ?? (at === 0 && missed > MOST_ERROR ? TOO_SLOW : undefined),
    })),
    realNames,
    matches: calibration.matches,
    capacity,
    rates,
    errors,
    busyErrors,
  };
  const match = known.cpuFile?.match && withoutLabels(known.cpuFile.match, cpuFile?.series ?? []);
  const given = { ...known, cpuFile: known.cpuFile && { ...known.cpuFile, match } };
  return { ...fit, text: textOf(name, draft.settingsWith(stretch), fit, { from: source, given }) };
}

function cannotRun({ kind }: Recording, { set, ...facts }: Known, cause: string): TraceError {
  const smaller = kind === 'log' ? 'keep fewer rows with `filter` or `window`' : 'export the traces of one entry point';
  const fix = set
    ? 'check the values that are set'
    : (facts.limit ?? facts.cpuFile)
      ? 'check the limit and the CPU use'
      : smaller;
  return fileError(`a scenario of this recording could not run (${cause}); ${fix}`);
}

/** With `isWhole`, the recording has every request, so that its own arrivals can be simulated. */
function matched(
  { draft, calibration, candidateWith }: Tried,
  requests: Requests,
  stretches: Stretch[],
  isWhole: boolean,
): [stretch: number, errors: Figures | undefined] {
  const first = candidateWith(1);
  const most = Math.round(affordableRequests(first));
  if (draft.replayed) return [1, errorsOfReplay(first, requests, most)];
  const sample = sampleOf(requests, stretches, most);
  const { arrivalsPerSecond = 1, graph } = checked(first).valid?.outline ?? {};
  const hasOwnArrivals = isWhole && graph?.clients.every(({ users }) => !users) && sample.latenciesNs.length > 1;
  const count = Math.min(most, Math.max(1000, 10 * sample.latenciesNs.length));
  const length = { duration: `${Math.ceil((1e9 * count) / arrivalsPerSecond)}ns`, warmup: 0 };
  const real = measured(sample);
  const errorsWith = (stretch: number): Figures | undefined => {
    const candidate = candidateWith(stretch);
    const trial = hasOwnArrivals
      ? withArrivals(candidate, sample, most)
      : { settings: { ...candidate.settings, ...length } };
    return errorsOf(simulated(trial), real);
  };
  const hasWaits = [...calibration.models.values()].some(({ basis }) => basis !== 'order');
  return hasWaits ? matchedWaits(errorsWith) : [1, errorsWith(1)];
}

/** On the first `most` requests. */
function errorsOfReplay(candidate: Candidate, requests: Requests, most: number): Figures | undefined {
  const { arrivalsNs } = requests;
  const untilNs = arrivalsNs[most] > 0 ? arrivalsNs[most] : Infinity;
  const latenciesNs = range(Math.min(2 * most, bisectLeft(arrivalsNs, untilNs)))
    .map(requests.latencyNsOf)
    .filter((ns) => !Number.isNaN(ns));
  const settings = { ...candidate.settings, ...(untilNs < Infinity && { duration: `${untilNs}ns` }) };
  return errorsOf(simulated({ ...candidate, settings }), measured({ latenciesNs, weights: latenciesNs.map(() => 1) }));
}

/** Fits the quieter stretches alone, and simulates the busier ones with that. */
function predicted(
  tried: (isKept: IsKept, standsAlone: boolean) => Tried,
  requests: Requests,
  { stretches, isQuiet }: Loads,
): Figures | undefined {
  const [quiet, busy] = [false, true].map((wanted) => stretches.filter(({ isBusy }) => isBusy === wanted));
  if (busy.length === 0) return undefined;
  let part: Tried;
  try {
    part = tried(isQuiet, true);
  } catch (error) {
    // The CPU file may cover only the busier part.
    if (error instanceof TraceError) return undefined;
    throw error;
  }
  const candidate = part.candidateWith(matched(part, requests, quiet, true)[0]);
  const most = affordableRequests(candidate);
  const sample = sampleOf(requests, busy, most);
  return errorsOf(simulated(withArrivals(candidate, sample, most)), measured(sample));
}
