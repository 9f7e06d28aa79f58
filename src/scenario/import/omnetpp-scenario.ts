// One configuration of the job-scheduling model as a scenario.
import type { Path } from '../../engine/findings';
import { quoted } from '../../engine/options';
import type { Mapping } from '../data';
import { combinations } from '../sweep';
import { asLabel, type ImportDraft } from './draft';
import type { IniEntry } from './ini-syntax';
import { MAX_ITERATION_VALUES, type IniValue, valuesOf } from './ini-values';
import type { Config, ModuleRange, Setting } from './omnetpp-config';
import { CRASH_DURING_JOB, DURATION, NETWORK_KEYS, type Vector, VECTORS, WARMUP } from './omnetpp-keys';

const CRASH_NOTE =
  'the original applies `probCrashDuringExecution` between the steps of its protocol; here it is the chance of a crash during each job';

/** Which of a setting's values to take. */
type Pick = (setting: Setting) => IniValue;
const first: Pick = ({ values }) => values[0];
const isIteration = ({ values }: Setting): boolean => values.length > 1;

function put(target: Mapping, path: readonly string[], value: IniValue): void {
  const [key, ...rest] = path;
  if (rest.length === 0) target[key] = value;
  else put((target[key] ??= rest[0] === 'mean' ? { type: 'exponential' } : {}) as Mapping, rest, value);
}

export class ScenarioBuilder {
  private readonly settings: Mapping = {};
  private readonly sweep: Record<string, unknown[]> = {};
  private readonly swept = new Set<IniEntry>();
  private readonly notes = new Set<string>();

  constructor(
    private readonly config: Config,
    private readonly draft: ImportDraft,
  ) {}

