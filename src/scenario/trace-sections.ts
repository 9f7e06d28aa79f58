// What a scenario takes from its traces. Validation cannot read files, so it asks the host and is given answers.
import { max } from 'd3-array';
import { z } from 'zod';
import type { Finding, Path } from '../engine/findings';
import type { TraceOwner } from '../engine/model';
import { MODELS, type Scenario } from '../engine/models';
import { delay, factor, label, wholeNumber } from '../engine/options';
import { TOKEN_LIMIT, type TokenReading, type TraceReading } from '../engine/trace-options';
import { meanGapNs, replayedAtNs, type TraceFacts, traceKeys } from '../engine/traces';
import { childOf, isMapping, type Mapping, valueAt } from './data';
import { findingsOf } from './issues';

/** A file and how to read it. Its JSON text serves as the key of its answer. */
export interface TraceRequest {
  file: string | string[];
  sha256?: string;
  reading: TraceReading;
}

export interface TraceAnswer {
  /** Absent where a finding is an error. */
  facts?: TraceFacts;
  /** With paths inside the trace's section. */
  findings: Finding[];
}

/** Takes a request's JSON. Undefined means that the answer is not known yet. */
export type AskTrace = (request: string) => TraceAnswer | undefined;

/**
 * Stored settings keep the facts of their traces under this key, by request, so that they can be validated without the
 * files.
 */
export const PARSED_TRACES = 'parsedTraces';

export function parsedTracesOf(settings: Mapping): Record<string, TraceFacts> {
  return (settings[PARSED_TRACES] ?? {}) as Record<string, TraceFacts>;
}

/** What the scenario's model declares. The settings have not been validated. */
function declaredOwners({ model = 'cluster' }: Mapping): readonly TraceOwner[] {
  return (Object.hasOwn(MODELS, String(model)) && MODELS[model as Scenario['model']].traceOwners) || [];
}

function declaredAt(settings: Mapping, [top]: Path): TraceOwner | undefined {
  return declaredOwners(settings).find(({ key }) => key === top);
}

/** The paths of the mappings that have a `trace`. */
export function traceOwners(settings: Mapping): Path[] {
  return declaredOwners(settings)
    .flatMap(({ key }): Path[] => {
      const owner = settings[key];
      return Array.isArray(owner) ? owner.map((_, at) => [key, at]) : [[key]];
    })
    .filter((path) => childOf(valueAt(settings, path), 'trace') !== undefined);
}

export function hasModelServer({ services }: Mapping): boolean {
  return Array.isArray(services) && services.some((service) => childOf(service, 'batching') !== undefined);
}

const blockColumn = z.object({ column: label(), size: wholeNumber(1, TOKEN_LIMIT) });

/** The columns that the owner's `tokens` name. With a model server in the scenario, those it leaves out are looked for. */
function tokenReadingOf(settings: Mapping, owner: Path): TokenReading | undefined {
  const written = valueAt(settings, [...owner, 'tokens']);
  const generates = hasModelServer(settings) && childOf(written, 'oneOf') === undefined;
  const [prompt, output] = ['prompt', 'output'].map((key) => {
    const count = childOf(written, key);
    return count === undefined ? generates || undefined : label().safeParse(childOf(count, 'column')).data;
  });
  const blocks = blockColumn.safeParse(childOf(written, 'blocks')).data;
  return (prompt ?? output ?? blocks) ? { prompt, output, blocks } : undefined;
}

export interface TraceCompletion {
  findings: Finding[];
  /** With the duration, and the means of the traces in place of the distributions that they replace. */
  completed?: Mapping;
  traces: { path: Path; request: string; facts: TraceFacts; speedup: number }[];
}

/** Nothing is completed while a trace has an error or no answer. */
export function completeFromTraces(settings: Mapping, ask: AskTrace): TraceCompletion {
  const owners = traceOwners(settings);
  const findings: Finding[] = [];
  const traffic = factor().safeParse(settings.traffic).data ?? 1;
  const traces = owners.flatMap((owner) => {
    const path = [...owner, 'trace'];
    const parsed = traceKeys.safeParse(valueAt(settings, path));
    if (!parsed.success) {
      findings.push(...findingsOf(parsed.error.issues, settings, path));
      return [];
    }
    const { file, sha256, speedup, ...reading } = parsed.data;
    const keyColumn = label().safeParse(valueAt(settings, [...owner, 'key', 'column'])).data;
    const tokens = tokenReadingOf(settings, owner);
    const declared = declaredAt(settings, owner);
    const keepsFailures = declared?.keepsFailures?.(settings) || undefined;
    const request = JSON.stringify({
      file,
      sha256,
      reading: { ...reading, keyColumn, tokens, isMeasured: declared?.isMeasured, keepsFailures },
    } satisfies TraceRequest);
    const { facts, findings: own = [] } = ask(request) ?? {};
    findings.push(...own.map((finding) => ({ ...finding, path: [...path, ...finding.path] })));
    return facts ? [{ path, request, facts, speedup: speedup * traffic }] : [];
  });
  if (traces.length < owners.length) return { findings, traces };
  if (traces.length === 0) return { findings, traces, completed: settings };

  // Tasks arrive before `duration`, so it ends just after the last one.
  const spanNs = max(traces, (trace) => replayedAtNs(trace.facts.spanNs, trace) + 1) ?? 0;
  const completed = JSON.parse(JSON.stringify({ duration: `${spanNs}ns`, ...settings })) as Mapping;
  const durationNs = delay().safeParse(completed.duration).data ?? spanNs;
  for (const trace of traces) {
    const path = trace.path.slice(0, -1);
    const owner = valueAt(completed, path);
    const { meanCpuNs, meanIoNs, meanPayloadBytes } = trace.facts;
    const replaces = declaredAt(settings, path)?.replaces ?? {};
    const replaced: [key: string | undefined, mean: number | undefined, unit: string][] = [
      [replaces.gap, meanGapNs(trace, durationNs), 'ns'],
      [replaces.cpu, meanCpuNs, 'ns'],
      [replaces.io, meanIoNs, 'ns'],
      [replaces.payload, meanPayloadBytes, 'B'],
    ];
    for (const [key, mean, unit] of replaced) {
      if (key === undefined || mean === undefined || !isMapping(owner)) continue;
      const message = `\`${key}\` comes from the trace, so this value is not used; remove it`;
      if (owner[key] !== undefined) findings.push({ severity: 'warning', path: [...path, key], message });
      owner[key] = `${mean}${unit}`;
    }
  }
  return { findings, traces, completed };
}

export type TraceAnswers = Record<string, TraceAnswer | undefined>;

/** Reads a scenario again and again until `find` has answered all that it wants to know of its traces. */
export async function withTraces<Read extends { wanted: string[] }>(
  read: (answers: TraceAnswers) => Read | Promise<Read>,
  find: (request: string) => Promise<TraceAnswer>,
): Promise<Read> {
  const answers: TraceAnswers = {};
  for (;;) {
    const reading = await read(answers);
    if (reading.wanted.length === 0) return reading;
    for (const request of reading.wanted) answers[request] = await find(request);
  }
}
