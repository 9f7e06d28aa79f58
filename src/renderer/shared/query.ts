import { LRUCache } from 'lru-cache';
import { onScopeDispose, type ShallowRef, shallowRef, watch } from 'vue';
import type { Input, Method, Result, Topic } from '../../workbench/api';
import { isAnswering } from './connection';
import { call, isDesktop, onChange } from './host';
import { Cancelled, Job } from './job';

/** Runs `work` now or, if it is under way, once more when it ends. Calls in between are merged. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> | undefined;
  let isStale = false;
  return () => {
    isStale = true;
    current ??= (async () => {
      try {
        while (isStale) {
          isStale = false;
          await work();
        }
      } finally {
        current = undefined;
      }
    })();
    return current;
  };
}

export interface Query<Value> {
  data: ShallowRef<Value | undefined>;
  error: ShallowRef<string | undefined>;
  /** Whether `data` answers an earlier input. */
  isStale: ShallowRef<boolean>;
  job: Job;
  /** After `cancel`, nothing is asked until the input changes or `retry` is called. */
  isCancelled: ShallowRef<boolean>;
  cancel(): void;
  retry(): void;
}

/** While runs end in quick succession, a query rests this many times as long as it took, to leave them the cores. */
const REST = 3;

/** For a screen that is opened while the server is not answering. */
const lastAnswers = new LRUCache<string, { value: unknown }>({ max: 40 });

/**
 * A method's result, kept up to date as its input and the workspace change. A null input asks nothing.
 * A request is cancelled when the input changes, and when the calling component ends.
 */
export function useQuery<Name extends Method>(
  method: Name,
  input: () => Input<Name> | null,
  topic?: Topic,
): Query<Result<Name>> {
  const query: Query<Result<Name>> = {
    data: shallowRef(),
    error: shallowRef(),
    isStale: shallowRef(true),
    job: new Job(),
    isCancelled: shallowRef(false),
    cancel() {
      query.isCancelled.value = true;
      query.job.cancel();
    },
    retry() {
      query.isCancelled.value = false;
      void refresh();
    },
  };
  const key = (): string => JSON.stringify(input());
  let restsUntil = 0;
  let timer: number | undefined;

  function show(value: unknown, error?: string): void {
    query.data.value = value as Result<Name> | undefined;
    query.error.value = error;
    query.isStale.value = false;
  }

  /** False where this input has never been answered. */
  function showLastAnswer(): boolean {
    if (!query.isStale.value) return query.error.value === undefined;
    const last = lastAnswers.get(method + key());
    if (last) show(last.value);
    return last !== undefined;
  }

  const refresh = coalesced(async () => {
    if (query.isCancelled.value) return;
    const [asked, askedKey, startedAt] = [input(), key(), performance.now()];
    const [outcome] = await Promise.allSettled([
      asked === null ? undefined : query.job.run((job) => call(method, asked, job)),
    ]);
    restsUntil = performance.now() + Math.min(1500, REST * (performance.now() - startedAt));
    if (askedKey !== key() || (outcome.status === 'rejected' && outcome.reason instanceof Cancelled)) return;
    if (outcome.status === 'fulfilled') {
      if (!isDesktop) lastAnswers.set(method + askedKey, outcome);
      show(outcome.value);
    } else if (isAnswering.value || !showLastAnswer()) {
      show(undefined, (outcome.reason as Error).message);
    }
  });
  const refreshSoon = (): void => {
    timer ??= window.setTimeout(
      () => {
        timer = undefined;
        void refresh();
      },
      Math.max(0, restsUntil - performance.now()),
    );
  };

  watch(
    key,
    () => {
      query.isStale.value = true;
      if (!isAnswering.value) showLastAnswer();
      query.job.cancel();
      query.retry();
    },
    { immediate: true },
  );
  watch(isAnswering, () => (isAnswering.value ? refresh() : showLastAnswer()));
  if (topic) onScopeDispose(onChange(topic, refreshSoon));
  onScopeDispose(() => {
    clearTimeout(timer);
    query.cancel();
  });
  return query;
}