  build(name: string, header: string): string | undefined {
    const { config, draft, settings, sweep } = this;
    const description = config.option('description')?.value.trim();
    settings.name = asLabel(name);
    settings.description = description?.replace(/^"(.*)"$/s, '$1').replace(/\\(["\\])/g, '$1') || undefined;
    settings.model = 'executors';
    for (const key of [DURATION, WARMUP]) this.addShared(config.optionSetting(key));
    this.addRepeats();
    for (const key of NETWORK_KEYS) this.addShared(config.networkSetting(key));
    for (const vector of VECTORS) this.addVector(vector);
    const constraint = config.option('constraint');
    if (constraint)
      draft.error(
        constraint.keyPlace,
        'a sweep runs every combination; remove `constraint`, and list only the values to run',
      );
    config.reportUnused();
    if (Object.keys(sweep).length > 0) settings.sweep = sweep;
    return draft.finish(settings, [header, ...this.notes], [['network']]);
  }

  private addRepeats(): void {
    const { config, draft } = this;
    for (const [name, key] of [
      ['repeat', 'replications'],
      ['seed-set', 'seed'],
    ]) {
      const entry = config.option(name);
      // Each replication has its own random streams in any case.
      if (!entry || (key === 'seed' && /^\$\{(repetition|runnumber)\}$/.test(entry.value))) continue;
      const values = valuesOf(entry, 'whole', draft);
      if (key === 'replications' && values.length > 1)
        draft.error(entry.place, '`repeat` cannot be a list; give one number');
      else if (values.length > 0) this.addShared({ key: { name, type: 'whole', path: [key] }, entry, values });
    }
  }

  private addShared(setting: Setting | undefined): void {
    if (!setting) return;
    const { path } = setting.key;
    put(this.settings, path, first(setting));
    this.draft.noteOrigin(path, setting.entry.place);
    if (isIteration(setting)) this.addAxis(path, setting.values, [setting]);
  }

  private addVector(vector: Vector): void {
    const { draft, config } = this;
    const size = config.networkSetting(vector.size);
    if (!size) return;
    const sizes = size.values as number[];
    if (sizes.some((each) => each < 1 || each > vector.limit)) {
      return draft.error(
        size.entry.place,
        `${quoted(size.entry.key)} must be from 1 to ${vector.limit.toLocaleString('en')}`,
      );
    }
    const groups = config.groups(vector, Math.max(...sizes));
    if (draft.hasErrors) return;
    const nameOf = (group: ModuleRange): string =>
      groups.length === 1 ? vector.module : `${vector.module}${group.first}`;
    const listOf = (pick: Pick): Mapping[] =>
      groups
        .filter((group) => group.first < Number(pick(size)))
        .map((group) => {
          const entry = { name: nameOf(group), count: Math.min(group.count, Number(pick(size)) - group.first) };
          for (const setting of group.settings) put(entry, setting.key.path, pick(setting));
          return entry;
        });
    const list = listOf(first);
    this.settings[vector.list] = list;
    list.forEach(({ count }, index) =>
      this.annotate(vector, groups[index], index, groups.length > 1 ? Number(count) : 0),
    );
    this.noteCrashes(groups);

    const last = groups[groups.length - 1];
    const uses = [
      { group: last, setting: size },
      ...groups.flatMap((group) => group.settings.map((setting) => ({ group, setting }))),
    ].filter(({ setting }) => isIteration(setting));
    const iterations = [...new Map(uses.map(({ setting }) => [setting.entry, setting])).values()];
    if (iterations.length < uses.length || Math.min(...sizes) <= last.first) {
      return this.sweepWholeList(vector, iterations, groups.length, listOf);
    }
    for (const { group, setting } of uses) {
      const values = setting === size ? sizes.map((each) => each - last.first) : setting.values;
      this.addAxis([vector.list, nameOf(group), ...setting.key.path], values, [setting]);
    }
  }

  /** For an iteration that changes several entries of the list together, which no single path can do. */
  private sweepWholeList(
    vector: Vector,
    iterations: Setting[],
    entries: number,
    listOf: (pick: Pick) => Mapping[],
  ): void {
    const lengths = iterations.map(({ values }) => values.length);
    if (lengths.reduce((product, length) => product * length, entries) > MAX_ITERATION_VALUES / 10) {
      return this.draft.error(
        iterations[0].entry.place,
        `the ${vector.list} differ, and have too many combinations to write out; list fewer values`,
      );
    }
    const lists = combinations(lengths).map((indexes) =>
      listOf(({ entry, values }) => values[indexes[iterations.findIndex((each) => each.entry === entry)] ?? 0]),
    );
    this.addAxis([vector.list], lists, iterations);
  }

  private addAxis(path: Path, values: unknown[], iterations: readonly Setting[]): void {
    for (const { entry } of iterations) {
      if (this.swept.has(entry))
        this.draft.error(
          entry.keyPlace,
          `${quoted(entry.key)} varies unrelated parameters together, which a sweep cannot do; give each its own key`,
        );
      this.swept.add(entry);
    }
    this.sweep[path.join('.')] = values;
    this.draft.noteOrigin(['sweep', path.join('.')], iterations[0].entry.place);
  }

  /** `members` is 0 where the entry stands for the whole vector. */
  private annotate({ list, module }: Vector, group: ModuleRange, index: number, members: number): void {
    for (const { key, entry } of group.settings) {
      this.draft.noteOrigin([list, index, ...key.path.filter((step) => step !== 'mean')], entry.place);
    }
    const range = members === 1 ? group.first : `${group.first}..${group.first + members - 1}`;
    if (members > 0) this.draft.comment([list, index, 'name'], `${module}[${range}]`);
  }

  private noteCrashes(groups: readonly ModuleRange[]): void {
    for (const { key, entry, values } of groups.flatMap(({ settings }) => settings)) {
      if (key !== CRASH_DURING_JOB || values.every((value) => value === 0)) continue;
      this.draft.warn(entry.place, CRASH_NOTE);
      for (const line of `Note: ${CRASH_NOTE}.`.split(/(?<=;) /)) this.notes.add(line);
    }
  }
}
