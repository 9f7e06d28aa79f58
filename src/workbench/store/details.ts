// A run's nodes, histogram and series as one blob: a format version, then deflated CBOR.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Encoder } from 'cbor-x';
import type { RunDetails } from '../../analysis/groups';
import { WorkbenchError } from '../errors';
import type { Database } from './database';

const FORMAT = 1;
const cbor = new Encoder({ useRecords: false });

export function encodeDetails(details: RunDetails): Uint8Array {
  return Buffer.concat([Uint8Array.of(FORMAT), deflateRawSync(cbor.encode(details), { level: 3 })]);
}

export function loadDetails(database: Database, result: number): RunDetails {
  const bytes = database.get<{ bytes: Buffer }>('SELECT bytes FROM details WHERE result = ?', result)?.bytes;
  if (!bytes) throw new WorkbenchError('input', 'A chosen run has been deleted.');
  if (bytes[0] !== FORMAT) throw new WorkbenchError('input', 'A chosen run was saved by a newer Rackbench.');
  return cbor.decode(inflateRawSync(bytes.subarray(1))) as RunDetails;
}
