// Whether the host answers, and what the page holds that the workspace does not.
import { computed, onScopeDispose, ref, shallowReactive } from 'vue';

/** Only a server can stop answering. */
export const isAnswering = ref(true);

const sources = shallowReactive(new Set<() => string[]>());

/** Each in a few words, such as `the scenario “Sweep”`. */
export const unsaved = computed(() => [...sources].flatMap((source) => source()));

/** For as long as the calling component or store lives, leaving the page asks first if `source` lists anything. */
export function declareUnsaved(source: () => string[]): void {
  sources.add(source);
  onScopeDispose(() => sources.delete(source));
}

window.addEventListener('beforeunload', (event) => {
  if (unsaved.value.length > 0) event.preventDefault();
});
