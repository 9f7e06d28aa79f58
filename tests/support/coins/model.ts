// A whole model in one folder, to show that nothing outside it has to know of it. Tasks toss a coin, and heads take longer.
import { z } from 'zod';
import { commonOptions, section } from '../../../src/engine/options';
import { Population } from '../../../src/engine/recording/population';
import { usageOf } from '../../../src/engine/resources';

const HEADS = { id: 'heads', label: 'Heads', unit: 'tasks/s' };
const SPIN = { id: 'spin', label: 'Spinning time' };
const [TOSS, LANDING] = [0, 1];

function start({ bias, duration }, { events, recorder, streams }) {
  const coin = streams('coin');
  let [heads, inAir] = [0, undefined];
  recorder.ratio(HEADS, () => heads);
  const spin = recorder.timing(SPIN);
  events.schedule(0, TOSS, 0);
  return {
    handle(kind) {
      if (kind === LANDING) {
        recorder.tasks.complete(inAir.task, 0, inAir.atNs);
        spin.add((events.nowNs - inAir.atNs) / 2, inAir.atNs);
        inAir = undefined;
        return;
      }
      const isHeads = coin.chance(bias);
      heads += Number(isHeads);
      inAir = { task: recorder.tasks.arrive(), atNs: events.nowNs };
      events.scheduleAfter(isHeads ? 5e5 : 1e5, LANDING, 0);
      if (events.nowNs + 1e6 < duration) events.scheduleAfter(1e6, TOSS, 0);
    },
    tasksInSystem: () => (inAir ? 1 : 0),
    report: () => ({
      counters: { heads },
      cluster: usageOf(0),
      nodes: [recorder.tasks.nodeSummary(0, 'hand', usageOf(0))],
      coins: [{ name: 'penny', bias }],
    }),
  };
}

export const coinsModel = {
  schema: section({ ...commonOptions, model: z.literal('coins'), bias: z.number().default(0.5) }),
  check: () => [],
  outline: () => ({ tiers: [], arrivalsPerSecond: 1000, offeredLoad: 0.3, expectedTasks: 1000, expectedEvents: 2000 }),
  nodes: () => new Population([{ name: 'hand', count: 1 }]),
  start,
  timings: [SPIN],
  signals: [HEADS],
  metrics: [
    {
      id: 'headsShare',
      label: 'Share of heads',
      unit: 'share',
      of: ({ counters, tasks }) => ('heads' in counters ? counters.heads / tasks.arrived : null),
    },
  ],
  fields: { bias: { unit: 'share', fold: 'mean' } },
  lists: { coins: 'coin' },
};
