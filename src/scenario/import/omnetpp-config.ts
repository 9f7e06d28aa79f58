import { quoted, suggestion } from '../../engine/options';
import type { TextRange } from '../diagnostics';
import type { ImportDraft } from './draft';
import { Pattern } from './ini-pattern';
import { type IniEntry, INI_LIMITS, type IniSection } from './ini-syntax';
import { type IniValue, valuesOf } from './ini-values';
import { type Key, LONG_NAMES, NETWORK_KEYS, type Vector, VECTORS } from './omnetpp-keys';

/** A key as one entry gives it. With several values it is an iteration. */
export interface Setting {
  key: Key;
  entry: IniEntry;
  values: IniValue[];
}

/** Neighbours in a vector that take every key from the same entries. */
export interface ModuleRange {
  first: number;
  count: number;
  settings: Setting[];
}

interface Rule {
  entry: IniEntry;
  pattern: Pattern;
}

/** Tokens of patterns times the modules that each is tried on. About a second's work. */
const MATCHING_BUDGET = 4_000_000;
/** Entries in one list of the scenario, which must stay within the size of a file. */
const MAX_GROUPS = 1000;

/** One section with all that it inherits. Of the keys that match a parameter, the first wins. */
export class Config {
  readonly place: TextRange;
  private readonly rules: Rule[];
  private readonly used = new Set<IniEntry>();
  /** One iteration may have thousands of values, and serve many groups. */
  private readonly parsed = new Map<string, IniValue[]>();
  private readonly sizes = new Map<Vector, number>();
  private readonly network: string;
  private budget = MATCHING_BUDGET;

  constructor(
    lineage: readonly IniSection[],
    private readonly draft: ImportDraft,
  ) {
    this.place = lineage[0].place;
    this.rules = lineage.flatMap(({ entries }) => entries).map((entry) => ({ entry, pattern: new Pattern(entry.key) }));
    this.option('extends');
    const network = this.option('network');
    // The network may be named with its package, which the paths of modules leave out.
    const name = network?.value.replaceAll('"', '').split('.').at(-1)?.trim() || 'Net';
    this.network = name.slice(0, INI_LIMITS.networkName);
    if (network && this.network !== name) {
      draft.error(network.place, `this name is over the limit of ${INI_LIMITS.networkName} characters`);
    }
  }

  /** A key that concerns the run rather than a module. Asking for it counts as understanding it. */
  option(name: string): IniEntry | undefined {
    const entries = this.rules.map(({ entry }) => entry).filter(({ key }) => key === name);
    for (const entry of entries) this.used.add(entry);
    return entries.at(0);
  }

  optionSetting(key: Key): Setting | undefined {
    const entry = this.option(key.name);
    return entry || key.isRequired ? this.setting(key, entry, key.name) : undefined;
  }

  networkSetting(key: Key): Setting | undefined {
    return this.setting(key, this.winnerAt(`${this.network}.${key.name}`), `**.${key.name}`);
  }

  groups(vector: Vector, size: number): ModuleRange[] {
    this.sizes.set(vector, size);
    const candidates = vector.keys.map((key) => this.candidates(vector, key, size));
    if (this.budget < 0) {
      return (
        this.draft.error(this.place, `too many keys pick single ${vector.list}; use ranges such as \`[0..9]\``) ?? []
      );
    }
    const groups: ModuleRange[] = [];
    let previous: (IniEntry | undefined)[] = [];
    for (let index = 0; index < size && !this.draft.hasErrors; index++) {
      const winners = vector.keys.map((key, at) => {
        const path = this.pathOf(vector, index, key);
        return candidates[at].find(({ pattern }) => !pattern.tellsIndexesApart || pattern.matches(path))?.entry;
      });
      if (index > 0 && winners.every((entry, at) => entry === previous[at])) {
        groups[groups.length - 1].count++;
        continue;
      }
      if (groups.length === MAX_GROUPS) {
        this.draft.error(
          this.place,
          `the ${vector.list} are of over ${MAX_GROUPS.toLocaleString('en')} kinds; make more of them alike`,
        );
      }
      const settings = vector.keys.flatMap((key, at) => {
        const members = candidates[at].length > 0 ? index : '*';
        return this.setting(key, winners[at], `**.${vector.module}[${members}].${key.name}`) ?? [];
      });
      groups.push({ first: index, count: 1, settings });
      previous = winners;
    }
    return groups;
  }

