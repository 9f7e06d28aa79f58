// A run's nodes, histogram and series as one blob: a format version, then CBOR under Brotli.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { sum } from 'd3-array';
// The package's main entry loads an addon for long strings, which costs every process more than it saves here.
import { Encoder } from 'cbor-x/encode';
import type { RunDetails } from '../../analysis/runs';
import { RUN_LIMITS } from '../../engine/limits';
import { WorkbenchError } from '../errors';
import { type Declared, listsOf, withMembersFolded, withWiderBuckets } from './budget';
import type { Database } from './database';

const FORMAT = 1;
/** Series are mostly noise, so higher qualities take several times as long to save a few percent. */
const FAST = { chunkSize: 1 << 17, params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
const cbor = new Encoder({ useRecords: false });

/** Leaves room for the summary within 2 MB. */
const BUDGET_BYTES = 1_950_000;
/** Far above any real run. It limits how much a run from a bundle may decompress to. */
const MAX_DECODED_BYTES = 200e6;

function encoded(details: RunDetails): Uint8Array {
  return Buffer.concat([Uint8Array.of(FORMAT), brotliCompressSync(cbor.encode(details), FAST)]);
}

export function encodeDetails(whole: RunDetails, model: Declared): Uint8Array {
  const members = sum(listsOf(whole, model), ([, list]) => list.length);
  let details = members > RUN_LIMITS.membersStored ? withMembersFolded(whole, model) : whole;
  let bytes = encoded(details);
  while (bytes.length > BUDGET_BYTES && details.series.buckets > 1) {
    details =
      details.series.buckets > 16 || details.areMembersFolded
        ? withWiderBuckets(details)
        : withMembersFolded(details, model);
    bytes = encoded(details);
  }
  return bytes;
}

export function loadDetails(database: Database, result: number): RunDetails {
  const bytes = database.get<{ bytes: Buffer }>('SELECT bytes FROM details WHERE result = ?', result)?.bytes;
  if (!bytes) throw new WorkbenchError('input', 'A chosen run has been deleted.');
  return decodeDetails(bytes);
}

export function decodeDetails(bytes: Uint8Array): RunDetails {
  if (bytes[0] !== FORMAT) throw new WorkbenchError('input', 'A chosen run was saved by a newer Rackbench.');
  return cbor.decode(brotliDecompressSync(bytes.subarray(1), { maxOutputLength: MAX_DECODED_BYTES })) as RunDetails;
}
