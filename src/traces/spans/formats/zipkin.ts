// Zipkin's v2 JSON: a list of spans, a list of such lists (one for each request), or a span on each line. Times are in µs.
import { fileError } from '../../error';
import { numberIn, objectAt, type Origin, originOf, type SpanFormat } from '../span';
import { instanceOf, asText } from '../tags';

export const zipkin: SpanFormat = {
  name: 'Zipkin spans',
  knows: (start) =>
    /"traceId"/.test(start) && /"id"/.test(start) && /"(?:localEndpoint|binaryAnnotations)"/.test(start),
  paths: (start) => [/^\[\s*\[/.test(start) ? '$.*.*' : start.startsWith('[') ? '$.*' : '$'],
  reader(onSpan) {
    const origins = new Map<string, Origin>();
    return (span) => {
      if ('binaryAnnotations' in span)
        throw fileError("the spans are in Zipkin's v1 format; export them from `/api/v2/traces`");
      const tags = new Map(Object.entries(objectAt(span.tags)));
      const peer = objectAt(span.remoteEndpoint).serviceName;
      if (peer) tags.set('peer.service', peer);
      const { serviceName, ipv4, ipv6, port } = objectAt(span.localEndpoint);
      // Only a server's port stays the same from one request to the next.
      const instance = instanceOf(tags) || asText(ipv4 ?? ipv6) + (span.kind === 'SERVER' ? asText(port) : '');
      const key = `${asText(serviceName)}\n${instance}`;
      const origin = origins.get(key) ?? { ...originOf(serviceName, tags), instance };
      origins.set(key, origin);
      onSpan({
        treeId: span.traceId,
        id: span.id,
        parent: span.parentId,
        kind: span.kind,
        name: span.name,
        origin,
        tags,
        startUs: numberIn(span.timestamp),
        // A message or a redirect has none.
        durationUs: numberIn(span.duration ?? 0),
        isUnfinished: span.duration === undefined && span.kind !== 'PRODUCER' && span.kind !== 'CONSUMER',
        hasFailed: tags.has('error') && asText(tags.get('error')) !== 'false',
      });
    };
  },
};
