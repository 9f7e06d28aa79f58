// The one validator behind the editor, the command line and the queue.
import { max, sum } from 'd3-array';
import type { z } from 'zod';
import type { Path } from '../engine/findings';
import type { Outline } from '../engine/model';
import type { Scenario } from '../engine/models';
import { quoted } from '../engine/options';
import { formatQuantity } from '../engine/quantities/units';
import { childOf, countValues, isMapping, type Mapping, startsWith, withValueAt } from './data';
import { type Diagnostic, FILE_START, isError, type TextRange } from './diagnostics';
import { withIndentsExplained } from './indents';
import { findingsOf, type PlacedFinding } from './issues';
import { FILE_LIMITS } from './limits';
import { checkGoal } from './objective';
import { checkPoint } from './point';
import { checkPrecision, precisionOf, type PrecisionSpec } from './precision';
import { LEAST_REPLICATIONS, type SearchSpec, searchSteps } from './search';
import { withCountStep } from './searched-counts';
import { parseSource, type Source } from './source';
import { combinations, experimentOptions } from './sweep';
import type { AskTrace, TraceAnswers } from './trace-sections';

export interface Point {
  /** The swept values, as they were written. */
  params: Mapping;
  /** The scenario as it was written, with those values in place, no sweep, and the facts of its traces. */
  settings: Mapping;
  scenario: Scenario;
  outline: Outline;
}

export interface Plan {
  sweptPaths: string[];
  replications: number;
  /** In a search, every value that it might try. Its parameter is then the last of the swept paths. */
  points: Point[];
  search?: SearchSpec;
  /** With it, `replications` are only the first. */
  precision?: PrecisionSpec;
}

export interface Reading {
  diagnostics: Diagnostic[];
  /** Present when no diagnostic is an error, and no trace is wanted. */
  plan?: Plan;
  /** Requests for traces that had no answer. Read the text again with them answered. */
  wanted: string[];
}

/** A value from `--set`, which replaces the file's and pins the path if it is swept. */
export interface Override {
  path: string;
  value: unknown;
}

/**
 * With `hasRun`, the text is that of a stored run that is being repeated, so findings that are marked harmless are
 * ignored.
 */
export function readScenario(
  text: string,
  overrides: readonly Override[] = [],
  answers: TraceAnswers = {},
  hasRun = false,
): Reading {
  const read = (written: string): Reading => {
    const source = parseSource(written);
    return Array.isArray(source)
      ? { diagnostics: source, wanted: [] }
      : new Reader(source, answers, hasRun).read(overrides);
  };
  const reading = read(text);
  const { plan, wanted } = reading;
  const diagnostics = withIndentsExplained(text, reading.diagnostics, (mended) => read(mended).diagnostics);
  diagnostics.sort((a, b) => a.line - b.line || a.column - b.column);
  return { diagnostics: diagnostics.slice(0, FILE_LIMITS.diagnostics), plan, wanted };
}

/** A value that a sweep or `--set` put in, and that therefore has no place of its own in the text. */
interface Origin {
  paths: Path[];
  /** Where it came from: a sweep's value, or else the command line. */
  written?: Path;
  dotted: string;
}

/** After this many faulty points, the rest would only repeat their errors. */
const FAULTY_POINTS_SHOWN = 50;

class Reader {
  private readonly diagnostics = new Map<string, Diagnostic>();
  private readonly overridden: Origin[] = [];
  private readonly requests = new Set<string>();
  private errors = 0;

  constructor(
    private readonly source: Source,
    private readonly answers: TraceAnswers,
    private readonly hasRun: boolean,
  ) {}

  private readonly ask: AskTrace = (request) => {
    this.requests.add(request);
    if (this.requests.size <= FILE_LIMITS.traces) return this.answers[request];
    const message = `over ${FILE_LIMITS.traces} readings of trace files would be needed; sweep fewer of their options`;
    return { findings: [{ severity: 'error', path: [], message }] };
  };

