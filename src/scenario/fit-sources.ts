// What a fit is made from, as a fitted scenario remembers it and as a page asks for it.
import { z } from 'zod';
import { TRACE_LIMITS } from '../engine/trace-options';

const name = z.string().min(1).max(1000);
const quantity = z.union([z.string().max(100), z.number()]);

export const pinnedFiles = z.object({
  file: z.union([name, z.array(name).min(1).max(TRACE_LIMITS.files)]),
  sha256: z.string().regex(/^[\da-f]{12,64}$/),
});
export type PinnedFiles = z.output<typeof pinnedFiles>;

/** A dashboard's figures. The fit checks their units and their sense. */
export const figuresSchema = z.strictObject({
  rate: quantity,
  latency: z.partialRecord(z.enum(['mean', 'p50', 'p95', 'p99']), quantity),
  replicas: z.number().optional(),
});
export type DashboardFigures = z.output<typeof figuresSchema>;
