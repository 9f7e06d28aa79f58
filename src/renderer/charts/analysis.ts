// What the charts and tables of one page share.
import { computed, inject, type InjectionKey, provide, type Ref, shallowRef } from 'vue';
import type { Comparison } from '../../analysis/comparison';
import type { Report } from '../../analysis/report';
import { type Query, useQuery } from '../shared/query';

export interface Analysis {
  view: Readonly<Ref<Comparison>>;
  change(changes: Partial<Comparison>): void;
  /** Binds one field of the view to a control. */
  field<Key extends keyof Comparison>(key: Key): Ref<Comparison[Key]>;
  report: Query<Report>;
  /** The kind of chart in view. */
  tab: Readonly<Ref<NonNullable<Comparison['tab']>>>;
  /** The simulated time under the pointer, in seconds, which every time chart marks. */
  cursor: Ref<number | null>;
}

const ANALYSIS: InjectionKey<Analysis> = Symbol();

export function only<Key extends keyof Comparison>(view: Comparison, keys: readonly Key[]): Pick<Comparison, Key> {
  return Object.fromEntries(keys.map((key) => [key, view[key]])) as Pick<Comparison, Key>;
}

/** The fields that decide which numbers are shown, as opposed to how. */
export const SELECTING = ['picks', 'where', 'groupReplications', 'metric', 'x', 'y', 'focus'] as const;

export function provideAnalysis(view: Ref<Comparison>): Analysis {
  const change = (changes: Partial<Comparison>): void => void (view.value = { ...view.value, ...changes });
  const report = useQuery('analysis.report', () => ({ view: only(view.value, [...SELECTING, 'baseline']) }), 'runs');
  const analysis: Analysis = {
    view,
    change,
    field: (key) => computed({ get: () => view.value[key], set: (value) => change({ [key]: value }) }),
    report,
    tab: computed(() => view.value.tab ?? report.data.value?.suggestedTab ?? 'time'),
    cursor: shallowRef(null),
  };
  provide(ANALYSIS, analysis);
  return analysis;
}

export function useAnalysis(): Analysis {
  return inject(ANALYSIS) as Analysis;
}
