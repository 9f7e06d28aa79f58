import { defineStore } from 'pinia';
import { ref, shallowRef, watch } from 'vue';
import { type Comparison, comparison, SUGGESTED } from '../../analysis/comparison';
import { areAlike, mergedUnsaved, openComparison, type Unsaved } from '../../analysis/open-comparison';
import { withPicks } from '../../analysis/selection';
import { resolveView } from '../../analysis/view';
import { isAnswering } from '../shared/connection';
import { call } from '../shared/host';
import { notify } from '../shared/notices';
import { coalesced } from '../shared/query';
import { useShell } from '../shell/store';

export const useCompare = defineStore('compare', () => {
  const shell = useShell();
  const start = openComparison.parse(shell.workspace.settings.comparison ?? {});
  /** Replaced as a whole on every change. */
  const view = shallowRef(start.view);
  /** What it was last saved or opened as. */
  const name = ref(start.name);
  /** Whether a figure has been edited since then. */
  const hasEdits = ref(start.hasEdits ?? Object.keys(start.view.styles).length > 0);
  const unsaved = shallowRef(start.unsaved);

  let saved = start.saved;

  const page = String(Math.random());
  let was = start;
  watch(
    [view, name, hasEdits, unsaved, isAnswering],
    coalesced(async () => {
      const now = { name: name.value, view: view.value, saved, page, hasEdits: hasEdits.value, unsaved: unsaved.value };
      if (!isAnswering.value || JSON.stringify(now) === JSON.stringify(was)) return;
      // This is a background save, so a stopped server is not an error. It is sent again when the server is back.
      const stored = await call('comparisons.remember', { was, now }).catch((error: unknown) => {
        if (isAnswering.value) throw error;
      });
      if (!stored) return;
      was = { ...now, unsaved: stored };
      unsaved.value = mergedUnsaved(now.unsaved, stored, unsaved.value);
    }),
  );

  /** Starts a new comparison of these runs. */
  function open(picks: string[]): void {
    reopen('', comparison.parse({ picks, unchosen: SUGGESTED }));
  }

  /** Figure edits that this would replace are kept among the unsaved. */
  function reopen(savedName: string, next: Comparison): void {
    if (hasEdits.value && next !== view.value) {
      const { picks, editedFor } = view.value;
      setAside({ ...view.value, picks: picks.length > 0 ? picks : (editedFor ?? []) });
      notify({ kind: 'info', text: 'Your figure edits are kept under “Unsaved edits”.' });
    }
    if (next !== view.value) [forgotten, saved] = [[], savedName ? next : undefined];
    view.value = next;
    name.value = savedName;
    shell.screen = 'compare';
  }

  function setAside(left: Comparison): Unsaved {
    const kept = { name: name.value, view: left, saved, leftAt: Date.now() };
    const isSame = (other: Unsaved): boolean =>
      other.name === kept.name && JSON.stringify(other.view) === JSON.stringify(left);
    unsaved.value = [kept, ...unsaved.value.filter((other) => !isSame(other))];
    hasEdits.value = false;
    return kept;
  }

  function resume(kept: Unsaved): void {
    unsaved.value = unsaved.value.filter((other) => other !== kept);
    reopen(kept.name, kept.view);
    saved = kept.saved;
    hasEdits.value = true;
  }

  function discard(kept: Unsaved, title: string): void {
    unsaved.value = unsaved.value.filter((other) => other !== kept);
    notify({
      kind: 'info',
      text: `Discarded the edits of “${title}”.`,
      action: { label: 'Undo', run: () => (unsaved.value = [kept, ...unsaved.value]) },
    });
  }

  /** The view as the screen shows it, for an export that is asked for elsewhere. */
  async function shownView(): Promise<Comparison> {
    return resolveView(view.value, await call('analysis.report', { view: view.value }));
  }

  function toggle(pick: string): void {
    const { picks } = view.value;
    select(picks.includes(pick) ? picks.filter((other) => other !== pick) : [...picks, pick]);
  }

  /** Edits stay with the runs that they were made for, unless the user asks to take them along. */
  function select(picks: string[]): void {
    const { view: next, left, isNew } = withPicks(view.value, picks);
    const [wasCalled, kept] = [name.value, left && hasEdits.value && setAside(left)];
    view.value = next;
    if (isNew) name.value = '';
    if (!left) return;
    const takeAlong = (): void => {
      const { styles, figures, report } = left;
      unsaved.value = unsaved.value.filter((other) => other !== kept);
      view.value = { ...view.value, styles, figures, report, editedFor: null };
      [name.value, hasEdits.value] = [wasCalled, true];
    };
    notify({
      kind: 'info',
      text: `The edits were for other runs, and are kept under “${kept ? 'Unsaved edits' : wasCalled}”.`,
      action: { label: 'Use them here', run: takeAlong },
    });
  }

  /** The picks that deleting took out of the comparison that is open. */
  let forgotten: string[] = [];

  function forget(experiments: number[]): void {
    const isGone = (pick: string): boolean => experiments.includes(parseInt(pick));
    const { picks } = view.value;
    forgotten = [...forgotten, ...picks.filter(isGone)];
    select(picks.filter((pick) => !isGone(pick)));
  }

  /** Puts restored experiments back among the picks, each at its former position. */
  function recall(experiments: number[]): void {
    const back = forgotten.filter((pick) => experiments.includes(parseInt(pick)));
    forgotten = forgotten.filter((pick) => !back.includes(pick));
    const picks = [...view.value.picks, ...back];
    if (back.length > 0)
      select([...new Set([...(view.value.editedFor ?? []).filter((pick) => picks.includes(pick)), ...picks])]);
  }

  async function save(as: string): Promise<void> {
    const replaced = (await call('comparisons.list', {})).find((other) => other.name === as.trim());
    await call('comparisons.save', { name: as, view: (view.value = { ...view.value, editedFor: null }) });
    const isOwn = name.value === as.trim();
    const isOvertaken = isOwn && replaced && saved && ![saved, view.value].some((own) => areAlike(own, replaced.view));
    [name.value, saved, hasEdits.value] = [as.trim(), view.value, false];
    if (isOvertaken) {
      setAside(replaced.view);
      const text = `“${name.value}” had been changed in another window. That version is kept under “Unsaved edits”.`;
      return notify({ kind: 'warning', text });
    }
    if (!replaced || isOwn) return notify({ kind: 'info', text: `Saved the comparison “${name.value}”.` });
    const undo = async (): Promise<void> => {
      await call('comparisons.save', replaced);
      if (name.value === replaced.name) [name.value, hasEdits.value] = ['', true];
    };
    notify({
      kind: 'info',
      text: `Replaced the comparison “${name.value}”.`,
      action: { label: 'Undo', run: () => void undo() },
    });
  }

  async function remove(gone: { name: string; view: Comparison }): Promise<void> {
    await call('comparisons.delete', gone);
    if (name.value === gone.name) name.value = '';
    notify({
      kind: 'info',
      text: `Deleted the comparison “${gone.name}”.`,
      action: { label: 'Undo', run: () => void call('comparisons.save', gone) },
    });
  }

  return {
    view,
    name,
    hasEdits,
    unsaved,
    open,
    reopen,
    resume,
    discard,
    shownView,
    toggle,
    forget,
    recall,
    save,
    remove,
  };
});
