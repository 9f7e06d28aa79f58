// Finds the parts of a script that have no effect: a hook that is never called, or a value that would always be 0.
import { quoted, suggestion } from '../../options';
import type { Surroundings } from '../policy';
import { nameOf, SCRIPT_HOOKS } from './interface';
import type { ScriptOutline } from './syntax';

const HOOKS = Object.keys(SCRIPT_HOOKS).map(nameOf);

export function heartbeatFix({ heartbeats }: Surroundings): string {
  return heartbeats === 'never' ? 'this model has none, so remove it' : 'add `heartbeat: { interval: 1ms }`';
}

function whyUnfed(name: string, surroundings: Surroundings): string | false {
  const { role, heartbeats, hasRequests, hasPrefixes, hasMemoryLimit, seesOwnOnly } = surroundings;
  if (name === 'view.executionTime')
    return (
      heartbeats !== true &&
      `is told by heartbeats; ${heartbeats === 'never' ? 'this model has none, so measure it in `onEnded`' : heartbeatFix(surroundings)}`
    );
  if (name === 'view.waiting' || name === 'view.running')
    return seesOwnOnly === true && 'is always 0 with `view: own`; use `view.held`, or set `view: live`';
  if (name === 'view.freeMemory' && hasPrefixes)
    return !hasMemoryLimit && 'is always 1 unless the service that is called has `cacheTokens`; add that, or remove it';
  if (name.endsWith('Tokens') || name === 'view.freeMemory')
    return !hasPrefixes && 'is always 0 unless the service that is called has `batching`; remove it';
  if (name.startsWith('request.')) return !hasRequests && 'is always 0 outside the model `services`; remove it';
  return (
    name.startsWith('own.') && role !== 'balancer' && 'is for balancers, since a dispatcher is not a node; use `view`'
  );
}

export function unfedIn(
  { reads, uncalled }: ScriptOutline,
  surroundings: Surroundings,
): [line: number, message: string][] {
  return [
    ...[...uncalled].map(([name, line]): [number, string] => [
      line,
      `nothing calls ${quoted(name)}, which is not a hook; ${suggestion(name, HOOKS)}`,
    ]),
    ...[...reads].flatMap(([name, line]): [number, string][] => {
      const why = whyUnfed(name, surroundings);
      return why ? [[line, `${quoted(name)} ${why}`]] : [];
    }),
  ];
}
