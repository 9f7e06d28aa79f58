// “Fit again”: what a scenario remembers of its fit, and the new fit as one edit.
import { z } from 'zod';
import { counted } from '../../analysis/format';
import { withEditsKept } from '../../scenario/refit';
import { parseSource } from '../../scenario/source';
import { knownSchema } from '../../traces/fit/known';
import { printed } from '../../traces/yaml';
import { figuresSchema, pinnedFiles } from '../../scenario/fit-sources';
import { useScenarios } from '../scenarios/store';
import { notify } from '../shared/notices';

const MOST_NAMED = 8;

const remembered = z.object({
  from: z.union([pinnedFiles.catchall(z.json()), figuresSchema]),
  given: knownSchema.default({}),
});

/** Undefined where `fitted` has been edited beyond use. */
export function rememberedIn(text: string): z.output<typeof remembered> | undefined {
  const source = parseSource(text);
  return Array.isArray(source) ? undefined : remembered.safeParse(source.data.fitted).data;
}

/** Replaces the scenario in view by the fit `fresh`, with what the user has changed since the fit `base`. */
export function applyFit(base: string, fresh: string): void {
  const scenarios = useScenarios();
  const { id, text: before } = scenarios.current ?? {};
  if (id === undefined || before === undefined) return;
  const { document, kept, lost, isSure } = withEditsKept(base, before, fresh);
  const text = printed(document);
  scenarios.edit(text);
  const named = (paths: string[]): string =>
    new Intl.ListFormat('en').format([
      ...paths.slice(0, MOST_NAMED).map((path) => `\`${path}\``),
      ...(paths.length > MOST_NAMED ? [counted(paths.length - MOST_NAMED, 'other')] : []),
    ]);
  const lines = [
    'Fitted again.',
    kept.length > 0 && `Kept your edits of ${named(kept)}.`,
    lost.length > 0 && `Could not keep your edits of ${named(lost)}, which the new fit has changed too.`,
    !isSure && 'The earlier fit could not be repeated exactly, so some of its values may have passed for your edits.',
  ];
  function undo(): void {
    if (!scenarios.all.some((each) => each.id === id && each.text === text))
      return notify({ kind: 'info', text: 'The scenario has been edited since. Undo in its editor.' });
    scenarios.show(id ?? null);
    scenarios.edit(before ?? text);
  }
  notify({
    kind: lost.length > 0 || !isSure ? 'warning' : 'info',
    text: lines.filter(Boolean).join('\n'),
    action: { label: 'Undo', run: undo },
  });
}
