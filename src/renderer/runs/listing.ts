// What the table of runs is set to show, and how that is written in the page's address.
import { z } from 'zod';
import { pick } from '../../analysis/comparison';

const picks = z
  .string()
  .transform((list) => list.split(','))
  .pipe(z.array(pick))
  .catch(() => []);

/** An address may have been edited or cut short, so whatever is missing or wrong takes its default. */
const listing = z.object({
  search: z.string().catch(''),
  tag: z.string().nullable().catch(null),
  state: z.enum(['any', 'finished', 'active', 'stopped', 'deleted']).catch('any'),
  sort: z.enum(['number', 'name', 'runs', 'mean', 'p99', 'lost', 'utilization']).catch('number'),
  isDescending: z.stringbool().catch(true),
  page: z.coerce.number().int().min(1).max(1e6).catch(1),
  selected: picks,
  expanded: picks,
});

export type Listing = z.output<typeof listing>;

export function listingOf(query: Record<string, unknown>): Listing {
  return listing.parse(query);
}

/** Only what differs from the defaults. */
export function queryOf(shown: Listing): Record<string, string> {
  const usual = listingOf({});
  const keys = (Object.keys(usual) as (keyof Listing)[]).filter(
    (key) => JSON.stringify(shown[key]) !== JSON.stringify(usual[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, String(shown[key])]));
}

/**
 * Ticked runs stay ticked during a search, so that they can be gathered for Compare. Only those in view may be deleted.
 */
export function splitTicks(
  selected: readonly string[],
  listed: readonly string[],
): { experiments: number[]; hidden: string[] } {
  return {
    experiments: selected.filter((each) => listed.includes(each)).map(Number),
    hidden: selected.filter((each) => !listed.includes(each.split('.')[0])),
  };
}
