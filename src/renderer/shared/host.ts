import type { Host, Input, Method, Result, Topic } from '../../workbench/api';
import type { Reply } from '../../workbench/errors';
import { browserHost } from './browser-host';

/** The desktop app's preload script provides one. Without it, this page came from `rackbench serve`. */
export const host: Host = (window as { rackbench?: Host }).rackbench ?? browserHost();

export async function unwrap<Value>(pending: Promise<Reply<Value>>): Promise<Value> {
  const reply = await pending;
  if (!reply.ok) throw new Error(reply.error.message);
  return reply.value;
}

/** Vue's proxies cannot cross to another process. */
export function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

export function call<Name extends Method>(method: Name, input: Input<Name>): Promise<Result<Name>> {
  return unwrap(host.call(method, plain(input))) as Promise<Result<Name>>;
}

const listeners = new Set<(topics: Topic[]) => void>();
host.onChange((topics) => listeners.forEach((listener) => listener(topics)));

/** Returns a function that ends the subscription. */
export function onChange(topic: Topic, action: () => void): () => void {
  const listener = (topics: Topic[]): void => void (topics.includes(topic) && action());
  listeners.add(listener);
  return () => listeners.delete(listener);
}
