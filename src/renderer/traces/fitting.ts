// From dropped files to a scenario, a measured run and their comparison.
import { computed, onScopeDispose, type Ref, ref, shallowRef, toRef, watch } from 'vue';
import { comparison } from '../../analysis/comparison';
import type { Mapping } from '../../scenario/data';
import type { SeriesMatch } from '../../traces/cpu/matching';
import type { Known } from '../../traces/fit/known';
import type { FittedRecording, Input, OfferedFile } from '../../workbench/api';
import { useCompare } from '../compare/store';
import { useScenarios } from '../scenarios/store';
import { call } from '../shared/host';
import { type Job, useJob } from '../shared/job';
import { useAfterPause } from '../shared/pause';
import { coalesced } from '../shared/query';
import { type Answers, answersOf, knownOf } from './answers';

export interface Fitting {
  answers: Ref<Answers>;
  cpuFile: Ref<OfferedFile | undefined>;
  /** Where the fit failed, the series have no service yet. */
  matches: Ref<SeriesMatch[]>;
  /** The last that succeeded. */
  fitted: Ref<FittedRecording | undefined>;
  error: Ref<string | undefined>;
  isStale: Ref<boolean>;
  /** The fit, or the queuing that `finish` does. Closing the dialog cancels it. */
  job: Job;
  /** Queues the recording, and with `fits` its scenario too, and shows them. */
  finish(fits: boolean): Promise<void>;
}

/** `given` has the answers to start from. */
export function useFitting(files: () => OfferedFile[], keys: () => Mapping, given: Known = {}): Fitting {
  const answers = ref(answersOf(given));
  const cpuFile = toRef(useScenarios(), 'offeredCpu');
  const matches = shallowRef<SeriesMatch[]>([]);
  watch(cpuFile, () => {
    answers.value.match.clear();
    matches.value = [];
  });
  const written = computed(() => JSON.stringify(keys()));
  const fitted = shallowRef<FittedRecording>();
  const error = ref<string>();
  const isStale = ref(true);
  const job = useJob();
  const request = computed((): Input<'recordings.fit'> => ({
    files: files().map(({ name, sha256 }) => ({ name, sha256 })),
    keys: JSON.parse(written.value) as Input<'recordings.fit'>['keys'],
    known: knownOf(answers.value, cpuFile.value),
  }));

  /** A wrong answer can be corrected only where its field is shown, which takes the services and the series. */
  async function findFields({ known, ...recording }: Input<'recordings.fit'>): Promise<void> {
    const file = cpuFile.value;
    if (!fitted.value && Object.values(known ?? {}).some(Boolean))
      fitted.value = await job.run((options) => call('recordings.fit', recording, options)).catch(() => undefined);
    if (!file || matches.value.length > 0) return;
    const names = await call('recordings.series', { files: [file] }).catch(() => []);
    if (file === cpuFile.value) matches.value = names.map((series) => ({ series, service: undefined }));
  }

  let isClosed = false;
  const refit = coalesced(async () => {
    if (isClosed) return;
    const asked = request.value;
    const [outcome] = await Promise.allSettled([job.run((options) => call('recordings.fit', asked, options))]);
    if (asked !== request.value) return;
    if (outcome.status === 'fulfilled') [fitted.value, matches.value] = [outcome.value, outcome.value.matches];
    else if (!isClosed) await findFields(asked);
    if (asked !== request.value) return;
    error.value = outcome.status === 'rejected' ? (outcome.reason as Error).message : undefined;
    isStale.value = false;
  });

  // A change of mapping reads the files again.
  const refitSoon = useAfterPause(refit);
  watch(request, () => {
    isStale.value = true;
    refitSoon();
  });
  // A change of an answer does not cancel the fit, since that would kill the process that holds the recording.
  watch(written, () => job.cancel());
  onScopeDispose(() => (isClosed = true));
  void refit();

  async function finish(fits: boolean): Promise<void> {
    const { name = '', text = '', serving } = fitted.value ?? {};
    const picks = await job.run(async (options) => [
      await call('recordings.keep', request.value, options),
      ...(fits ? [(await call('experiments.submit', { name, text }, options)).number] : []),
    ]);
    if (fits) await useScenarios().create(name, text);
    const signals = serving
      ? ['firstToken', 'tokenGap', 'latency', 'throughput']
      : ['latency', 'throughput', 'failures'];
    const view = { picks: picks.map(String), signals };
    useCompare().reopen(
      '',
      comparison.parse(
        fits ? { ...view, baseline: `${picks[0]}.0`, focus: `${picks[1]}.0`, tab: 'distribution' } : view,
      ),
    );
  }

  return { answers, cpuFile, matches, fitted, error, isStale, job, finish };
}