  read(overrides: readonly Override[]): Reading {
    const { sweep, replications, precision, search, ...base } = this.override(overrides);
    const experiment = experimentOptions.safeParse({
      sweep,
      replications,
      precision,
      search: withCountStep(search, base, sweep),
    });
    let plan: Plan | undefined;
    if (experiment.success) {
      plan = this.expand(base, experiment.data);
    } else {
      this.report(findingsOf(experiment.error.issues, { sweep, replications, precision, search }), []);
      // Keys that only the sweep or the search supplies would wrongly be reported as missing.
      if (sweep === undefined && search === undefined) this.report(checkPoint(base, this.ask).findings, []);
    }
    const wanted =
      this.requests.size > FILE_LIMITS.traces ? [] : [...this.requests].filter((each) => !this.answers[each]);
    const isValid = this.errors === 0 && wanted.length === 0;
    return { diagnostics: [...this.diagnostics.values()], plan: isValid ? plan : undefined, wanted };
  }

  private override(overrides: readonly Override[]): Mapping {
    let { data } = this.source;
    for (const { path: dotted, value } of overrides) {
      const change =
        countValues(value) < Infinity ? withValueAt(data, dotted, value) : { problem: 'the value is too large' };
      if ('problem' in change) {
        this.add('error', FILE_START, `--set ${dotted}: ${change.problem}`);
        continue;
      }
      data = change.data;
      this.overridden.push({ paths: change.paths, dotted });
      if (childOf(data.search, 'parameter') === dotted) data = { ...data, search: undefined };
      if (isMapping(data.sweep)) {
        data = { ...data, sweep: Object.fromEntries(Object.entries(data.sweep).filter(([swept]) => swept !== dotted)) };
      }
    }
    return data;
  }

  private expand(base: Mapping, options: z.output<typeof experimentOptions>): Plan | undefined {
    const firstReplications = Math.max(options.replications, LEAST_REPLICATIONS);
    const search = options.search && {
      ...options.search,
      firstReplications,
      maxReplications: Math.max(firstReplications, options.search.maxReplications),
    };
    const precision =
      options.precision && precisionOf(options.precision, options.replications, Object.values(options.sweep ?? {}));
    const replications = (search ?? precision)?.firstReplications ?? options.replications;
    const sweep = { ...options.sweep, ...(search && { [search.parameter]: search.values }) };
    const sweptPaths = Object.keys(sweep);
    const sizes = sweptPaths.map((dotted) => sweep[dotted].length);
    const pointCount = sizes.reduce((product, size) => product * size, 1);
    const targets = sweptPaths.map((dotted) => {
      const change = withValueAt(base, dotted, null);
      return 'paths' in change ? change.paths : [];
    });
    const largestValues = sweptPaths.map(
      (dotted, axis) => Math.max(1, targets[axis].length) * (max(sweep[dotted], countValues) ?? 0),
    );
    const valuesPerPoint = countValues(base) + sum(largestValues);
    const refuse = (message: string, path: Path = ['sweep']): undefined =>
      void this.report([{ severity: 'error', path, message, isAboutKey: true }], []);
    if (search && Object.hasOwn(options.sweep ?? {}, search.parameter)) {
      return refuse(`${quoted(search.parameter)} is both swept and searched; remove it here`, [
        'sweep',
        search.parameter,
      ]);
    }
    if (search && precision) return refuse('a search adds replications by itself; remove `precision`', ['precision']);
    const mostRuns = search
      ? Math.max(pointCount, (pointCount / search.values.length) * 2 * searchSteps(search) * search.maxReplications)
      : pointCount * (precision?.maxReplications ?? replications);
    if (mostRuns > FILE_LIMITS.runs) {
      const [runs, limit] = [mostRuns, FILE_LIMITS.runs].map((count) => count.toLocaleString('en'));
      return refuse(
        `${runs} runs are over the limit of ${limit}; sweep fewer values or lower \`${precision ? 'maxReplications' : 'replications'}\``,
      );
    }
    if (pointCount * valuesPerPoint > FILE_LIMITS.sweptValues) {
      return refuse(
        'the sweep is too large for a scenario this long; sweep fewer values, or use `count` for nodes that are alike',
      );
    }
    const reserved = sweptPaths.find((dotted) => /^(sweep|replications|precision|search|model)(\.|$)/.test(dotted));
    if (reserved)
      return refuse(`${quoted(reserved)} cannot be swept; set it at the top level`, axisPath(reserved, search));

    sweptPaths.forEach((dotted, axis) => this.warnOfReplaced(targets[axis], dotted, search));

    const points: Point[] = [];
    let faulty = 0;
    for (const indexes of combinations(sizes)) {
      const errors = this.errors;
      const point = this.checkCombination(base, sweep, indexes, search);
      if (point) points.push(point);
      else if (this.errors > errors && ++faulty === FAULTY_POINTS_SHOWN) break;
    }
    if (precision && points.length > 0) this.report(checkPrecision(precision, points[0].scenario), []);
    return { sweptPaths, replications, points, search, precision };
  }

