// Keeps a page's scenarios and the workspace's in step, so that no window's edit overwrites another's.
import { ref, shallowRef } from 'vue';
import type { Input, Method, Params, RemovedScenario, Result, SavedScenario } from '../../workbench/api';

/** A change that the workspace has not taken yet. `sent` is an earlier one that it may have taken, but never answered. */
export type Draft = Params<'scenarios.update'> & { sent?: Params<'scenarios.create'> };

export interface OpenScenario extends SavedScenario {
  /** Stays the same for as long as the page has it, even where it becomes a copy with another id. */
  key: number;
  /** As the workspace last had it, to this page's knowledge. */
  stored: Draft['was'];
  sent?: Draft['sent'];
}

type Call = <Name extends Method>(method: Name, input: Input<Name>) => Promise<Result<Name>>;

function fieldsOf({ name, text, file }: Draft['now']): Draft['now'] {
  return { name, text, file };
}

function isUnsaved({ name, text, file, stored, sent }: OpenScenario): boolean {
  return sent !== undefined || text !== stored.text || name !== stored.name || file !== stored.file;
}

/** `push` and `pull` must take turns, or a list could arrive that is older than a save. */
export class ScenarioSync {
  readonly all = ref<OpenScenario[]>([]);
  readonly removed = shallowRef<RemovedScenario[]>([]);
  private keys = 0;

  /** `onSplit` is told when a scenario has become a copy, because the original was changed elsewhere. */
  constructor(
    private readonly call: Call,
    private readonly onSplit: (copy: OpenScenario, original: { id: number; name: string }) => void,
  ) {}

  get drafts(): Draft[] {
    return this.all.value
      .filter(isUnsaved)
      .map((each) => ({ id: each.id, was: each.stored, now: fieldsOf(each), sent: each.sent }));
  }

  /** Takes over drafts that another page could not save. */
  recover(drafts: readonly Draft[]): void {
    this.all.value.push(
      ...drafts.map(({ id, was, now, sent }) => ({ id, ...now, editedAt: null, key: ++this.keys, stored: was, sent })),
    );
  }

  /** Another page has taken these drafts over, so later edits count from them. */
  handOver(drafts: readonly Draft[]): void {
    for (const { id, now } of drafts) {
      const scenario = this.all.value.find((each) => each.id === id);
      if (scenario) Object.assign(scenario, { stored: { ...now, file: scenario.file }, sent: undefined });
    }
  }

  async push(): Promise<void> {
    for (const scenario of this.all.value.filter(isUnsaved)) {
      // First resend an edit whose reply was lost. If it was stored, it would otherwise look like another window's edit.
      const isInStep = !scenario.sent || (await this.send(scenario, scenario.sent));
      if (!isInStep || !(await this.send(scenario, fieldsOf(scenario)))) await this.split(scenario);
    }
  }

  /** False where the workspace has another text. */
  private async send(scenario: OpenScenario, now: Draft['now']): Promise<boolean> {
    scenario.sent = now;
    const isTaken = await this.call('scenarios.update', { id: scenario.id, was: scenario.stored, now });
    scenario.sent = undefined;
    if (isTaken) scenario.stored = now;
    return isTaken;
  }

  /** Follows the workspace in every scenario that has no unsaved edit here. */
  async pull(): Promise<void> {
    const [saved, removed] = await Promise.all([this.call('scenarios.list', {}), this.call('scenarios.removed', {})]);
    const edited = this.all.value.filter(isUnsaved);
    const known = new Map(this.all.value.map((each) => [each.id, each]));
    const followed = saved
      .filter(({ id }) => !edited.some((each) => each.id === id))
      .map((each) => Object.assign(known.get(each.id) ?? { key: ++this.keys }, each, { stored: fieldsOf(each) }));
    this.all.value = [...edited, ...followed].sort((a, b) => b.id - a.id);
    this.removed.value = removed;
  }

  /** Resolves a conflict: the other window's text keeps the scenario's id and file, and this text becomes a copy. */
  private async split(scenario: OpenScenario): Promise<void> {
    const { freshName, withName } = await import('../../scenario/text-edits');
    const original = { id: scenario.id, name: scenario.stored.name };
    const taken = (await this.call('scenarios.list', {})).map(({ name }) => name);
    const name = freshName(scenario.name, 'other edit', taken);
    Object.assign(scenario, { name, text: withName(scenario.text, name), file: null });
    const copy = await this.call('scenarios.create', fieldsOf(scenario));
    this.onSplit(Object.assign(scenario, { id: copy.id, stored: fieldsOf(copy) }), original);
  }
}
