import { happeningsListener } from '../../src/analysis/following/happenings';
import { simulate } from '../../src/engine/run';
import { scenarioOf } from '../../src/scenario/point';

export const exponential = (mean) => ({ type: 'exponential', mean });

/** A replay's listener, which passes each line of a sequence diagram to one method of what `observe(clock)` returns. */
export function observing(observe) {
  const clock = { nowNs: 0 };
  const observer = observe(clock);
  return happeningsListener(({ atNs, task, actor, text, to, state }) => {
    clock.nowNs = atNs;
    if (to !== undefined) observer.message?.(task, text, actor, to);
    else if (state === undefined) observer.note?.(task, actor, text);
    else if (task === 0) observer.mode?.(actor, state ?? 'normal');
    else observer.activity?.(task, actor, state);
  });
}

/** Runs settings as they would be written in a file. */
export function run(settings, replication = 0, { observe, ...hooks } = {}) {
  const result = simulate(scenarioOf(settings), replication, { listener: observe && observing(observe), ...hooks });
  return { ...result, ...result.summary, ...result.members };
}

export const twoNodes = {
  duration: '5s',
  timeSlice: '1ms',
  nodes: [
    { name: 'big', cores: 8, ioCores: 32, weight: 64 },
    { name: 'small', cores: 4, ioCores: 4, weight: 4 },
  ],
  network: { bandwidth: '1Gbit/s' },
  workload: {
    perSlice: { type: 'normal', mean: 2, sd: 1 },
    cpu: { type: 'normal', mean: '7ms', sd: '3ms' },
    io: '1ms',
    payload: '128B',
  },
  balancer: { policy: 'accept-ratio' },
};

/** The mean of each bucket of one signal on one track, with null where it has no value. */
export function meansOf(series, id, track = 'cluster') {
  const signal = series.signals.find((each) => each.id === id);
  const row = signal.tracks.findIndex(({ name }) => name === track) * series.buckets;
  return Array.from({ length: series.buckets }, (_, bucket) =>
    signal.count[row + bucket] > 0 ? signal.sum[row + bucket] / signal.count[row + bucket] : null,
  );
}
