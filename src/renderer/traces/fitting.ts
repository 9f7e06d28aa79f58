// From dropped files to a scenario, a measured run and their comparison.
import { computed, onScopeDispose, reactive, type Ref, ref, shallowRef, watch } from 'vue';
import { comparison } from '../../analysis/comparison';
import type { Mapping } from '../../scenario/data';
import type { FittedRecording, Input, OfferedTrace } from '../../workbench/api';
import { useCompare } from '../compare/store';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { coalesced } from '../shared/query';

/** Another mapping reads the files again, so typing gets a moment to end. */
const SETTLE_MS = 250;
const PROGRESS_MS = 300;

export interface Fitting {
  /** By service, as they are typed. */
  cores: Map<string, string>;
  /** The last that succeeded. */
  fitted: Ref<FittedRecording | undefined>;
  error: Ref<string | undefined>;
  isStale: Ref<boolean>;
  progress: Ref<number>;
  /** Queues the recording, and with `fits` its scenario too, and shows them. */
  finish(fits: boolean): Promise<void>;
}

export function isCoreCount(text = ''): boolean {
  return /^\s*(?:[1-9]\d{0,5})?\s*$/.test(text);
}

export function useFitting(traces: OfferedTrace[], keys: () => Mapping): Fitting {
  const cores = reactive(new Map<string, string>());
  const written = computed(() => JSON.stringify(keys()));
  const fitted = shallowRef<FittedRecording>();
  const error = ref<string>();
  const isStale = ref(true);
  const progress = ref(0);
  const request = computed((): Input<'recordings.fit'> => ({
    files: traces.map(({ name, sha256 }) => ({ name, sha256 })),
    keys: JSON.parse(written.value) as Input<'recordings.fit'>['keys'],
    cores: [...cores].flatMap(([service, text]) =>
      isCoreCount(text) && Number(text) > 0 ? { service, cores: Number(text) } : [],
    ),
  }));

  const refit = coalesced(async () => {
    const asked = request.value;
    const poll = window.setInterval(
      async () => (progress.value = await call('recordings.progress', {}).catch(() => 0)),
      PROGRESS_MS,
    );
    const [outcome] = await Promise.allSettled([call('recordings.fit', asked)]);
    clearInterval(poll);
    if (asked !== request.value) return;
    if (outcome.status === 'fulfilled') fitted.value = outcome.value;
    error.value = outcome.status === 'rejected' ? (outcome.reason as Error).message : undefined;
    isStale.value = false;
  });

  let timer: number | undefined;
  watch(request, () => {
    isStale.value = true;
    clearTimeout(timer);
    timer = window.setTimeout(refit, SETTLE_MS);
  });
  onScopeDispose(() => clearTimeout(timer));
  void refit();

  async function finish(fits: boolean): Promise<void> {
    const { name = '', text = '' } = fitted.value ?? {};
    const measured = await call('recordings.keep', request.value);
    const picks = [measured];
    if (fits) {
      picks.push((await call('experiments.submit', { name, text })).number);
      await useScenarios().create(name, text);
    }
    const view = { picks: picks.map(String), signals: ['latency', 'throughput', 'failures'] };
    useCompare().reopen(
      '',
      comparison.parse(
        fits ? { ...view, baseline: `${measured}.0`, focus: `${picks[1]}.0`, tab: 'distribution' } : view,
      ),
    );
  }

  return { cores, fitted, error, isStale, progress, finish };
}
