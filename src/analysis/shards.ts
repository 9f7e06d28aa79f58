/** `Shards 2 and 5–9 of 12 are missing.`, or nothing where none is. */
export function missingShardsNote({
  missingShards,
  shards,
}: {
  missingShards: number[];
  shards: number | null;
}): string {
  const ranges: [first: number, last: number][] = [];
  for (const shard of missingShards) {
    const latest = ranges.at(-1);
    if (latest?.[1] === shard - 1) latest[1] = shard;
    else ranges.push([shard, shard]);
  }
  const names = ranges.map(([first, last]) => (first === last ? String(first) : `${first}–${last}`));
  const listed = new Intl.ListFormat('en').format(names);
  if (missingShards.length === 0) return '';
  return missingShards.length === 1
    ? `Shard ${listed} of ${shards} is missing.`
    : `Shards ${listed} of ${shards} are missing.`;
}
