// The YAML or JSON of the Malcolm course simulator.
import type { Path } from '../../engine/findings';
import { quoted, suggestion } from '../../engine/options';
import { formatQuantity } from '../../engine/quantities/units';
import { childOf, isMapping, type Mapping, valueAt } from '../data';
import { FILE_START } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import { parseSource, type Source } from '../source';
import { asLabel, ImportDraft } from './draft';
import type { ImportedScenario, ImportOptions } from './imported';

const NODE_KEYS = ['name', 'core_count', 'core_perf', 'io_count', 'io_perf', 'overhead', 'bandwidth'];
const TYPES = ['const', 'constant', 'gaussian', 'normal'];
const BINARY_PREFIXES: Record<string, number> = { '': 1, K: 2 ** 10, M: 2 ** 20, G: 2 ** 30, T: 2 ** 40 };

const rounded = (value: number): number => Number(value.toPrecision(12));
const milliseconds = (ms: number): string | number => (ms === 0 ? 0 : `${rounded(ms)}ms`);

/** For each key of `Tasks`: the workload's key, what the numbers mean, and how they are written there. */
const TASK_KEYS: Record<string, { key: string; unit: string; write: (value: number) => string | number }> = {
  rate: {
    key: 'perSlice',
    unit: 'of tasks per microsecond',
    write: (perMicrosecond) => rounded(perMicrosecond * 1000),
  },
  runtime: { key: 'cpu', unit: 'of milliseconds', write: milliseconds },
  io_time: { key: 'io', unit: 'of milliseconds', write: milliseconds },
  payload: { key: 'payload', unit: 'of bytes', write: (bytes) => `${rounded(bytes)}B` },
};

const NOTES = [
  'That simulator shows core_perf and io_perf only to its balancer, so they became `weight`,',
  'and every core runs at speed 1. To make the speeds real, replace the `weight` of each node',
  'with the `speed` and `ioSpeed` in the comment beside it.',
  'Its bandwidth limit never takes effect. Here it does; remove `network` to do without.',
];

