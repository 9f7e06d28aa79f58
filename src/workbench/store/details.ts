// A run's nodes, histogram and series as one blob: a format version, then deflated CBOR.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Encoder } from 'cbor-x';
import type { RunDetails } from '../../analysis/groups';
import { WorkbenchError } from '../errors';
import { withMembersFolded, withWiderBuckets } from './budget';
import type { Database } from './database';

const FORMAT = 1;
const cbor = new Encoder({ useRecords: false });

/** Leaves room for the summary within 2 MB. */
const BUDGET_BYTES = 1_950_000;
/** Up to about here, every member's figures fit beside the series. */
const MAX_MEMBERS = 12_000;

function encoded(details: RunDetails): Uint8Array {
  return Buffer.concat([Uint8Array.of(FORMAT), deflateRawSync(cbor.encode(details), { level: 1 })]);
}

export function encodeDetails(whole: RunDetails): Uint8Array {
  const { nodes, clients = [] } = whole.members;
  let details = nodes.length + clients.length > MAX_MEMBERS ? withMembersFolded(whole) : whole;
  let bytes = encoded(details);
  while (bytes.length > BUDGET_BYTES && details.series.buckets > 1) {
    details =
      details.series.buckets > 16 || details.areMembersFolded ? withWiderBuckets(details) : withMembersFolded(details);
    bytes = encoded(details);
  }
  return bytes;
}

export function loadDetails(database: Database, result: number): RunDetails {
  const bytes = database.get<{ bytes: Buffer }>('SELECT bytes FROM details WHERE result = ?', result)?.bytes;
  if (!bytes) throw new WorkbenchError('input', 'A chosen run has been deleted.');
  if (bytes[0] !== FORMAT) throw new WorkbenchError('input', 'A chosen run was saved by a newer Rackbench.');
  return cbor.decode(inflateRawSync(bytes.subarray(1))) as RunDetails;
}
