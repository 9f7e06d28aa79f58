import type { RunContext } from '../../model';
import type { Meters } from './meters';
import type { Alarms } from './network/alarms';
import type { Channels, Names } from './network/channels';
import type { ExecutorsOptions } from './scenario/options';
import type { JobSlices } from './slices';

/** What every actor is built from. */
export interface ExecutorsContext extends RunContext {
  options: ExecutorsOptions;
  names: Names;
  channels: Channels;
  alarms: Alarms;
  meters: Meters;
  /** Present only in a replay. */
  slices: JobSlices | undefined;
  /** How long an executor holds a rerouted job's unreleased result before it sends a reminder. */
  patienceNs: number;
}

/** There may be very many actors, so each draws only a few values ahead. */
export const DRAWS_AHEAD = 16;
