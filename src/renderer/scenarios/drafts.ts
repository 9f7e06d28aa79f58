// Edits that the workspace has not taken wait in the browser's storage, for this page or the next to save.
import { z } from 'zod';
import type { Draft } from './sync';

const fields = z.object({
  name: z.string(),
  text: z.string(),
  file: z.object({ handle: z.string().nullable(), name: z.string(), text: z.string() }).nullable(),
});
const draftList = z.array(z.object({ id: z.number(), was: fields, now: fields, sent: fields.optional() }));

/** Storage is kept for each port, so drafts reach another port after the `#` of its address, which is never sent. */
const CARRIED = '#/?unsaved=';
const MAX_ADDRESS_LETTERS = 2e6;
const SERVER_ADDRESS = /http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?\/[0-9a-f]{48}/;

/** Invalid JSON counts as no drafts. */
function parsed(json: string | null, decode = (text: string): string => text): Draft[] {
  try {
    return draftList.parse(JSON.parse(decode(json ?? '[]')));
  } catch {
    return [];
  }
}

export class DraftShelf {
  private readonly prefix: string;
  private readonly key: string;

  /** `onTaken` is told when another page has taken this one's drafts. */
  constructor(workspace: string, onTaken: (drafts: Draft[]) => void) {
    this.prefix = `unsaved\n${workspace}\n`;
    this.key = this.prefix + crypto.randomUUID();
    window.addEventListener('storage', ({ key, oldValue, newValue }) => {
      if (key === this.key && newValue === null) onTaken(parsed(oldValue));
    });
  }

  /** False where the browser has no room for them. */
  keep(drafts: readonly Draft[]): boolean {
    try {
      if (drafts.length > 0) localStorage.setItem(this.key, JSON.stringify(drafts));
      else localStorage.removeItem(this.key);
      return true;
    } catch {
      return false;
    }
  }

  /** Takes over the drafts that other pages of this workspace left in storage, and any that came in the address. */
  takeAll(): Draft[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const carried = location.hash.startsWith(CARRIED) ? location.hash.slice(CARRIED.length) : null;
    const drafts = [
      ...keys.flatMap((key) => parsed(localStorage.getItem(key))),
      ...parsed(carried, decodeURIComponent),
    ];
    for (const key of keys) localStorage.removeItem(key);
    this.keep(drafts);
    return drafts;
  }
}

/** Where a restarted server's page opens with these drafts, given what `rackbench serve` printed. */
export function addressWith(printed: string, drafts: readonly Draft[]): string {
  const [server] = SERVER_ADDRESS.exec(printed) ?? [];
  if (!server) throw new Error('Paste the whole address that `rackbench serve` printed.');
  if (drafts.length === 0 || server.startsWith(`${location.origin}/`)) return `${server}/${location.hash}`;
  const address = `${server}/${CARRIED}${encodeURIComponent(JSON.stringify(drafts))}`;
  if (address.length > MAX_ADDRESS_LETTERS)
    throw new Error('The unsaved text is too long to take along. Save it to a file, and open that in the new page.');
  return address;
}
