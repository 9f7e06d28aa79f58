import { breakdownOf, journeyOf } from '../../../src/engine/replay/explain';
import { journeyListener } from '../../../src/engine/replay/journey';
import { simulate } from '../../../src/engine/run';
import { checkPoint, scenarioOf } from '../../../src/scenario/point';
import { run } from '../../support/scenarios';

export { exponential, run } from '../../support/scenarios';

export const system = (clients, services, rest = {}) => ({
  model: 'services',
  duration: '1s',
  drain: true,
  clients: [clients].flat(),
  services: [services].flat(),
  ...rest,
});

/** A client that makes one request, at this many milliseconds into a run of up to 1,000 s. */
export const once = (name, ms, rest = {}) => ({
  name,
  call: 's',
  gap: '1ms',
  profile: [
    { at: 0, factor: 0 },
    { at: `${ms + 99}ms`, factor: 1 },
    { at: `${ms + 100.5}ms`, factor: 0 },
  ],
  ...rest,
});

/** A time on the clock of `once`, which starts 100 ms into the run. */
export const at = (ms) => `${ms + 100}ms`;

const msOf = (ns) => (Math.round(ns / 1e3) - 100_000) / 1e3;

/** Runs a system, and lists how and when each request ended, and each attempt, in milliseconds on the clock of `once`. */
export function timeline(clients, services, rest = {}) {
  const settings = system(clients, services, rest);
  const journeys = [];
  simulate(scenarioOf(settings), 0, {
    listener: journeyListener((journey) => journeys.push(journey)),
  });
  journeys.sort((a, b) => a.task - b.task);
  const ends = journeys.map(
    ({ client, outcome, toNs }) => `${client} ${outcome === 'success' ? '' : `${outcome} `}${msOf(toNs)}`,
  );
  const attempts = journeys.flatMap(({ spans }) =>
    spans.map(({ replica = 'none', outcome, fromNs, segments }) => {
      const beganNs = segments.reduce(
        (ns, each) => (['retry', 'hedge'].includes(each.part) && each.fromNs === ns ? each.toNs : ns),
        fromNs,
      );
      return `${replica} ${msOf(beganNs)} ${outcome}`;
    }),
  );
  const result = run(settings);
  const service = (name = 's') => result.services.find((each) => each.name === name);
  return { ...result, ends, attempts, service, cpuMs: (name) => Math.round(service(name).cpuSeconds * 1e6) / 1e3 };
}

/** `service part` to milliseconds. */
export const inMs = (shares) =>
  Object.fromEntries(
    shares.map(({ service, part, seconds }) => [`${service} ${part}`, Math.round(seconds * 1e6) / 1e3]),
  );

export const explain = (settings) => breakdownOf(scenarioOf(settings), 0);
export const journey = (settings, task) => journeyOf(scenarioOf(settings), 0, task);

/** Each as `severity path: message`. */
export function findingsOf(settings) {
  const { findings } = checkPoint(settings, () => undefined);
  return findings.map(({ severity, path, message }) => `${severity} ${path.join('.')}: ${message}`);
}

export const outlineOf = (settings) => checkPoint(settings, () => undefined).valid.outline;
