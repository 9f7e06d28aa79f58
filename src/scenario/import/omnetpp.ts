// The `omnetpp.ini` of the job-scheduling model.
import { quoted, suggestion } from '../../engine/options';
import { FILE_START } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import { ImportDraft } from './draft';
import type { ImportedScenario, ImportOptions } from './imported';
import { GENERAL, lineagesOf, looksLikeIni, parseIni, type IniSection } from './ini-syntax';
import { Config } from './omnetpp-config';
import { REQUIRED_KEYS, DISTINCTIVE_NAMES } from './omnetpp-keys';
import { ScenarioBuilder } from './omnetpp-scenario';

export function importOmnetpp(text: string, { fileName, config }: ImportOptions): ImportedScenario | undefined {
  if (!looksLikeIni(text, fileName)) return undefined;
  const draft = new ImportDraft();
  const lineages = readSections(text, draft);
  const configs = lineages ? runnable(lineages) : [];
  const lineage = lineages && choose(lineages, configs, config, draft);
  let scenario: string | undefined;
  if (lineage) {
    const { name } = lineage[0];
    const header = `Converted from section ${quoted(name)} of ${quoted(fileName)}, a file of the OMNeT++ job-scheduling model.`;
    const label = name === GENERAL ? fileName.replace(/\.\w+$/, '') : name;
    scenario = new ScenarioBuilder(new Config(lineage, draft), draft).build(label, header);
  }
  return { format: 'omnetpp', configs, text: scenario, diagnostics: draft.diagnostics };
}

function readSections(text: string, draft: ImportDraft): Map<string, IniSection[]> | undefined {
  if (text.length > FILE_LIMITS.bytes) {
    return draft.error(FILE_START, `the file is over the limit of ${FILE_LIMITS.bytes / 1e6} MB; split it`);
  }
  const sections = parseIni(text, draft);
  if (draft.hasErrors) return undefined;
  const all = [...sections.values()];
  if (all.every(({ entries }) => entries.length === 0)) return draft.error(FILE_START, 'the file has no keys');
  if (!all.some((section) => DISTINCTIVE_NAMES.some((name) => namesIn(section).has(name)))) {
    const network = all.flatMap(({ entries }) => entries).find(({ key }) => key === 'network');
    return draft.error(
      network?.place ?? FILE_START,
      `this file is for another model${network ? `, ${quoted(network.value)}` : ''}; only OMNeT++'s job-scheduling ` +
        'model can be imported, whose files set `sendingTime` and `jobComplexity`',
    );
  }
  const lineages = lineagesOf(sections, draft);
  return draft.hasErrors ? undefined : new Map(all.map(({ name }) => [name, lineages.get(name) ?? []]));
}

/** The last part of each key. */
function namesIn({ entries }: IniSection): Set<string> {
  return new Set(entries.map(({ key }) => key.slice(key.lastIndexOf('.') + 1)));
}

/** Leaves out sections that serve only as a base, unless all are incomplete: then choosing one shows what it lacks. */
function runnable(lineages: ReadonlyMap<string, IniSection[]>): string[] {
  const names = new Map([...lineages.values()].map(([own]) => [own, namesIn(own)]));
  const isComplete = (lineage: IniSection[]): boolean =>
    REQUIRED_KEYS.every(({ name }) => lineage.some((section) => names.get(section)?.has(name)));
  const complete = [...lineages].filter(([, lineage]) => isComplete(lineage)).map(([name]) => name);
  return complete.length > 0 ? complete : [...lineages.keys()].slice(lineages.size > 1 ? 1 : 0);
}

function choose(
  lineages: ReadonlyMap<string, IniSection[]>,
  configs: readonly string[],
  wanted: string | undefined,
  draft: ImportDraft,
): IniSection[] | undefined {
  if (wanted !== undefined) {
    return (
      lineages.get(wanted) ??
      draft.error(FILE_START, `there is no configuration ${quoted(wanted)}; ${suggestion(wanted, configs)}`)
    );
  }
  if (configs.length === 1) return lineages.get(configs[0]);
  const listed = [...configs.slice(0, 20).map(quoted), ...(configs.length > 20 ? ['…'] : [])].join(', ');
  return draft.error(
    FILE_START,
    `the file has ${configs.length} configurations; choose one with \`--config\`: ${listed}`,
  );
}