  /** Warns of each key that had no effect, except one that a derived section overrides. Call it last. */
  reportUnused(): void {
    const winners = new Map<string, IniEntry | undefined>();
    const shared = [...NETWORK_KEYS, ...VECTORS.map(({ size }) => size)].map(({ name }) => `${this.network}.${name}`);
    for (const { entry, pattern } of this.rules) {
      if (this.used.has(entry)) continue;
      const index = Number(/[[{](\d{1,9})/.exec(entry.key)?.[1] ?? 0);
      const pathsOf = (vector: Vector): string[] => vector.keys.map((key) => this.pathOf(vector, index, key));
      const isMatch = (path: string): boolean => pattern.mayEndIn(path) && pattern.matches(path);
      const vector = VECTORS.find((each) => pathsOf(each).some(isMatch));
      const path = (vector ? pathsOf(vector) : shared).find(isMatch);
      if (path === undefined) {
        this.draft.notUnderstood(entry.keyPlace, entry.key, likelyFix(entry.key));
      } else if (vector && index >= (this.sizes.get(vector) ?? Infinity)) {
        this.draft.warn(
          entry.keyPlace,
          `${quoted(entry.key)} has no effect, since there is no ${vector.module}[${index}]`,
        );
      } else if (!this.draft.hasErrors) {
        if (!winners.has(path)) winners.set(path, this.winnerAt(path, this.used));
        const winner = winners.get(path);
        if (winner?.section !== entry.section) continue;
        const message = `${quoted(entry.key)} has no effect, since line ${winner.place.line} matches first; put the narrower key above the wider`;
        this.draft.warn(entry.keyPlace, message);
      }
    }
  }

  private pathOf({ module }: Vector, index: number, { name }: Key): string {
    return `${this.network}.${module}[${index}].${name}`;
  }

  private winnerAt(path: string, among?: ReadonlySet<IniEntry>): IniEntry | undefined {
    return this.rules.find(
      ({ entry, pattern }) => (among?.has(entry) ?? true) && pattern.mayEndIn(path) && pattern.matches(path),
    )?.entry;
  }

  /** The rules that may decide a key for some member. One that matches them all ends the list. */
  private candidates(vector: Vector, key: Key, size: number): Rule[] {
    const found: Rule[] = [];
    for (const rule of this.rules) {
      const { pattern } = rule;
      if (pattern.tellsIndexesApart) {
        if (!pattern.mayEndIn(`].${key.name}`)) continue;
        found.push(rule);
        this.budget -= pattern.size * size;
      } else if (pattern.matches(this.pathOf(vector, 0, key))) {
        return [...found, rule];
      }
    }
    return found;
  }

  private setting(key: Key, entry: IniEntry | undefined, wanted: string): Setting | undefined {
    if (!entry) {
      if (key.isRequired) return this.draft.error(this.place, `${quoted(wanted)} is missing; add it`);
      this.draft.warn(this.place, `${quoted(wanted)} is not set, so \`${key.path.join('.')}\` keeps its default`);
      return undefined;
    }
    this.used.add(entry);
    const id = `${entry.place.line} ${key.type}`;
    const values = this.parsed.get(id) ?? valuesOf(entry, key.type, this.draft);
    this.parsed.set(id, values);
    return values.length > 0 ? { key, entry, values } : undefined;
  }
}

/** Only for a near miss of a parameter. A key with a hyphen is one of OMNeT++'s own many options. */
function likelyFix(key: string): string | undefined {
  const name = key.slice(key.lastIndexOf('.') + 1);
  if (name.includes('-')) return undefined;
  if (LONG_NAMES.includes(name)) return 'check what stands before its name';
  const fix = suggestion(name, LONG_NAMES);
  return fix.endsWith('?') ? fix : undefined;
}
