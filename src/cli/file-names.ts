import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder } from '../workbench/traces/folders';

/** The files of a folder that fit a name with `*` in it, with shard 2 before shard 10. Hidden ones are left out. */
function filesLike(folder: string, name: string): string[] {
  const parts = name
    .split('*')
    .map((part) => part.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`));
  const pattern = new RegExp(`^(?!\\.)${parts.join('.*')}$`, 'iu');
  return readdirSync(folder)
    .filter((each) => pattern.test(each))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((each) => join(folder, each));
}

/** Expands an argument to files, since on Windows the shell does not expand `*`. A folder means its files with `ending`. */
export function filesNamed(word: string, ending: string): string[] {
  if (isFolder(word)) return filesLike(word, `*${ending}`);
  const isPattern = basename(word).includes('*') && !existsSync(word) && isFolder(dirname(word));
  return isPattern ? filesLike(dirname(word), basename(word)) : [word];
}
