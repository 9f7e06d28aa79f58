// What a scenario offers, what its executors can serve and what simulating it costs, from its distributions' means.
// Only previews, warnings and limits read these. Times are in seconds, and rates are per second.
import { RUN_LIMITS } from '../../../limits';
import { meanOf, meanSquareOf } from '../../../quantities/distribution';
import { memberCount } from '../../../recording/population';
import { canCrash, type ClientOptions, type ExecutorOptions, type ExecutorsOptions, withRoundTripNs } from './options';

/** Messages and timers of a job that is not probed, and is complete at its first poll. */
const EVENTS_PER_JOB = 12;
/** Beside the probes and offers: the timeouts, the transfer, its writes and its release. */
const EVENTS_PER_ROUND = 8;
/**
 * With this many crashes expected per job, a job restarts for so long that polls for the queue behind it cause more
 * crashes.
 */
const CRASHES_THAT_JAM = 1.5;

/** One executor of an entry, which gets an equal share of the jobs. */
export interface ExecutorForecast {
  entry: ExecutorOptions;
  /** Jobs that it can end, with the time that crashes cost. */
  capacity: number;
  /** Jobs that it would put in newJobs, and those that its rounds can decide. */
  probed: number;
  decidable: number;
  /** From a crash to normal mode. */
  outage: number;
  crashes: number;
  /** Whether a long job is likely never to finish, because polls for the jobs behind it keep crashing the executor. */
  mayJam: boolean;
}

export interface Forecast {
  arrivals: number;
  offeredLoad: number;
  /** The load with downtime and lost work counted. */
  effectiveLoad: number;
  /** Jobs by which the backlog grows. */
  growth: number;
  pollsPerJobSecond: number;
  executors: ExecutorForecast[];
}

function sum<Item>(items: readonly Item[], pick: (item: Item) => number): number {
  return items.reduce((total, item) => total + pick(item), 0);
}

/** Of all the clients of an entry. Each waits for an id between its gaps. */
function arrivalsOf(options: ExecutorsOptions, { count, gap, trace }: ClientOptions): number {
  if (trace) return 1e9 / meanOf(gap);
  return (count * 1e9) / withRoundTripNs(options, meanOf(gap));
}

export function forecastOf(options: ExecutorsOptions): Forecast {
  const size = memberCount(options.executors);
  const senders = options.clients.filter((client) => arrivalsOf(options, client) > 0);
  const arrivals = sum(senders, (client) => arrivalsOf(options, client));
  const offeredWork = sum(senders, (client) => (arrivalsOf(options, client) * meanOf(client.work)) / 1e9);
  const offeredLoad = offeredWork / sum(options.executors, ({ count, speed }) => count * speed);
  const share = arrivals / size;
  const pollsPerJobSecond = sum(senders, (client) => {
    const intervalNs = Math.max(client.statusInterval, 2 * options.network.latency);
    return (arrivalsOf(options, client) / arrivals) * (1e9 / intervalNs);
  });
  const seconds = options.duration / 1e9;
  const meanSquareWork =
    sum(senders, (client) => (arrivalsOf(options, client) * meanSquareOf(client.work)) / 1e18) / arrivals;
  // The longest of n exponential jobs takes ln n means, and the mean residual stands in for the mean under other tails.
  const longestWork = (meanSquareWork / (2 * (offeredWork / arrivals))) * Math.log(Math.max(Math.E, share * seconds));

  const executors = options.executors.map((entry): ExecutorForecast => {
    const { speed, balanceEvery, probeTimeout, crash } = entry;
    const run = arrivals > 0 ? offeredWork / arrivals / speed : 0;
    const busy = Math.min(1, share * run);
    const probed = balanceEvery > 0 && size > 1 ? (share * busy) / balanceEvery : 0;
    const decidable = 1e9 / withRoundTripNs(options, probeTimeout);
    const outage = canCrash(entry) ? (meanOf(crash.downtime) + 2 * options.network.storageLatency) / 1e9 : 0;
    const crashesPerJob = crash.duringJob / (1 - crash.duringJob);
    const crashesOnMessages = crash.onMessage * (4 * share + Math.min(probed, decidable) * size);
    // A crash costs the outage and, on average, half of a run.
    const cost = (crashes: number): number => (crashes > 0 ? crashes * (outage + run / 2) : 0);
    const capacity = 1 / ((run + cost(crashesPerJob)) * (1 + cost(crashesOnMessages)) || 0);
    const crashes = crashesOnMessages + crashesPerJob * Math.min(share, capacity);
    const longestRun = Math.min(seconds, longestWork / speed);
    const pollsInRun = pollsPerJobSecond * longestRun * (1 + (share * longestRun) / 2);
    const mayJam = crash.onMessage * pollsInRun > CRASHES_THAT_JAM;
    return { entry, capacity, probed, decidable, outage, crashes, mayJam };
  });

  const capacity = sum(executors, (each) => each.entry.count * each.capacity);
  // Spare capacity elsewhere helps an executor only as fast as its rounds can send jobs there.
  const stranded = sum(executors, ({ entry, capacity, probed, decidable }) => {
    return entry.count * Math.max(0, probed - decidable, share - capacity - Math.min(probed, decidable));
  });
  const growth = Math.max(arrivals - capacity, stranded);
  return {
    arrivals,
    offeredLoad,
    effectiveLoad: arrivals > 0 ? arrivals / capacity : 0,
    growth,
    pollsPerJobSecond,
    executors,
  };
}

