// Every model that replays a log shares this revision.
import type { Revision } from './model';
import type { TraceOptions } from './traces';

/** A trace that has `time.column` is read by its mapping alone, so this revision does not affect it. */
export function logRevision<Options>(tracesOf: (options: Options) => (TraceOptions | undefined)[]): Revision<Options> {
  return {
    what: "a log's WebSockets, outbound calls, totals and cut lines are not requests, and its times are the last server's own",
    touches: (options) => tracesOf(options).some((trace) => trace !== undefined && trace.time?.column === undefined),
  };
}
