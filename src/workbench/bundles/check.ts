// Checks that a bundle's records are consistent with each other. An import does this first, before it writes anything.
import { type TraceFacts, traceFacts } from '../../engine/traces';
import { isMapping } from '../../scenario/data';
import { isError } from '../../scenario/diagnostics';
import { FILE_LIMITS } from '../../scenario/limits';
import { checkStored } from '../../scenario/point';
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

class Checker {
  private readonly traces = new Map<string, { hash: TraceHash; sizes: Map<string, number>; lastArrivalNs: number }>();
  private readonly uuids = new Set<string>();
  private experiment: RecordOf<'experiment'> | undefined;
  private points = 0;
  private runs = new Set<string>();

  chunk(chunk: RecordOf<'chunk'>): void {
    const { hash, field, bytes } = chunk;
    const trace = this.traces.get(hash) ?? {
      hash: new TraceHash(),
      sizes: new Map<string, number>(),
      lastArrivalNs: 0,
    };
    const size = trace.sizes.get(field) ?? 0;
    insist(size === chunk.chunk * CHUNK_BYTES && bytes.length % 8 === 0, 'a part of a trace is out of place');
    this.traces.set(hash, trace);
    trace.hash.add(chunk);
    trace.sizes.set(field, size + bytes.length);
    for (const value of new Float64Array(Uint8Array.from(bytes).buffer)) {
      insist(
        Number.isFinite(value) && value >= (field === 'arrivalsNs' ? trace.lastArrivalNs : 0),
        'a trace has a bad time',
      );
      if (field === 'arrivalsNs') trace.lastArrivalNs = value;
    }
  }

  facts({ hash, rows }: TraceFacts): void {
    const sizes = this.traces.get(hash)?.sizes;
    insist(sizes?.has('arrivalsNs') && [...sizes.values()].every((size) => size === 8 * rows), 'a trace is missing');
  }

  begin(experiment?: RecordOf<'experiment'>): void {
    insist(
      !this.experiment || (this.points === this.experiment.points && this.runs.size > 0),
      'an experiment is not whole',
    );
    [this.experiment, this.points, this.runs] = [experiment, 0, new Set()];
    if (!experiment) return;
    const { uuid, points, search } = experiment;
    insist(!this.uuids.has(uuid), 'an experiment is there twice');
    insist(
      !search || (points % search.values.length === 0 && search.maxReplications <= FILE_LIMITS.runs),
      'a search does not fit its points',
    );
    const swept = experiment.precision?.axes.reduce((product, { size }) => product * size, 1);
    insist((swept ?? points) === points, 'a precision does not fit its points');
    this.uuids.add(uuid);
  }

  point({ settings }: RecordOf<'point'>): void {
    insist(this.experiment && this.runs.size === 0, 'a point is out of place');
    this.points++;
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
      experiment && point < this.points && !runs.has(key) && runs.size < FILE_LIMITS.runs,
      'a run is out of place',
    );
    insist(
      replication < ((experiment.search ?? experiment.precision)?.maxReplications ?? experiment.replications),
      'a run is out of place',
    );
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
