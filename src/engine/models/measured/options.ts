import { z } from 'zod';
import { error, type Finding } from '../../findings';
import { commonOptions, section } from '../../options';
import { type Recorded, traceOption } from '../../traces';

export const measuredOptions = section({
  ...commonOptions,
  model: z.literal('measured').describe('A recording of a real system, kept as a run. Nothing is simulated.'),
  recording: section({
    trace: traceOption.describe(
      "An access log, a table of requests, a model server's benchmark, or Jaeger, OTLP or Zipkin spans.",
    ),
  }).describe('What was recorded.'),
});

export type MeasuredOptions = z.output<typeof measuredOptions>;

const WOULD_CHANGE_IT = ['cores', 'io', 'payload'] as const;

export function checkMeasured({ recording: { trace } }: MeasuredOptions): Finding[] {
  if (!trace.facts.recorded)
    return [error(['recording', 'trace'], 'the rows of this trace are not those of a recording')];
  return [
    ...WOULD_CHANGE_IT.filter((key) => trace[key] !== undefined),
    ...(trace.service?.name === undefined ? [] : ['service.name']),
    ...(trace.time?.skipPauses ? ['time.skipPauses'] : []),
    ...(trace.speedup === 1 ? [] : ['speedup']),
  ].map((key) =>
    error(
      ['recording', 'trace', ...key.split('.')],
      `a measured run is kept as it was recorded; remove \`${key}\`, or use \`rackbench fit\``,
    ),
  );
}

export function recordedIn({ recording }: MeasuredOptions): Recorded {
  return recording.trace.facts.recorded as Recorded;
}
