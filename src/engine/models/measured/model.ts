// A recording of a real system as a run, which storage, bundles, tables and charts then treat like any other.
import type { Model, Outline } from '../../model';
import { Population } from '../../recording/population';
import { SIGNALS } from '../../recording/signals';
import type { Scope } from '../../result';
import { CLIENTS, SERVICES } from '../../scope-kinds';
import { FIRST_TOKEN, TOKEN_GAP } from '../../timings';
import { checkMeasured, type MeasuredOptions, measuredOptions, recordedIn } from './options';
import { RecordingPlayer } from './player';

function outlineOf(options: MeasuredOptions): Outline {
  const { clients, services, requests } = recordedIn(options);
  const { rows, spanNs } = options.recording.trace.facts;
  return {
    tiers: [
      { title: 'Measured clients', boxes: clients.map((name) => ({ name, count: 1, details: [] })) },
      {
        title: 'Measured services',
        link: 'requests',
        boxes: services.map(({ name, replicas }) => ({ name, count: replicas, details: [] })),
      },
    ],
    arrivalsPerSecond: (requests * 1e9) / Math.max(spanNs, options.duration),
    offeredLoad: 0,
    expectedTasks: requests,
    expectedEvents: 2 * rows,
  };
}

/** Named as in the scenario that is fitted to the recording, so that the two overlay part by part. */
function scopesOf(options: MeasuredOptions): Scope[] {
  const { clients, services } = recordedIn(options);
  let end = 0;
  return [
    ...clients.map((name) => ({ kind: 'client', name })),
    ...services.map(({ name, replicas: count }) => ({
      kind: 'service',
      name,
      nodes: { first: (end += count) - count, count },
    })),
  ];
}

export const measuredModel: Model<MeasuredOptions> = {
  schema: measuredOptions,
  check: checkMeasured,
  outline: outlineOf,
  nodes: (options) =>
    new Population(
      recordedIn(options).services.map(({ name, replicas: count }) => ({
        name: count === 1 ? `${name}-0` : name,
        count,
      })),
    ),
  revisions: [
    {
      what: 'a recording counts only requests, counts those that were shed or given up as failed, and tells backends apart',
      touches: () => true,
    },
    { what: 'runs record the mean number of requests in the system', touches: () => true, isOfRecords: true },
  ],
  isMeasured: true,
  start: (options, context) => new RecordingPlayer(options, context),
  noun: 'request',
  timings: [FIRST_TOKEN, TOKEN_GAP],
  signals: [SIGNALS.failures],
  scopes: { kinds: [CLIENTS, SERVICES], of: scopesOf },
  traceOwners: [{ key: 'recording', replaces: {}, isMeasured: true }],
};
