// What a fitted scenario remembers of its fit. None of it affects a run's results.
import { z } from 'zod';
import { positiveQuantity, section } from '../../../options';

const rate = (): z.ZodType<number, string | number> => positiveQuantity('rate');

export const fittedOption = section({
  from: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The recording's `file` and `sha256`, and the keys that it was read with."),
  given: z.record(z.string(), z.unknown()).optional().describe('What the fit was told, such as the cores.'),
  rates: z.tuple([rate(), rate()]).optional().describe('The quieter and the busier rate of the recording.'),
  capacity: section({
    low: rate().describe('The least that the recording allows.'),
    estimate: rate().describe('The likeliest.'),
    high: rate().optional().describe('The most that the recording allows, if it sets a bound.'),
  })
    .optional()
    .describe('The rate at which something saturates, as the scenario was fitted.'),
  batch: section({
    least: z.number().min(0).describe('The smallest.'),
    most: z.number().min(1).describe('The largest.'),
  })
    .optional()
    .describe("The requests in a replica's batch, as a model server's benchmark had them."),
  lasting: section({
    sha256: z.string().optional().describe('The sum of the file whose replay it stands for.'),
    rate: rate().describe('The rate at which its requests were sent.'),
    warmup: positiveQuantity('time').describe('How long its batches take to fill.'),
    tokens: z.record(z.string(), z.unknown()).describe("Its requests, as a client's `tokens`."),
  })
    .optional()
    .describe("A model server's benchmark as a lasting load, for `--lasting` and the app's searches."),
  unsettled: z
    .array(z.string().max(200))
    .max(20)
    .optional()
    .describe('What the benchmark could not settle. Every run repeats it as a caution, until this is removed.'),
  busyError: z
    .number()
    .min(0)
    .optional()
    .describe("How far a fit of the recording's quieter part missed the latency of its busier part, as a share."),
}).describe('Written by a fit, for “Fit again” and for cautions. It has no effect on results.');

export type FittedOptions = z.output<typeof fittedOption>;
