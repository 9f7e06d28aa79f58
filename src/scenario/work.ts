import { sum } from 'd3-array';
import type { Plan } from './read';
import { searchSteps } from './search';

/** Steps near a search's answer take more replications than the first ones. */
const USUAL_DOUBLING = 2;

/** How much a plan will run. For a search it is a guess. */
export function workOf({ points, replications, search }: Plan): Record<'runs' | 'tasks' | 'events', number> {
  const tried = search ? (points.length / search.values.length) * searchSteps(search) * USUAL_DOUBLING : points.length;
  const runs = tried * replications;
  const total = (key: 'expectedTasks' | 'expectedEvents'): number =>
    (runs / points.length) * sum(points, (point) => point.outline[key]);
  return { runs, tasks: total('expectedTasks'), events: total('expectedEvents') };
}
