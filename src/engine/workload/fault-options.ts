import { z } from 'zod';
import { byType, delay, label, section } from '../options';
import { distribution } from '../quantities/distribution-options';
import type { MemberGroup } from '../recording/population';

export const faultTimes = {
  at: delay().optional().describe('When it begins. Give this or `every`.'),
  every: distribution('time')
    .optional()
    .describe(
      'Repeats the fault, with this time from one start to the next. Each node of a group draws its own times.',
    ),
  for: distribution('time').optional().describe('How long it lasts. Defaults to the rest of the run.'),
};

export type FaultTimes = z.output<z.ZodObject<typeof faultTimes>>;

const placeAndTime = {
  node: label().describe('The name of a node, such as `big-0`, or of an entry of `nodes` for all its nodes.'),
  ...faultTimes,
};

export const faultOption = byType([
  section({
    type: z.literal('crash'),
    ...placeAndTime,
    silent: z
      .boolean()
      .default(false)
      .describe('Nothing answers, so that only `workload.timeout` ends the wait for a lost task.'),
  }).describe('The node loses its tasks, and whatever reaches it while it is down.'),
  section({
    type: z.literal('slowdown'),
    ...placeAndTime,
    factor: z.number().min(0.001).max(1e6).describe('What `speed` is divided by: 2 makes tasks take twice as long.'),
  }).describe("Divides the node's `speed`, for running tasks too. Its `weight` stays, so policies are not told."),
]);

export type FaultOptions = z.output<typeof faultOption>;

export interface NodeRange {
  first: number;
  count: number;
}

/** Returns a function from the name of a node or of a group to the nodes that it stands for. */
export function nodeFinder(groups: readonly MemberGroup[]): (name: string) => NodeRange | undefined {
  const ranges = new Map<string, NodeRange>();
  let first = 0;
  for (const { name, count } of groups) {
    ranges.set(name, { first, count });
    first += count;
  }
  return (name) => {
    if (ranges.has(name)) return ranges.get(name);
    const [, stem, number] = /^(.*)-(0|[1-9]\d*)$/.exec(name) ?? [];
    const group = ranges.get(stem);
    const isMember = group && group.count > 1 && Number(number) < group.count;
    return isMember ? { first: group.first + Number(number), count: 1 } : undefined;
  };
}