/** Jobs that end while the backlog drains, when nothing crashes any more. */
function drainRate(options: ExecutorsOptions): number {
  const executors = options.executors.map((entry) => ({
    ...entry,
    crash: { ...entry.crash, onMessage: 0, duringJob: 0 },
  }));
  const { arrivals, growth } = forecastOf({ ...options, executors });
  return arrivals - growth;
}

/** Messages and timers. Status polls usually dominate, since their number grows with the backlog. */
export function expectedEvents(options: ExecutorsOptions, forecast: Forecast): number {
  const smooth = eventsWith(0, options, forecast);
  const jammed = sum(forecast.executors, ({ entry, mayJam }) => (mayJam ? entry.count : 0));
  // A jam is only a prediction, so it never causes a run to be refused.
  return Math.max(smooth, Math.min(RUN_LIMITS.events, eventsWith(jammed, options, forecast)));
}

/** `jammed` executors keep all the jobs that they are sent. */
function eventsWith(jammed: number, options: ExecutorsOptions, forecast: Forecast): number {
  const { arrivals, effectiveLoad, growth, pollsPerJobSecond, executors } = forecast;
  if (arrivals === 0) return 0;
  const seconds = options.duration / 1e9;
  const size = memberCount(options.executors);
  const jobs = arrivals * seconds;

  // Near a load of 1 the queues have no time to settle, and wander like a random walk instead.
  const settled = effectiveLoad < 1 ? (size * effectiveLoad) / (1 - effectiveLoad) : Infinity;
  const rounds = sum(executors, ({ entry, probed, decidable }) => entry.count * Math.min(probed, decidable));
  const undecided = sum(executors, ({ entry, probed, decidable }) => entry.count * Math.min(1, probed / decidable));
  const piledUp = (Math.max(growth, (arrivals * jammed) / size) * seconds) / 2;
  const backlog = Math.min(jobs, Math.min(settled, Math.sqrt(jobs * size)) + undecided + piledUp);
  const drainSeconds = options.drain && growth > 0 ? (growth * seconds) / drainRate(options) : 0;
  const polls = backlog * (seconds + drainSeconds) * pollsPerJobSecond * (rounds > 0 ? 3 : 2);
  const probing = rounds * (seconds + drainSeconds) * (2 * (size - 1) + EVENTS_PER_ROUND);

  const held = (backlog + arrivals / pollsPerJobSecond) / size;
  const resends = sum(options.clients, ({ count, ackTimeout }) => (count * 1e9) / withRoundTripNs(options, ackTimeout));
  const recovery = sum(executors, ({ entry, crashes, outage }) => {
    if (!canCrash(entry)) return 0;
    const { onMessage } = entry.crash;
    // When the reports after one reboot cause more than one new crash, executors are down nearly all the time.
    const whileUp = onMessage * held >= 1 ? Infinity : crashes + onMessage * held * pollsPerJobSecond;
    const rate = 1 / (1 / whileUp + outage);
    const downShare = rate > 0 ? rate * outage : 1;
    return entry.count * seconds * (rate * (4 + 4 * held) + (2 * resends * downShare) / size);
  });
  return jobs * EVENTS_PER_JOB + polls + probing + recovery;
}
