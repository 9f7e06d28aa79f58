import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { PATHS } from './paths';

/** The page may load and reach only what its own host serves. Monaco and naive-ui need inline styles. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Serves a file of the built page. Its names are plain, so any other is refused and no path can leave the folder. */
export async function pageFile(urlPath: string): Promise<Response> {
  const name = urlPath === '/' ? 'index.html' : /^\/(assets\/\w[\w.-]*)$/.exec(urlPath)?.[1];
  const bytes = name && (await readFile(join(PATHS.renderer, name)).catch(() => undefined));
  if (!name || !bytes) return new Response('Not found', { status: 404 });
  return new Response(bytes, {
    headers: {
      'Content-Type': getMimeType(name) ?? 'application/octet-stream',
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
    },
  });
}
