// The import dialog's choices, and the scenario lines that they stand for.
import { TIME_UNITS, type TimeUnit } from '../../engine/trace-options';
import type { TraceFacts } from '../../engine/traces';
import { childOf, type Mapping } from '../../scenario/data';
import type { TracePreview } from '../../traces/preview';
import { inline, yamlOf } from '../../traces/yaml';
import type { OfferedFile } from '../../workbench/api';

export type PreviewedTrace = OfferedFile & { preview: TracePreview };

export const UNITS = TIME_UNITS.map((unit) => [unit, unit] as const);
export const ROLES = ['server', 'service', 'status'] as const;

/** Stands in the CPU picker for a sum of columns, each at its own cost. */
export const PER_UNIT = Symbol('per unit');
/** Stands in the CPU picker for the time from the arrival to the column `endColumn`. */
export const UNTIL_END = Symbol('until the end');

/** Both ways of importing read the files by these. An empty unit is the format's own, or the guessed one. */
export interface ImportChoices extends Record<(typeof ROLES)[number], string> {
  format: string;
  hasNoHeader: boolean;
  /** Empty to use the time column of a known log format. */
  timeColumn: string;
  timeUnit: TimeUnit | '';
  marks: 'start' | 'end';
  dateOrder: '' | 'dmy' | 'mdy' | 'ymd';
  decimal: '' | 'point' | 'comma';
  /** Empty for a known log's own durations, or where the file has none. */
  cpuColumn: string | typeof PER_UNIT | typeof UNTIL_END;
  endColumn: string;
  cpuUnit: TimeUnit | '';
  costs: Record<string, string>;
  from: string;
  to: string;
  filterColumn: string;
  filterExcludes: boolean;
  filterValues: string;
  speedup: string;
  keepNames: boolean;
}

export function firstChoices(preview: TracePreview | undefined): ImportChoices {
  const { columns = [], known } = preview ?? {};
  const { time, cpu, server, service, status } = (known ? undefined : preview?.guess) ?? {};
  return {
    format: '',
    hasNoHeader: false,
    timeColumn: known ? '' : (time?.column ?? columns[0] ?? ''),
    timeUnit: '',
    marks: time?.marks ?? 'start',
    dateOrder: '',
    decimal: '',
    cpuColumn: !cpu ? '' : 'perUnit' in cpu ? PER_UNIT : 'to' in cpu ? UNTIL_END : cpu.column,
    endColumn: cpu && 'to' in cpu ? cpu.to : (columns.at(-1) ?? ''),
    cpuUnit: '',
    costs: cpu && 'perUnit' in cpu ? { ...cpu.perUnit } : {},
    server: server?.column ?? '',
    service: service?.column ?? '',
    status: status?.column ?? '',
    from: '',
    to: '',
    filterColumn: '',
    filterExcludes: false,
    filterValues: '',
    speedup: '',
    keepNames: false,
  };
}

