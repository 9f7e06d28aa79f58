import { error, type Finding, warning } from '../../../findings';
import { clampingWarnings } from '../../../quantities/distribution-options';
import { checkProfile } from '../../../workload/checks';
import { Profile } from '../../../workload/profile';
import { type Demand, plainRateOf } from './demand';
import type { Topology } from './topology';
import type { ClientOptions, ServicesOptions } from './options';

export function checkClients({ options }: Topology): Finding[] {
  const isIdle = options.traffic !== 1 && options.clients.every(({ users }) => users !== undefined);
  return [
    ...options.clients.flatMap((client, index) => checkClient(options, client, index)),
    ...(isIdle ? [warning(['traffic'], '`traffic` has no effect on a closed loop; change `users` instead')] : []),
  ];
}

function checkClient(options: ServicesOptions, client: ClientOptions, index: number): Finding[] {
  const { users, think, trace, profile = [], gap, key } = client;
  const at = (...keys: string[]): Finding['path'] => ['clients', index, ...keys];
  const findings = [
    ...checkProfile(profile, at('profile'), options.duration),
    ...clampingWarnings(gap, 'time', at('gap')),
    ...clampingWarnings(think, 'time', at('think')),
  ];
  const refuse = (keys: string[], message: string): void => void findings.push(error(at(...keys), message));
  if (think && users === undefined)
    refuse(['think'], '`think` is for a closed loop; give `users` in place of the arrivals, or remove it');
  if (profile.length > 0 && users !== undefined)
    refuse(['profile'], '`profile` cannot scale a closed loop; remove it, or use `rate`');
  if (profile.length > 0 && trace)
    refuse(['profile'], '`profile` cannot scale a trace; remove it, or set `speedup` in the trace');
  if (key?.column !== undefined && !trace)
    refuse(['key', 'column'], '`column` needs a `trace`; use `count`, such as `count: 1000`');
  for (const field of ['io', 'payload'] as const) {
    if (trace?.[field]) refuse(['trace', field], `a request has no \`${field}\`; remove it`);
  }
  const [, peak] = new Profile(profile).rangeOver(0, options.duration);
  if (!trace && plainRateOf(client, options) * Math.max(1, peak) > 1e9) {
    refuse([gap ? 'gap' : 'rate'], 'the mean gap between requests is below the limit of 1ns; let fewer arrive');
  }
  if (peak === 0) findings.push(warning(at('profile'), '`profile` gives no requests; raise a `factor` above 0'));
  return findings;
}

export function checkClosedLoops({ options }: Topology, demand: Demand): Finding[] {
  const message =
    'these users would make request after request without any time passing; add `think`, such as `think: 1s`';
  return options.clients.flatMap((client, index) =>
    demand.cycleNs(client) < 1 ? error(['clients', index, 'users'], message) : [],
  );
}
