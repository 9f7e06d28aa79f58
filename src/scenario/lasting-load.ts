// Replaces the replay of a model server's benchmark, which is a burst, by such requests at a steady rate.
import { fittedOption } from '../engine/models/services/scenario/fitted-options';
import { formatQuantity } from '../engine/quantities/units';
import { childOf, entryKey, isMapping, type Mapping } from './data';
import type { Override } from './overrides';
import { parseSource } from './source';
import { rewritten } from './text-edits';

/** What is measured lasts this many warm-ups, so that a queue which grows slowly shows, and has enough for a p99. */
const MEASURED = { warmups: 4, requests: 3000 };

/** Whether the client replays the rows that the fit has described. */
function replaysFit(client: unknown, sha256: string, from: Mapping): boolean {
  const trace = childOf(client, 'trace');
  if (!isMapping(trace) || childOf(childOf(client, 'key'), 'column') !== undefined) return false;
  const isOfFile =
    typeof trace.sha256 === 'string' ? trace.sha256.startsWith(sha256) : trace.file === [from.file].flat().at(-1);
  return isOfFile && ['window', 'filter'].every((key) => JSON.stringify(trace[key]) === JSON.stringify(from[key]));
}

/** The counts and the prefix that the client writes itself still hold. */
function tokensFor(client: unknown, fitted: Mapping): Mapping {
  const written = childOf(client, 'tokens');
  const own = Object.entries(isMapping(written) ? written : {}).filter(([, value]) => !childOf(value, 'column'));
  const { prefix, ...counts } = Object.fromEntries(own);
  const kinds = Array.isArray(fitted.oneOf) ? (fitted.oneOf as Mapping[]) : undefined;
  const mix = kinds ? { oneOf: kinds.map((kind) => ({ ...kind, ...counts })) } : { ...fitted, ...counts };
  return { ...(prefix !== undefined && { prefix }), ...(counts.oneOf ? counts : mix) };
}

/** Empty unless a client replays the benchmark of its fit. The run is long enough at this `traffic`. */
export function lastingLoadOf(settings: Mapping, traffic = Number(settings.traffic) || 1): Override[] {
  const { lasting, from = {} } = fittedOption.safeParse(settings.fitted).data ?? {};
  if (!lasting || !Array.isArray(settings.clients)) return [];
  const { sha256 = '', rate, tokens, warmup } = lasting;
  const changes = settings.clients.flatMap((client: unknown, at): Override[] => {
    if (!replaysFit(client, sha256, from)) return [];
    const path = `clients.${entryKey(client, at)}`;
    const speedup = Number(childOf(childOf(client, 'trace'), 'speedup')) || 1;
    return [
      { path: `${path}.trace`, value: undefined },
      { path: `${path}.rate`, value: `${Number((rate * speedup).toPrecision(6))}/s` },
      { path: `${path}.tokens`, value: tokensFor(client, tokens) },
    ];
  });
  const measuredNs = Math.max(MEASURED.warmups * warmup, (1e9 * MEASURED.requests) / (rate * traffic));
  const times = [
    { path: 'duration', value: formatQuantity('time', warmup + measuredNs, 2) },
    { path: 'warmup', value: formatQuantity('time', warmup, 2) },
  ];
  return changes.length > 0 ? [...changes, ...times] : [];
}

/** Undefined where the text has no replay to replace. */
export function withLastingLoad(text: string, traffic?: number): string | undefined {
  const source = parseSource(text);
  const changes = Array.isArray(source) ? [] : lastingLoadOf(source.data, traffic);
  return changes.length > 0 ? rewritten(text, changes) : undefined;
}
