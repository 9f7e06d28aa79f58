// A span's attributes, by their keys in OpenTelemetry's and OpenTracing's conventions.

export type Tags = ReadonlyMap<string, unknown>;

export function asText(value: unknown): string {
  return typeof value === 'string'
    ? value
    : typeof value === 'number' || typeof value === 'boolean'
      ? String(value)
      : '';
}

export function firstOf(tags: Tags, keys: readonly string[]): string {
  for (const key of keys) {
    const value = asText(tags.get(key));
    if (value !== '') return value;
  }
  return '';
}

const HOSTS = ['k8s.pod.name', 'container.id', 'host.name', 'hostname', 'host.id', 'ip', 'client-uuid'];

/** Empty where the tags do not tell one instance from another. */
export function instanceOf(tags: Tags): string {
  return firstOf(tags, ['service.instance.id']) || firstOf(tags, HOSTS) + firstOf(tags, ['process.pid']);
}

/** The machine that a process runs on, or empty. In a container, the host's name is that of the container. */
export function machineOf(tags: Tags): string {
  const isContained = firstOf(tags, ['k8s.pod.name', 'container.id']) !== '';
  return firstOf(tags, isContained ? ['k8s.node.name', 'host.id'] : ['k8s.node.name', 'host.name', 'host.id']);
}

/** OpenTelemetry's `tracestate` gives the share of requests that sampling drops, as a hexadecimal fraction. */
const THRESHOLD = /(?:^|,)\s*ot=(?:[^,]*;)?th:([\da-f]{1,14})/;

/** How many requests this one stands for, where the span says how it was sampled. */
export function samplingWeightOf(tags: Tags): number | undefined {
  const type = firstOf(tags, ['sampler.type']).toLowerCase();
  const [, dropped] = THRESHOLD.exec(firstOf(tags, ['w3c.tracestate'])) ?? [];
  const share =
    type === 'const'
      ? 1
      : /^(?:probabilistic|traceidratio)/.test(type)
        ? Number(firstOf(tags, ['sampler.param']))
        : dropped
          ? 1 - parseInt(dropped, 16) / 16 ** dropped.length
          : Number(firstOf(tags, ['sampling.probability'])) || 1 / Number(firstOf(tags, ['SampleRate']));
  return share >= 1e-7 && share <= 1 ? 1 / share : undefined;
}
