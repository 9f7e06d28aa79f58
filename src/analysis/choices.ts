// The stored form of what identifies a figure, and of the user's edits to it.
import { z } from 'zod';

export const editedText = z.string().max(500);

export const axisStyle = z.object({
  label: editedText.optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  log: z.boolean().optional(),
  /** The unit that the axis had when it was edited, which it keeps. */
  unit: editedText.optional(),
});

/** The choices that decide which numbers a figure shows. Each chart reads some of them. */
export const choices = {
  /** Keeps only the groups that have these values of swept parameters. */
  where: z.record(z.string(), z.string()),
  /**
   * One scope of the runs, such as a client, to show in place of the whole system. With the name `*`, every scope of
   * that kind is drawn separately.
   */
  part: z.object({ kind: z.string(), name: z.string() }).nullable(),
  /** Time charts draw the cluster, every node, or the one named in `node`. */
  scope: z.enum(['cluster', 'nodes', 'node']),
  node: z.string(),
  metric: z.string(),
  /** The parameters on the axes of sweep charts. Null picks a sensible one. */
  x: z.string().nullable(),
  y: z.string().nullable(),
  /** The group that a chart of a single group shows. Null picks the first. */
  focus: z.string().nullable(),
  /** The task that a waterfall opens, by its number in order of arrival. Null picks the slowest. */
  task: z.number().int().min(1).nullable(),
  /** The replication that `task` refers to. Null picks the first. */
  replication: z.number().int().min(0).nullable(),
  /** What the sequence diagram follows. */
  follow: z.union([
    z.literal('slowest'),
    z.object({ task: z.number().int().min(1), replication: z.number().int().min(0).optional() }),
    z.object({ from: z.number(), to: z.number() }),
  ]),
};

/** A figure that the user has edited. Whatever is left out stays as the chart has it. */
export const editedFigure = z.object({
  chart: z.string(),
  of: z.object(choices).partial(),
  title: editedText.optional(),
  x: axisStyle.optional(),
  y: axisStyle.optional(),
});

export type Choices = z.output<z.ZodObject<typeof choices>>;
export type Choice = keyof Choices;
export type EditedFigure = z.output<typeof editedFigure>;
export type AxisStyle = z.output<typeof axisStyle>;
