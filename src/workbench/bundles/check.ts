// Checks that a bundle's records are consistent with each other. An import does this first, before it writes anything.
import { range } from 'd3-array';
import { firstFreshReplication } from '../../analysis/search/cheapest/evidence';
import { TOKEN_LIMIT } from '../../engine/trace-options';
import { type TraceFacts, traceFacts } from '../../engine/traces';
import { isMapping } from '../../scenario/data';
import { isError } from '../../scenario/diagnostics';
import { FILE_LIMITS } from '../../scenario/limits';
import { checkStored } from '../../scenario/point';
import { pointsPerSearch } from '../../scenario/search';
import { parsedTracesOf } from '../../scenario/trace-sections';
import type { OnProgress } from '../../traces/source';
import { decodeDetails } from '../store/details';
import { CHUNK_BYTES, TraceHash } from '../store/traces';
import { damaged, recordsOf } from './file';
import type { RecordOf } from './records';
import { runDetails } from './results';

function insist(holds: unknown, what: string): asserts holds {
  if (!holds) throw damaged(what);
}

/** A search has at least the first point of each branch, and those that it concluded on. */
function hasItsPoints({ points, search, conclusions }: RecordOf<'experiment'>, present: Set<number>): boolean {
  const needed = range(0, points, search ? pointsPerSearch(search) : 1);
  return [...needed, ...Object.values(conclusions).map(({ point }) => point)].every((index) => present.has(index));
}

function mostReplications({ search, precision, objectives, replications }: RecordOf<'experiment'>): number {
  if (search?.kind === 'cheapest') return firstFreshReplication(search) + search.maxReplications;
  return (search ?? precision ?? objectives)?.maxReplications ?? replications;
}

class Checker {
  private readonly traces = new Map<
    string,
    { hash: TraceHash; sizes: Map<string, number>; lastArrivalNs: number; lastBlock: number }
  >();
  private readonly uuids = new Set<string>();
  private experiment: RecordOf<'experiment'> | undefined;
  private points = new Set<number>();
  private runs = new Set<string>();

  chunk(chunk: RecordOf<'chunk'>): void {
    const { hash, field, bytes } = chunk;
    const trace = this.traces.get(hash) ?? {
      hash: new TraceHash(),
      sizes: new Map<string, number>(),
      lastArrivalNs: 0,
      lastBlock: 0,
    };
    const size = trace.sizes.get(field) ?? 0;
    insist(size === chunk.chunk * CHUNK_BYTES && bytes.length % 8 === 0, 'a part of a trace is out of place');
    this.traces.set(hash, trace);
    trace.hash.add(chunk);
    trace.sizes.set(field, size + bytes.length);
    let entry = size / 8;
    for (const value of new Float64Array(Uint8Array.from(bytes).buffer)) {
      insist(
        Number.isFinite(value) && value >= (field === 'arrivalsNs' ? trace.lastArrivalNs : 0),
        'a trace has a bad time',
      );
      if (field === 'arrivalsNs') trace.lastArrivalNs = value;
      else if (field === 'promptTokens' || field === 'outputTokens')
        insist(Number.isInteger(value) && value >= 1 && value <= TOKEN_LIMIT, 'a trace has a bad count of tokens');
      else if (field === 'lastBlocks' || field === 'blockParents') {
        // A parent comes before its block, so that no chain of them is a circle.
        const isInOrder = field === 'lastBlocks' || value < Math.max(1, entry++);
        insist(Number.isInteger(value) && isInOrder, 'a trace has a bad block');
        trace.lastBlock = Math.max(trace.lastBlock, value);
      }
    }
  }

  facts({ hash, rows }: TraceFacts): void {
    const { sizes, lastBlock = 0 } = this.traces.get(hash) ?? {};
    const isWhole = [...(sizes ?? [])].every(([field, size]) => field === 'blockParents' || size === 8 * rows);
    insist(sizes?.has('arrivalsNs') && isWhole, 'a trace is missing');
    insist(lastBlock === 0 || 8 * lastBlock < (sizes?.get('blockParents') ?? 0), 'a trace has a bad block');
  }

  begin(experiment?: RecordOf<'experiment'>): void {
    insist(
      !this.experiment || (hasItsPoints(this.experiment, this.points) && this.runs.size > 0),
      'an experiment is not whole',
    );
    [this.experiment, this.points, this.runs] = [experiment, new Set(), new Set()];
    if (!experiment) return;
    const { uuid, points, search } = experiment;
    insist(!this.uuids.has(uuid), 'an experiment is there twice');
    const branches = search ? points / pointsPerSearch(search) : points;
    const fits = search?.kind === 'sensitivity' ? branches === search.branches.length : Number.isInteger(branches);
    insist(fits, 'a search does not fit its points');
    const swept = experiment.precision?.axes.reduce((product, { size }) => product * size, 1);
    insist((swept ?? points) === points, 'a precision does not fit its points');
    this.uuids.add(uuid);
  }

  point({ settings, index = this.points.size }: RecordOf<'point'>): void {
    const isNew = index < (this.experiment?.points ?? 0) && !this.points.has(index);
    insist(isNew && this.runs.size === 0, 'a point is out of place');
    this.points.add(index);
    insist(isMapping(parsedTracesOf(settings)), 'a point has bad traces');
    for (const facts of Object.values(parsedTracesOf(settings))) {
      insist(traceFacts.safeParse(facts).success, 'a point has bad traces');
      this.facts(facts);
    }
    const { valid, findings } = checkStored(settings);
    insist(valid, `a scenario is not valid: ${findings.find(isError)?.message ?? 'its trace is missing'}`);
  }

  run({ point, replication, outcome }: RecordOf<'run'>): void {
    const { experiment, runs } = this;
    const key = `${point}.${replication}`;
    insist(
      experiment && this.points.has(point) && !runs.has(key) && runs.size < FILE_LIMITS.runs,
      'a run is out of place',
    );
    insist(replication < mostReplications(experiment), 'a run is out of place');
    runs.add(key);
    try {
      const details = outcome && runDetails.parse(decodeDetails(outcome.details));
      insist(details?.scopes?.length === outcome?.summary.scopes?.length, 'a scope has no series');
    } catch {
      throw damaged('the series of a run cannot be read');
    }
  }

  end(): void {
    this.begin();
    for (const [name, { hash }] of this.traces) insist(String(hash) === name, 'a trace does not match its hash');
  }
}

export async function checkBundle(path: string, onProgress?: OnProgress): Promise<void> {
  const checker = new Checker();
  for await (const record of recordsOf(path, onProgress)) {
    if (record.is === 'chunk') checker.chunk(record);
    else if (record.is === 'reading') checker.facts(record.facts);
    else if (record.is === 'experiment') checker.begin(record);
    else if (record.is === 'point') checker.point(record);
    else if (record.is === 'run') checker.run(record);
  }
  checker.end();
}
