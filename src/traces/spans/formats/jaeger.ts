// Jaeger's JSON, as its interface and its HTTP API give it, or single spans as its storage holds them. Times are in µs.
import type { JsonObject } from '../../values/json';
import { numberOf, objectAt, objectsIn, type Origin, originOf, type SpanFormat } from '../span';
import { type Tags, textOf } from '../tags';

/** Elasticsearch may hold them as the fields of `tag`, with @ for each dot. */
function tagsOf({ tags, tag }: JsonObject): Tags {
  return new Map([
    ...objectsIn(tags).map(({ key, value }) => [textOf(key), value] as const),
    ...Object.entries(objectAt(tag)).map(([key, value]) => [key.replaceAll('@', '.'), value] as const),
  ]);
}

function processOf(process: unknown): Origin {
  return originOf(objectAt(process).serviceName, tagsOf(objectAt(process)));
}

export const jaeger: SpanFormat = {
  name: 'Jaeger spans',
  knows: (start) => ['"spanID"', '"operationName"', '"startTime"'].every((key) => start.includes(key)),
  paths: (start) => [
    start.startsWith('[')
      ? '$.*'
      : /"data"\s*:\s*\[/.test(start)
        ? '$.data.*'
        : /^\{\s*"data"\s*:\s*\{/.test(start)
          ? '$.data'
          : '$',
  ],
  reader: (onSpan) => (trace) => {
    const origins = new Map(Object.entries(objectAt(trace.processes)).map(([id, process]) => [id, processOf(process)]));
    for (const span of 'spans' in trace ? objectsIn(trace.spans) : [trace]) {
      const tags = tagsOf(span);
      const references = objectsIn(span.references).filter(({ traceID = span.traceID }) => traceID === span.traceID);
      const parent = references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0];
      onSpan({
        trace: span.traceID ?? trace.traceID,
        id: span.spanID,
        parent: parent?.spanID ?? span.parentSpanID,
        kind: tags.get('span.kind') ?? (parent?.refType === 'FOLLOWS_FROM' ? 'consumer' : ''),
        name: span.operationName,
        origin: origins.get(textOf(span.processID)) ?? processOf(span.process),
        tags,
        startUs: numberOf(span.startTime),
        durationUs: numberOf(span.duration),
        hasFailed: textOf(tags.get('error')) === 'true',
      });
    }
  },
};