  /**
   * `--set` pins a swept path only if it is spelled the same. With another spelling, such as `*`, the sweep wins, which
   * this warns of.
   */
  private warnOfReplaced(targets: readonly Path[], swept: string, search?: SearchSpec): void {
    const replaced = new Set(targets.map((path) => JSON.stringify(path)));
    for (const { paths, dotted } of this.overridden) {
      if (!paths.some((path) => replaced.has(JSON.stringify(path)))) continue;
      const message = `--set ${dotted}: the values of ${quoted(swept)} replace it; set that path to pin them`;
      this.add('warning', this.source.placeOf(axisPath(swept, search), 'key'), message);
    }
  }

  private checkCombination(
    base: Mapping,
    sweep: Record<string, unknown[]>,
    indexes: number[],
    search?: SearchSpec,
  ): Point | undefined {
    const params: Mapping = {};
    const origins: Origin[] = [];
    let settings = base;
    for (const [axis, dotted] of Object.keys(sweep).entries()) {
      const value = sweep[dotted][indexes[axis]];
      const change = withValueAt(settings, dotted, value);
      if ('problem' in change) {
        this.report(
          [{ severity: 'error', path: axisPath(dotted, search), message: change.problem, isAboutKey: true }],
          [],
        );
        return undefined;
      }
      params[dotted] = value;
      settings = change.data;
      origins.push({ paths: change.paths, dotted, written: [...axisPath(dotted, search), indexes[axis]] });
    }
    if (search?.windowSeconds) {
      settings = { ...settings, window: formatQuantity('time', search.windowSeconds * 1e9) };
      origins.push({ paths: [['window']], dotted: 'window', written: ['search', 'objective', 'window'] });
    }
    const { findings, valid } = checkPoint(settings, this.ask, this.hasRun);
    if (search && valid) findings.push(...checkGoal(search, valid.scenario, valid.outline));
    // A search is expected to reach into overload, so only its easiest value is worth a warning.
    const isQuiet = search && indexes.at(-1) !== (search.find === 'largest' ? 0 : search.values.length - 1);
    this.report(isQuiet ? findings.filter(isError) : findings, origins);
    return valid && { params, ...valid };
  }

  private report(findings: readonly PlacedFinding[], swept: readonly Origin[]): void {
    if (findings.length === 0) return;
    const origins = [...this.overridden, ...swept].flatMap(({ paths, ...rest }) =>
      paths.map((path) => ({ path, ...rest })),
    );
    const shown = [...findings.filter(isError), ...findings.filter((finding) => !isError(finding))];
    for (const { severity, path, message, isAboutKey } of shown.slice(0, FILE_LIMITS.diagnostics)) {
      const part = isAboutKey ? 'key' : 'value';
      // An unknown key may also lie part of the way along a path that was set.
      const origin = origins.findLast(
        (each) => startsWith(path, each.path) || (isAboutKey && startsWith(each.path, path)),
      );
      if (!origin) {
        this.add(severity, this.source.placeOf(path, part), message);
      } else if (!origin.written) {
        this.add(severity, this.source.placeOf(path, part), `--set ${origin.dotted}: ${message}`);
      } else {
        const isAboutPath = isAboutKey && path.length <= origin.path.length;
        const written = isAboutPath
          ? origin.written.slice(0, 2)
          : [...origin.written, ...path.slice(origin.path.length)];
        this.add(severity, this.source.placeOf(written, part), message);
      }
    }
  }

  private add(severity: Diagnostic['severity'], place: TextRange, message: string): void {
    // Points of a sweep often say the same thing with other numbers in it.
    const key = `${place.line}:${place.column}:${message.replace(/\d[\d.,e]*/g, '')}`;
    if (!this.diagnostics.has(key)) this.diagnostics.set(key, { ...place, severity, message });
    if (severity === 'error') this.errors++;
  }
}

/** Where the values of a swept or searched path are written. */
function axisPath(dotted: string, search?: SearchSpec): Path {
  return dotted === search?.parameter ? ['search', 'parameter'] : ['sweep', dotted];
}
