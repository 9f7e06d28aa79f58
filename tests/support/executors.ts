import { System } from '../../src/engine/models/executors/system';
import { EventQueue } from '../../src/engine/kernel/event-queue';
import { streamsOf } from '../../src/engine/kernel/random';
import { Population } from '../../src/engine/recording/population';
import { Recorder } from '../../src/engine/recording/recorder';
import { Tracer } from '../../src/engine/replay/tracer';
import { scenarioOf } from '../../src/scenario/point';
import { exponential, observing } from './scenarios';

export const fourExecutors = {
  model: 'executors',
  duration: '400s',
  clients: [
    { name: 'short', gap: exponential('100ms'), work: exponential('500ms') },
    { name: 'long', gap: exponential('100ms'), work: exponential('2s') },
  ],
  executors: [{ count: 4 }],
};

export const storm = {
  model: 'executors',
  duration: '600s',
  drain: true,
  network: { latency: '20ms', storageLatency: '30ms' },
  clients: [{ count: 3, gap: exponential('500ms'), work: exponential('400ms') }],
  executors: [{ count: 4, crash: { onMessage: 0.01, duringJob: 0.1 } }],
};

/**
 * A run that the test advances event by event, and beyond the last completion. `script` replaces methods of random
 * streams, by the stream's purpose.
 */
export function stepwise(settings, observe, script = {}) {
  const options = scenarioOf(settings);
  const events = new EventQueue();
  const recorder = new Recorder(events, options, new Population(options.executors));
  const streams = (purpose) => Object.assign(streamsOf(options.seed, 0)(purpose), script[purpose]);
  const system = new System(options, { events, recorder, streams, tracer: new Tracer(events, observing(observe)) });
  const step = () => {
    if (!events.takeBy(Number.MAX_VALUE)) return false;
    system.handle(events.kind, events.subject);
    return true;
  };
  return { options, events, system, tasks: recorder.tasks.all, step };
}
