import { afterEach, expect, test, vi } from 'vitest';
import { servicesModel } from '../../../src/engine/models/services/model';
import { System } from '../../../src/engine/models/services/system';
import { at, once, timeline } from './support';

afterEach(() => vi.restoreAllMocks());

/** Three requests on two cores. `changes` gives a cause and its factor, by the millisecond on the clock of `once`. */
function slowed(discipline, changes) {
  const CHANGE = 31;
  vi.spyOn(servicesModel, 'start').mockImplementation((options, context) => {
    for (const ms of Object.keys(changes)) context.events.schedule((100 + Number(ms)) * 1e6, CHANGE, Number(ms));
    return new (class extends System {
      handle(kind, ms) {
        if (kind === CHANGE) this.visits.servers[0].slowDown(...changes[ms]);
        else super.handle(kind, ms);
      }
    })(options, context);
  });
  // A fault that changes nothing makes the service's steps interruptible.
  const faults = [{ type: 'slowdown', node: 's', at: at(800), factor: 1 }];
  const clients = [once('a', 0), once('b', 1), once('c', 2)];
  return timeline(clients, { name: 's', cores: 2, discipline, steps: [{ cpu: '10ms' }] }, { faults });
}

const msOf = ({ ends }) => ends.map((end) => Number(end.split(' ')[1]));

test.each(['fifo', 'lifo', 'ps', 'srpt', { type: 'priority', preempt: true }, { type: 'round-robin', quantum: '1s' }])(
  'a stop delays every step by its length, and uses no CPU: %j',
  (discipline) => {
    const [plain, stopped] = [slowed(discipline, {}), slowed(discipline, { 4: ['pause', Infinity], 54: ['pause', 1] })];
    expect(msOf(stopped)).toEqual(msOf(plain).map((ms) => ms + 50));
    expect(stopped.cpuMs()).toBe(30);
  },
);

test('work that arrives during a stop waits for its end, and a turn that has run out ends then', () => {
  const stop = { 0: ['pause', Infinity], 50: ['pause', 1] };
  expect(msOf(slowed('fifo', stop))).toEqual([60, 60, 70]);
  expect(msOf(slowed({ type: 'round-robin', quantum: '20ms' }, stop))).toEqual([60, 70, 60]);
});

test('the factors of different causes multiply', () => {
  // a has 6 ms of work left at 4, 3 at 10, and 2 at 16.
  const changes = { 4: ['cold', 2], 10: ['neighbour', 3], 16: ['cold', 1] };
  expect(msOf(slowed('fifo', changes))[0]).toBe(16 + 2 * 3);
});
