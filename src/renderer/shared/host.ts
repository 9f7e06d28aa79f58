import { watch } from 'vue';
import type { Input, JobOptions, Method, Result, SettingKey, Topic } from '../../workbench/api';
import type { Host } from '../../workbench/host-api';
import type { Reply } from '../../workbench/errors';
import { browserHost } from './browser-host';
import { isAnswering } from './connection';
import { Cancelled } from './job';

/** The desktop app's preload script provides one. Without it, this page came from `rackbench serve`. */
export const host: Host = (window as { rackbench?: Host }).rackbench ?? browserHost();

export const isDesktop = 'rackbench' in window;

const progressListeners = new Map<string, JobOptions['onProgress']>();
host.onProgress((job, share) => progressListeners.get(job)?.(share));

/** Sends a request under a new id, by which the host reports its progress and is told to cancel it. */
export async function asJob<Value>(
  { signal, onProgress }: JobOptions,
  send: (job: string) => Promise<Value>,
): Promise<Value> {
  if (signal?.aborted) throw new Cancelled();
  const job = crypto.randomUUID();
  const cancel = (): void => host.cancel(job);
  progressListeners.set(job, onProgress);
  signal?.addEventListener('abort', cancel);
  try {
    return await send(job);
  } finally {
    progressListeners.delete(job);
    signal?.removeEventListener('abort', cancel);
  }
}

export async function unwrap<Value>(pending: Promise<Reply<Value>>): Promise<Value> {
  const reply = await pending;
  if (reply.ok) return reply.value;
  throw new (reply.error.code === 'cancelled' ? Cancelled : Error)(reply.error.message);
}

/** Vue's proxies cannot cross to another process. */
export function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

export function call<Name extends Method>(
  method: Name,
  input: Input<Name>,
  options: JobOptions = {},
): Promise<Result<Name>> {
  return unwrap(asJob(options, (job) => host.call(method, plain(input), job))) as Promise<Result<Name>>;
}

const unsentSettings = new Map<SettingKey, unknown>();
watch(isAnswering, () => isAnswering.value && unsentSettings.forEach((value, key) => void remember(key, value)));

/** Stores a setting. The user did not ask for that, so a stopped server is no error: it is sent when that is back. */
export async function remember(key: SettingKey, value: unknown): Promise<void> {
  unsentSettings.set(key, value);
  try {
    if (isAnswering.value) await call('settings.set', { key, value: value as never });
  } catch (error) {
    if (isAnswering.value) throw error;
  }
  if (isAnswering.value && unsentSettings.get(key) === value) unsentSettings.delete(key);
}

const listeners = new Set<(topics: Topic[]) => void>();
host.onChange((topics) => listeners.forEach((listener) => listener(topics)));

/** Returns a function that ends the subscription. */
export function onChange(topic: Topic, action: () => void): () => void {
  const listener = (topics: Topic[]): void => void (topics.includes(topic) && action());
  listeners.add(listener);
  return () => listeners.delete(listener);
}