/** Drops the entries that were not given. Undefined if none is left. */
function given(entries: Mapping): Mapping | undefined {
  const kept = Object.entries(entries).filter(([, value]) => value !== undefined && value !== '');
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function isDate({ kinds, columns }: TracePreview, column: string): boolean {
  return kinds[columns.indexOf(column)] === 'date';
}

export function guessedTimeUnitOf({ units, columns }: TracePreview, { timeColumn }: ImportChoices): TimeUnit {
  return units[columns.indexOf(timeColumn)]?.time ?? 's';
}

export function guessedUnitOf(preview: TracePreview | undefined, { cpuColumn }: ImportChoices): TimeUnit | undefined {
  return typeof cpuColumn === 'string' ? preview?.units[preview.columns.indexOf(cpuColumn)]?.cpu : undefined;
}

/** `cpuUnit` is empty where the reader is to guess it, and to ask if that gives nonsense. */
function keysOf(preview: TracePreview | undefined, choices: ImportChoices, cpuUnit: string | undefined): Mapping {
  const { timeColumn, cpuColumn, marks, filterColumn } = choices;
  const values = choices.filterValues.split(',').flatMap((value) => value.trim() || []);
  const listed = values.length > 1 ? values : values[0];
  const unit =
    !preview || !timeColumn || isDate(preview, timeColumn)
      ? undefined
      : choices.timeUnit || guessedTimeUnitOf(preview, choices);
  const cpu =
    cpuColumn === PER_UNIT
      ? { perUnit: given(choices.costs) ?? {} }
      : cpuColumn === UNTIL_END
        ? given({ from: timeColumn, to: choices.endColumn, unit })
        : (cpuColumn || !timeColumn) && given({ column: cpuColumn, unit: cpuUnit });
  return (
    given({
      format: choices.format.trim(),
      header: choices.hasNoHeader ? false : '',
      time: given({
        column: timeColumn,
        unit,
        marks: timeColumn && marks === 'end' ? marks : '',
        dateOrder: choices.dateOrder,
      }),
      cpu: cpu || '',
      decimal: choices.decimal,
      window: given({ from: choices.from.trim(), to: choices.to.trim() }),
      filter: filterColumn && listed ? { [filterColumn]: choices.filterExcludes ? { not: listed } : listed } : '',
    }) ?? {}
  );
}

export function fitKeysOf(preview: TracePreview | undefined, choices: ImportChoices): Mapping {
  // In a table, a role that is left empty would be guessed again.
  const columnOf = (role: (typeof ROLES)[number]): string =>
    choices[role] || (choices.timeColumn && preview?.guess[role] ? 'none' : '');
  const roles = Object.fromEntries(ROLES.map((role) => [role, given({ column: columnOf(role) })]));
  return { ...keysOf(preview, choices, choices.cpuUnit), ...given({ ...roles, keepNames: choices.keepNames || '' }) };
}

export function sectionOf({ name, sha256, preview }: PreviewedTrace, choices: ImportChoices): Mapping {
  const speedup = choices.speedup.trim();
  return {
    file: name,
    sha256: sha256.slice(0, 12),
    ...keysOf(preview, choices, choices.cpuUnit || guessedUnitOf(preview, choices)),
    ...given({ speedup: speedup !== '' && Number.isFinite(Number(speedup)) ? Number(speedup) : speedup }),
  };
}

/** The section without a unit of durations that is only a guess. The reader then makes the same guess, and checks it. */
export function withoutGuessedUnit(
  section: Mapping,
  { columns, units }: TracePreview,
  choices: ImportChoices,
): Mapping {
  const [column, chosen] =
    choices.cpuColumn === UNTIL_END ? [choices.timeColumn, choices.timeUnit] : [choices.cpuColumn, choices.cpuUnit];
  const isGuess = !chosen && typeof column === 'string' && units[columns.indexOf(column)]?.isUnnamed;
  return isGuess ? { ...section, cpu: given({ ...(section.cpu as Mapping), unit: '' }) } : section;
}

export function hasCpu({ preview }: PreviewedTrace, section: Mapping): boolean {
  return section.cpu !== undefined || (!childOf(section.time, 'column') && preview.known?.hasDurations === true);
}

const USUAL_LOAD = 0.7;
const MOST_NODES = 10_000;

/** About as many nodes of one core as a trace needs. */
export function nodesFor(section: Mapping, facts?: TraceFacts): number {
  const speedup = Number(section.speedup ?? 1);
  const busyCores = facts ? (facts.rows * (facts.meanCpuNs ?? 1e6) * speedup) / Math.max(1, facts.spanNs) : 0;
  return Math.min(MOST_NODES, Math.max(2, Math.ceil(busyCores / USUAL_LOAD) || 0));
}

/** A scenario for a trace to go into. */
export function newScenario(name: string, section: Mapping, givesCpu: boolean, facts?: TraceFacts): string {
  return yamlOf({
    name: name.replace(/(?<=.)(\.\w+){1,2}$/, '').slice(0, 200),
    nodes: [inline({ name: 'node', count: nodesFor(section, facts) })],
    workload: givesCpu ? {} : { cpu: inline({ type: 'exponential', mean: '1ms' }) },
    dispatcher: inline({ policy: 'power-of-d' }),
  });
}
