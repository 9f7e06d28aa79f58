// Reads where a row's request went, and how it ended.
import type { TraceReading } from '../../engine/trace-options';
import { type Aside, type KnownFormat, type SampledTable, type RowVerdict } from '../table';
import { valuesIn } from '../values/cells';
import type { Notation } from '../values/notation';
import { MappedColumn } from './column';
import { lastServerIn } from './servers';

/** A server's error, no answer at all, a client that gave up (nginx's 499, AWS's 460), or a load tool's verdict. */
const FAILURE = /^(?:5\d\d|499|460|0+|-1|false|ko|error|fail(?:ed|ure)?|time(?:d )?out)$/i;
const GRPC_FAILURE =
  /^(?:cancell?ed|unknown|deadline.?exceeded|resource.?exhausted|aborted|internal|unavailable|data.?loss)$/i;
const UPGRADE: Aside = { reason: 'a WebSocket or another lasting connection, by its status 101' };
const LONGEST_HANDSHAKE_NS = 1e9;
const BY_PROXY: Aside = { reason: 'answered by the proxy, as it names no server' };

/** The word that stands in a mapping for no column. */
export const NO_COLUMN = 'none';

/** What an earlier pass over the files found out, which changes how they are read. */
export interface Learnt {
  /** The column of servers is empty throughout, so it is the program itself that serves. */
  namesNoServer?: boolean;
  /** The log has only outbound calls, so the proxy is a gateway and not a sidecar. */
  isGateway?: boolean;
}

export class RowStatus {
  readonly columns: MappedColumn[];
  /** These describe the row that was read last. A request that reached no server has failed. */
  server = '';
  hasFailed = false;
  isUnserved = false;
  /** Whether it was sent to another server first. */
  isRetried = false;
  private isUpgrade = false;
  /** The statuses are small numbers, as gRPC's and a program's exit codes are. */
  private readonly isZeroFine: boolean;
  private readonly logsConnections: boolean;

  readonly servers?: MappedColumn;
  readonly service?: MappedColumn;
  readonly path?: MappedColumn;
  readonly user?: MappedColumn;
  private readonly status?: MappedColumn;
  private readonly judged: (MappedColumn | undefined)[];
  private readonly judge?: (texts: string[]) => RowVerdict;

  constructor(
    table: SampledTable,
    notation: Notation,
    reading: TraceReading,
    private readonly learnt: Learnt,
  ) {
    const known: Partial<KnownFormat> = table.known ?? {};
    const columnOf = (name: string | undefined, key = ['file']): MappedColumn | undefined =>
      name === undefined || (name === NO_COLUMN && !table.columns.includes(name))
        ? undefined
        : new MappedColumn(table, notation, name, key);
    const mapped = (role: 'server' | 'service' | 'status'): MappedColumn | undefined =>
      columnOf(reading[role]?.column ?? known[role], [role, 'column']);
    this.servers = learnt.namesNoServer ? undefined : mapped('server');
    this.service = mapped('service');
    this.status = mapped('status');
    const statuses = valuesIn(
      table.sample,
      known.name === undefined || reading.status ? (this.status?.index ?? -1) : -1,
    );
    this.isZeroFine = statuses.length > 0 && statuses.every((text) => /^\d\d?$/.test(text)) && statuses.includes('0');
    this.path = reading.service?.column === undefined ? columnOf(known.path) : undefined;
    this.user = columnOf(known.user);
    this.judged = known.judge?.columns.map((name) => columnOf(name)) ?? [];
    this.logsConnections = known.name !== undefined && !(known.isUnitASetting && known.total?.unit === 'us');
    this.judge = known.judge?.start();
    const all = [this.servers, this.service, this.status, this.path, this.user, ...this.judged];
    this.columns = all.filter((column) => column !== undefined);
  }

  /** Reads a row. If it is not a request to these servers, returns the reason. */
  read(cells: string[]): Aside | undefined {
    const verdict = this.judge?.(this.judged.map((column) => column?.text(cells) ?? ''));
    if (typeof verdict === 'object' && !(verdict.isOutbound && this.learnt.isGateway)) return verdict;
    const written = this.status?.text(cells) ?? '';
    // A spreadsheet may give it decimals.
    const status = written.length > 3 ? written.replace(/[.,]0+$/, '') : written;
    this.isUpgrade = status === '101';
    const tried = this.servers?.text(cells) ?? '';
    this.server = lastServerIn(tried);
    this.isRetried = this.server !== '' && this.server !== tried;
    this.isUnserved = this.servers !== undefined && (this.server === '' || verdict === 'unserved');
    const isFailure = this.isZeroFine
      ? Number(status) > 0
      : FAILURE.test(status) || (status.length > 6 && GRPC_FAILURE.test(status));
    this.hasFailed = verdict === 'failed' || isFailure || (this.isUnserved && status === '429');
    return undefined;
  }

  /** Proxies log a WebSocket's whole life. Other programs may log only its handshake, which is a request like any other. */
  connectionOf(takenNs: number): Aside | undefined {
    return this.isUpgrade && (this.logsConnections || !(takenNs < LONGEST_HANDSHAKE_NS)) ? UPGRADE : undefined;
  }

  /** Set if the proxy itself answered the row that was read last. Ask only after the row has passed the filter. */
  get answeredByProxy(): Aside | undefined {
    return this.isUnserved && !this.hasFailed ? BY_PROXY : undefined;
  }
}