export function importMalcolm(text: string, { fileName, config }: ImportOptions): ImportedScenario | undefined {
  if (!/MalcolmNodes|Tasks/.test(text.slice(0, FILE_LIMITS.bytes))) return undefined;
  const source = parseSource(text);
  if (Array.isArray(source)) {
    const isMalcolm = /^[\uFEFF \t{"']*MalcolmNodes["']?[ \t]*:/m.test(text.slice(0, FILE_LIMITS.bytes));
    return isMalcolm ? { format: 'malcolm', configs: [], diagnostics: source } : undefined;
  }
  const has = (key: string): boolean => Object.hasOwn(source.data, key);
  if (!has('MalcolmNodes') && (!has('Tasks') || has('nodes') || has('duration'))) return undefined;
  const draft = new ImportDraft();
  if (config !== undefined)
    draft.warn(FILE_START, `a Malcolm file has no configurations, so ${quoted(config)} is ignored`);
  const scenario = new MalcolmReader(source, draft).convert(fileName);
  return { format: 'malcolm', configs: [], text: scenario, diagnostics: draft.diagnostics };
}

class MalcolmReader {
  constructor(
    private readonly source: Source,
    private readonly draft: ImportDraft,
  ) {}

  convert(fileName: string): string | undefined {
    const { draft, source } = this;
    this.isSection([], ['MalcolmNodes', 'Tasks']);
    const listed = source.data.MalcolmNodes;
    const entries = Array.isArray(listed) ? listed : [];
    if (entries.length === 0) this.refuse(['MalcolmNodes'], 'must be a list of at least one node');
    const nodes = entries.map((_, index) => this.node(index));
    const isAlike = new Set(nodes.map(({ network }) => network?.bandwidth)).size === 1;
    const settings = {
      name: asLabel(fileName.replace(/\.\w+$/, '')),
      duration: '5s',
      timeSlice: '1ms',
      nodes: isAlike ? nodes.map(({ network, ...rest }) => rest) : nodes,
      network: isAlike ? nodes[0].network : undefined,
      workload: this.workload(),
      dispatcher: { policy: 'round-robin' },
      balancer: { policy: 'accept-ratio' },
    };
    draft.comment(['duration'], "the file has no run length; the simulator's driver uses these two values");
    // A run that is too long is blamed on `duration`, which the file cannot set.
    draft.noteOrigin(['duration'], source.placeOf(['Tasks', 'rate']));
    if (isAlike) draft.noteOrigin(['network'], source.placeOf(['MalcolmNodes', 0, 'bandwidth']));
    const header = [`Converted from ${quoted(fileName)}, a file of the Malcolm course simulator.`, ...NOTES];
    const oneLine = [['network'], ['dispatcher'], ['balancer'], ...nodes.map((_, index) => ['nodes', index])];
    return draft.finish(settings, header, oneLine);
  }

  private node(index: number): Mapping & { network?: { bandwidth: string } } {
    const { draft, source } = this;
    const path = ['MalcolmNodes', index];
    if (!this.isSection(path, NODE_KEYS)) return {};
    const at = (key: string): Path => [...path, key];
    const name = valueAt(source.data, at('name'));
    if (typeof name !== 'string' && typeof name !== 'number') this.refuse(at('name'), 'must be text');
    const [cores, ioCores, bits] = ['core_count', 'io_count', 'bandwidth'].map((key) => this.count(at(key)));
    const [speed, ioSpeed] = ['core_perf', 'io_perf'].map((key) => this.performance(at(key)));
    const overhead = milliseconds(this.number(at('overhead'), 'of milliseconds'));
    const from = { name: 'name', cores: 'core_count', ioCores: 'io_count', weight: 'core_perf', network: 'bandwidth' };
    for (const [key, original] of Object.entries({ ...from, ...(overhead ? { overhead: 'overhead' } : {}) })) {
      draft.noteOrigin(['nodes', index, key], source.placeOf(at(original)));
    }
    draft.comment(['nodes', index], `speed: ${speed}, ioSpeed: ${ioSpeed}`);
    const weight = rounded(Math.min(cores * speed, ioCores * ioSpeed));
    return { name, cores, ioCores, overhead: overhead || undefined, weight, network: { bandwidth: bandwidthOf(bits) } };
  }

  private workload(): Mapping {
    if (!this.isSection(['Tasks'], Object.keys(TASK_KEYS))) return {};
    return Object.fromEntries(
      Object.entries(TASK_KEYS).map(([original, { key, unit, write }]) => {
        const path = ['Tasks', original];
        this.draft.noteOrigin(['workload', key], this.source.placeOf(path));
        return [key, this.distribution(path, (part) => write(this.number([...path, part], unit)))];
      }),
    );
  }

  private distribution(path: Path, read: (part: string) => string | number): unknown {
    const written = valueAt(this.source.data, path);
    if (!isMapping(written)) return this.refuse(path, 'must be a mapping, such as `{ type: constant, value: 2 }`');
    const type = childOf(written, 'type');
    if (typeof type !== 'string' || !TYPES.includes(type)) {
      return this.refuse([...path, 'type'], `cannot be ${quoted(type)}; ${suggestion(String(type), TYPES)}`);
    }
    const isConstant = type.startsWith('const');
    this.isSection(path, isConstant ? ['type', 'value'] : ['type', 'center', 'scale']);
    return isConstant ? read('value') : { type: 'normal', mean: read('center'), sd: read('scale') };
  }

  /** Whether a mapping stands at `path`. Lists the keys in it that are not `known`. */
  private isSection(path: Path, known: readonly string[]): boolean {
    const section = valueAt(this.source.data, path);
    if (!isMapping(section)) return this.refuse(path, `must be a mapping of ${known.join(', ')}`) ?? false;
    const unknown = Object.keys(section).filter((key) => !known.includes(key));
    // Finding a key's place takes as long as its mapping is large.
    for (const key of unknown.slice(0, FILE_LIMITS.diagnostics)) {
      this.draft.notUnderstood(this.source.placeOf([...path, key], 'key'), key, suggestion(key, known));
    }
    return true;
  }

  /** After an error this is NaN, as are the other readers' results. */
  private number(path: Path, unit: string): number {
    const value = numberOf(valueAt(this.source.data, path));
    return value >= 0
      ? value
      : (this.refuse(path, `must be a plain number ${unit}, 0 or more, such as \`1.5\``) ?? NaN);
  }

  private performance(path: Path): number {
    const written = valueAt(this.source.data, path);
    const value = written === undefined ? 1 : numberOf(written);
    return value > 0 ? value : (this.refuse(path, 'must be a plain number above 0, such as `1.5`') ?? NaN);
  }

  private count(path: Path): number {
    const written = valueAt(this.source.data, path);
    const match = typeof written === 'string' && /^(\d+) ?([KMGT])$/.exec(written.trim().toUpperCase());
    const value = match ? Number(match[1]) * BINARY_PREFIXES[match[2]] : numberOf(written);
    if (Number.isInteger(value) && value > 0) return value;
    return this.refuse(path, 'must be a whole number above 0, which may end in K, M, G or T') ?? NaN;
  }

  private refuse(path: Path, complaint: string): undefined {
    const last = path.at(-1);
    const subject = typeof last === 'number' ? `node ${last + 1}` : quoted(last);
    const isMissing = valueAt(this.source.data, path) === undefined;
    return this.draft.error(this.source.placeOf(path), `${subject} ${isMissing ? 'is missing; add it' : complaint}`);
  }
}

/** The simulator also takes a number that is written as text, or with Python's underscores. */
function numberOf(written: unknown): number {
  const text = typeof written === 'string' || typeof written === 'number' ? String(written).trim() : '';
  const value = /^[+-]?[\d.][\d._]*(e[+-]?\d+)?$/i.test(text) ? Number(text.replaceAll('_', '')) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

function bandwidthOf(bitsPerSecond: number): string {
  const [prefix, size] = Object.entries(BINARY_PREFIXES).findLast(([, each]) => bitsPerSecond % each === 0) ?? ['', 1];
  if (prefix === '' || bitsPerSecond % 1000 === 0) return formatQuantity('bandwidth', bitsPerSecond / 8, 15);
  return `${bitsPerSecond / size}${prefix}ibit/s`;
}
