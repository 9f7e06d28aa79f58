// The one validator behind the editor, the command line and the queue.
import type { Outline, Path } from '../engine/model';
import type { Scenario } from '../engine/models';
import { quoted } from '../engine/options';
import { countValues, isMapping, type Mapping, withValueAt } from './data';
import { type Diagnostic, FILE_START, isError, type Place } from './diagnostics';
import { findingsOf, type PlacedFinding } from './issues';
import { FILE_LIMITS } from './limits';
import { checkPoint } from './point';
import { parseSource, type Source } from './source';
import { combinations, experimentOptions } from './sweep';

export interface Point {
  /** The swept values, as they were written. */
  params: Mapping;
  /** The scenario as it was written, with those values in place and no sweep. */
  settings: Mapping;
  scenario: Scenario;
  outline: Outline;
}

export interface Plan {
  sweptPaths: string[];
  replications: number;
  points: Point[];
}

export interface Reading {
  diagnostics: Diagnostic[];
  /** Present when no diagnostic is an error. */
  plan?: Plan;
}

/** A value from `--set`, which replaces the file's and pins the path if it is swept. */
export interface Override {
  path: string;
  value: unknown;
}

export function readScenario(text: string, overrides: readonly Override[] = []): Reading {
  const source = parseSource(text);
  const { diagnostics, plan }: Reading = Array.isArray(source)
    ? { diagnostics: source }
    : new Reader(source).read(overrides);
  diagnostics.sort((a, b) => a.line - b.line || a.column - b.column);
  return { diagnostics: diagnostics.slice(0, FILE_LIMITS.diagnostics), plan };
}

/** A part of the data that did not come from its own place in the text. */
interface Origin {
  path: Path;
  /** Where it came from: a sweep's value, or else the command line. */
  written?: Path;
  dotted: string;
}

/** After this many faulty points, the rest would only repeat their errors. */
const FAULTY_POINTS_SHOWN = 50;

class Reader {
  private readonly diagnostics = new Map<string, Diagnostic>();
  private readonly overridden: Origin[] = [];
  private errors = 0;

  constructor(private readonly source: Source) {}

  read(overrides: readonly Override[]): Reading {
    const { sweep, replications, ...base } = this.override(overrides);
    const experiment = experimentOptions.safeParse({ sweep, replications });
    let plan: Plan | undefined;
    if (experiment.success) {
      plan = this.expand(base, experiment.data.sweep ?? {}, experiment.data.replications);
    } else {
      this.report(findingsOf(experiment.error.issues, { sweep, replications }), []);
      // Keys that only the sweep supplies would wrongly be reported as missing.
      if (sweep === undefined) this.report(checkPoint(base).findings, []);
    }
    return { diagnostics: [...this.diagnostics.values()], plan: this.errors === 0 ? plan : undefined };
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
      this.overridden.push({ path: change.path, dotted });
      if (isMapping(data.sweep)) {
        data = { ...data, sweep: Object.fromEntries(Object.entries(data.sweep).filter(([swept]) => swept !== dotted)) };
      }
    }
    return data;
  }

  private expand(base: Mapping, sweep: Record<string, unknown[]>, replications: number): Plan | undefined {
    const sweptPaths = Object.keys(sweep);
    const sizes = sweptPaths.map((dotted) => sweep[dotted].length);
    const pointCount = sizes.reduce((product, size) => product * size, 1);
    const largestValues = sweptPaths.map((dotted) =>
      sweep[dotted].reduce<number>((most, value) => Math.max(most, countValues(value)), 0),
    );
    const valuesPerPoint = largestValues.reduce((total, count) => total + count, countValues(base));
    const refuse = (message: string, path: Path = ['sweep']): undefined =>
      void this.report([{ severity: 'error', path, message, isAboutKey: true }], []);
    if (pointCount * replications > FILE_LIMITS.runs) {
      const [runs, limit] = [pointCount * replications, FILE_LIMITS.runs].map((count) => count.toLocaleString('en'));
      return refuse(`${runs} runs are over the limit of ${limit}; sweep fewer values or lower \`replications\``);
    }
    if (pointCount * valuesPerPoint > FILE_LIMITS.sweptValues) {
      return refuse(
        'the sweep is too large for a scenario this long; sweep fewer values, or use `count` for nodes that are alike',
      );
    }
    const reserved = sweptPaths.find((dotted) => /^(sweep|replications|model)(\.|$)/.test(dotted));
    if (reserved) return refuse(`${quoted(reserved)} cannot be swept; set it at the top level`, ['sweep', reserved]);

    const points: Point[] = [];
    let faulty = 0;
    for (const indexes of combinations(sizes)) {
      const point = this.checkCombination(base, sweep, indexes);
      if (point) points.push(point);
      else if (++faulty === FAULTY_POINTS_SHOWN) break;
    }
    return { sweptPaths, replications, points };
  }

  private checkCombination(base: Mapping, sweep: Record<string, unknown[]>, indexes: number[]): Point | undefined {
    const params: Mapping = {};
    const origins: Origin[] = [];
    let settings = base;
    for (const [axis, dotted] of Object.keys(sweep).entries()) {
      const value = sweep[dotted][indexes[axis]];
      const change = withValueAt(settings, dotted, value);
      if ('problem' in change) {
        this.report([{ severity: 'error', path: ['sweep', dotted], message: change.problem, isAboutKey: true }], []);
        return undefined;
      }
      params[dotted] = value;
      settings = change.data;
      origins.push({ path: change.path, dotted, written: ['sweep', dotted, indexes[axis]] });
    }
    const { findings, valid } = checkPoint(settings);
    this.report(findings, origins);
    return valid && { params, settings, ...valid };
  }

  private report(findings: readonly PlacedFinding[], swept: readonly Origin[]): void {
    const origins = [...this.overridden, ...swept];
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

  private add(severity: Diagnostic['severity'], place: Place, message: string): void {
    // Points of a sweep often say the same thing with other numbers in it.
    const key = `${place.line}:${place.column}:${message.replace(/\d[\d.,e]*/g, '')}`;
    if (!this.diagnostics.has(key)) this.diagnostics.set(key, { ...place, severity, message });
    if (severity === 'error') this.errors++;
  }
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => path[index] === step);
}
