import { error, type Finding, warning } from '../../../findings';
import { quoted } from '../../../options';
import { meanOf } from '../../../quantities/distribution';
import { clampingWarnings } from '../../../quantities/distribution-options';
import { formatQuantity } from '../../../quantities/units';
import { checkGroups } from '../../../recording/population';
import { type Forecast, forecastOf } from './forecast';
import { EXECUTORS_LIMITS } from './limits';
import { canCrash, type ExecutorsOptions, STORAGE_SUFFIX, withRoundTripNs } from './options';

const percent = (share: number): string => `${Math.round(share * 100).toLocaleString('en')}%`;
const perSecond = (rate: number): string => formatQuantity('rate', rate, 3);

export function checkExecutors(options: ExecutorsOptions): Finding[] {
  const errors = [...checkNames(options), ...checkTimes(options)];
  return [
    ...(errors.length > 0 ? errors : checkLoad(options, forecastOf(options))),
    ...options.clients.flatMap(({ gap, work }, index) => [
      ...clampingWarnings(gap, 'time', ['clients', index, 'gap']),
      ...clampingWarnings(work, 'time', ['clients', index, 'work']),
    ]),
    ...options.executors.flatMap(({ crash }, index) =>
      clampingWarnings(crash.downtime, 'time', ['executors', index, 'crash', 'downtime']),
    ),
  ];
}

/** A replay identifies actors by name, so the names of clients, executors and storages must be distinct. */
function checkNames({ clients, executors }: ExecutorsOptions): Finding[] {
  const withinLists = [
    ...checkGroups(clients, 'clients', EXECUTORS_LIMITS.clients),
    ...checkGroups(executors, 'executors', EXECUTORS_LIMITS.executors),
  ];
  if (withinLists.length > 0) return withinLists;
  const actors = [...clients, ...executors];
  const clashes = new Set(checkGroups(actors, 'actors', Infinity).map(({ path }) => path[1]));
  return actors.flatMap(({ name }, at) => {
    const path = at < clients.length ? ['clients', at, 'name'] : ['executors', at - clients.length, 'name'];
    if (clashes.has(at)) return [error(path, `the name ${quoted(name)} fits a client and an executor; change one`)];
    const isReserved = name.endsWith(STORAGE_SUFFIX);
    return isReserved
      ? [error(path, `a name that ends in ${quoted(STORAGE_SUFFIX.trim())} is a storage's; change it`)]
      : [];
  });
}

/** Each of these would keep the clock from moving on, or a drain from ending. */
function checkTimes(options: ExecutorsOptions): Finding[] {
  const findings: Finding[] = [];
  const unbounded = (key: string): string =>
    `\`${key}\` has no finite mean, so a drain may never end; give it a \`max\``;
  options.clients.forEach(({ gap, work, ackTimeout, trace }, index) => {
    for (const key of (['io', 'payload'] as const).filter((each) => trace?.[each])) {
      findings.push(error(['clients', index, 'trace', key], `a job has no \`${key}\`; remove it`));
    }
    if (!trace && withRoundTripNs(options, meanOf(gap)) < 1) {
      findings.push(
        error(['clients', index, 'gap'], 'the mean gap between jobs is below the limit of 1ns; raise `gap`'),
      );
    }
    if (withRoundTripNs(options, ackTimeout) === 0) {
      findings.push(error(['clients', index, 'ackTimeout'], '`ackTimeout` and `latency` cannot both be 0; raise one'));
    }
    if (options.drain && meanOf(work) === Infinity) findings.push(error(['clients', index, 'work'], unbounded('work')));
  });
  options.executors.forEach((entry, index) => {
    if (!canCrash(entry)) return;
    const path = ['executors', index, 'crash', 'downtime'];
    const downtimeNs = meanOf(entry.crash.downtime);
    if (downtimeNs < 1) findings.push(error(path, 'the mean `downtime` is below the limit of 1ns; raise it'));
    if (options.drain && downtimeNs === Infinity) findings.push(error(path, unbounded('downtime')));
  });
  return findings;
}

function checkLoad(options: ExecutorsOptions, forecast: Forecast): Finding[] {
  const { arrivals, offeredLoad, effectiveLoad, growth, executors } = forecast;
  if (growth * (options.duration / 1e9) > EXECUTORS_LIMITS.jobsInSystem) {
    const limit = EXECUTORS_LIMITS.jobsInSystem.toLocaleString('en');
    return [
      error(['duration'], `unfinished jobs would pass the limit of ${limit}; lower the load or shorten \`duration\``),
    ];
  }
  if (offeredLoad >= 1) {
    const offered = offeredLoad === Infinity ? 'unbounded' : `${percent(offeredLoad)} of capacity`;
    return [
      warning(['clients'], `the offered load is ${offered}, so queues will not settle; lower it or add executors`),
    ];
  }
  if (effectiveLoad >= 1) {
    const message = `crashes raise the offered load of ${percent(offeredLoad)} above capacity, so queues may not settle; lower the crash rates or \`downtime\``;
    return [warning(['executors'], message)];
  }
  const share = arrivals / executors.reduce((total, { entry }) => total + entry.count, 0);
  return executors.flatMap(({ entry, capacity, probed, decidable, mayJam }, index) => {
    if (mayJam) {
      const message =
        'status requests may crash an executor before a long job can end, and the queue behind it brings more of them; lower `onMessage` or lengthen `statusInterval`';
      return [warning(['executors', index, 'crash', 'onMessage'], message)];
    }
    if (probed >= decidable) {
      const message = `about ${perSecond(probed)} jobs need a probe but only ${perSecond(decidable)} get one, so newJobs may not settle; lower \`probeTimeout\` or raise \`balanceEvery\``;
      return [warning(['executors', index, 'probeTimeout'], message)];
    }
    if (share < capacity + probed) return [];
    const message = `${quoted(entry.name)} gets ${percent(share / capacity)} of what it can run and probes too few jobs to pass the rest on; set \`balanceEvery: 1\``;
    return [warning(['executors', index, 'balanceEvery'], message)];
  });
}
