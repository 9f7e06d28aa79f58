import { app, protocol, session } from 'electron';
import { pageFile } from '../workbench/page-files';

export const PAGE_URL = 'rackbench://app/';

/** Call before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'rackbench', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** The page is served from its own folder, may write to the clipboard, and may do nothing else. */
export function hardenSession(): void {
  const { defaultSession } = session;
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  protocol.handle('rackbench', ({ url }) => pageFile(new URL(url).pathname));
  defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
  defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(PAGE_URL) && !/^(data|devtools):/.test(url) }),
  );
  // The spell checker would download dictionaries.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}
