// What a fit took for granted about CPU time, in words.
import { group as groupBy } from 'd3-array';
import { quotedNames, some } from '../../traces/error';
import type { Calibration } from '../../traces/fit/calibration';
import type { Basis, CpuModel } from '../../traces/fit/cpu-model';
import type { Known } from '../../traces/fit/known';
import type { OwnTimes } from '../../traces/fit/own-times';

export function withoutCores(names: string, isAll: boolean): string {
  const effect = isAll
    ? 'the scenario reproduces the recording, and can predict nothing about load'
    : 'load on them is not predicted';
  return `the cores of ${names} are not known, so they are \`unlimited\`: ${effect}; give the cores of each replica`;
}

const BASES: Record<Basis, (names: string) => string> = {
  order: (names) => `all the time of ${names} is taken as work on a core, in order of arrival`,
  use: (names) =>
    `the CPU time of ${names} comes from how its use follows the rate, and the rest of its time is \`wait\``,
  mean: (names) =>
    `the CPU time of ${names} comes from its mean use, none of which is taken as idle, and the rest of its time is \`wait\`; the recording does not tell idle use apart`,
  slope: (names) =>
    `the CPU time of ${names} is inferred from how requests slow each other down, and the rest of its time is \`wait\``,
  nothing: (names) =>
    `nothing shows how much of the time of ${names} is on a core, so it is taken to be as much as it can be`,
};

export function assumptionsOf(
  { models, hosts, hostCores, notes }: Calibration,
  { sampled = 1 }: Known,
  stretch: number,
  ownTimes: OwnTimes[],
): string[] {
  const namesWith = (isWanted: (model: CpuModel) => unknown): string =>
    quotedNames([...models].flatMap(([name, model]) => (isWanted(model) ? name : [])));
  const [overtaken, overtaking] = [...models].find(([, model]) => model.overtaking && model.basis === 'slope') ?? [];
  const overdrawn = namesWith(({ share }) => share > 1.05);
  const isCalibrated = [...models.values()].some(({ basis }) => basis !== 'order');
  const placed = ownTimes.filter(({ name, machines }) => machines && models.has(name));
  return [
    ...notes,
    sampled < 1 &&
      `${Number((100 * sampled).toPrecision(3))}% of the requests were recorded, so the rates are raised to match`,
    overtaking?.overtaking &&
      `a replica of \`${overtaken}\` has at least ${overtaking.overtaking.cores} requests in progress on its ${some(overtaking.cores, 'core')}, so they are taken to share the cores, and not to queue for them`,
    ...[...groupBy(models.values(), ({ basis }) => basis).keys()].map((basis) =>
      BASES[basis](namesWith((model) => model.basis === basis)),
    ),
    overdrawn && `${overdrawn} also used CPU outside its recorded times, which the scenario puts within them`,
    Math.abs(stretch - 1) > 0.1 &&
      `the waits are multiplied by ${stretch.toFixed(2)}, to bring the mean latency nearer to the recorded one`,
    ...hosts.map(({ name, machines, services }) => {
      const names = quotedNames(services.map((service) => service.name));
      if (machines.length > 1)
        return `${names} share the ${machines.length} machines of \`${name}\`, over which the scenario spreads their replicas evenly`;
      return machines[0] === ''
        ? `the recording names no host of ${names}, so all their replicas share \`${name}\``
        : `${names} ran on one machine, which is \`${name}\``;
    }),
    isCalibrated &&
      !hostCores &&
      placed.length > 1 &&
      'each replica is taken to have its cores to itself; if they share a machine, give its cores, as in `hostCores: 8`',
  ].flatMap((note) => note || []);
}
