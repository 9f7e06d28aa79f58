// From dropped files to a scenario, a measured run and their comparison.
import { computed, onScopeDispose, reactive, type Ref, ref, shallowRef, watch } from 'vue';
import { comparison } from '../../analysis/comparison';
import type { Mapping } from '../../scenario/data';
import type { FittedRecording, Input, OfferedFile } from '../../workbench/api';
import { useCompare } from '../compare/store';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { type Job, useJob } from '../shared/job';
import { coalesced } from '../shared/query';

/** A change of mapping reads the files again, so wait for a pause in typing. */
const SETTLE_MS = 250;

export interface Fitting {
  /** By service, as they are typed. */
  cores: Map<string, string>;
  /** The last that succeeded. */
  fitted: Ref<FittedRecording | undefined>;
  error: Ref<string | undefined>;
  isStale: Ref<boolean>;
  /** The fit, or the queuing that `finish` does. Closing the dialog cancels it. */
  job: Job;
  /** Queues the recording, and with `fits` its scenario too, and shows them. */
  finish(fits: boolean): Promise<void>;
}

export function isCoreCount(text = ''): boolean {
  return /^\s*(?:[1-9]\d{0,5})?\s*$/.test(text);
}

export function useFitting(files: OfferedFile[], keys: () => Mapping): Fitting {
  const cores = reactive(new Map<string, string>());
  const written = computed(() => JSON.stringify(keys()));
  const fitted = shallowRef<FittedRecording>();
  const error = ref<string>();
  const isStale = ref(true);
  const job = useJob();
  const request = computed((): Input<'recordings.fit'> => ({
    files: files.map(({ name, sha256 }) => ({ name, sha256 })),
    keys: JSON.parse(written.value) as Input<'recordings.fit'>['keys'],
    known: {
      cores: Object.fromEntries(
        [...cores].flatMap(([service, text]) =>
          isCoreCount(text) && Number(text) > 0 ? [[service, Number(text)]] : [],
        ),
      ),
    },
  }));

  let isClosed = false;
  const refit = coalesced(async () => {
    if (isClosed) return;
    const asked = request.value;
    const [outcome] = await Promise.allSettled([job.run((options) => call('recordings.fit', asked, options))]);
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
  // A change of cores does not cancel the fit, since that would kill the process that holds the recording.
  watch(written, () => job.cancel());
  onScopeDispose(() => (isClosed = true));
  void refit();

  async function finish(fits: boolean): Promise<void> {
    const { name = '', text = '' } = fitted.value ?? {};
    const picks = await job.run(async (options) => [
      await call('recordings.keep', request.value, options),
      ...(fits ? [(await call('experiments.submit', { name, text }, options)).number] : []),
    ]);
    if (fits) await useScenarios().create(name, text);
    const view = { picks: picks.map(String), signals: ['latency', 'throughput', 'failures'] };
    useCompare().reopen(
      '',
      comparison.parse(
        fits ? { ...view, baseline: `${picks[0]}.0`, focus: `${picks[1]}.0`, tab: 'distribution' } : view,
      ),
    );
  }

  return { cores, fitted, error, isStale, job, finish };
}
