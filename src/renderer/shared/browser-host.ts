import { ENDINGS, type FileKind, kindOf, kindWith, pickedKindOf, TELLING_BYTES } from '../../scenario/file-kinds';
import { FILE_LIMITS, NOT_UTF8, TOO_LARGE } from '../../scenario/limits';
import type { Opened, Topic } from '../../workbench/api';
import type { Host } from '../../workbench/host-api';
import type { Reply } from '../../workbench/errors';
import { isAnswering } from './connection';

/** The server says something every three seconds. */
const SILENCE_MS = 10_000;
const RECONNECT_MS = 2000;
/** What a restarted server says to the token of the one before. */
const UNAUTHORIZED = 401;
const STILL_WORKING = 202;

function refusal(message: string): Reply<never> {
  return { ok: false, error: { code: 'failed', message } };
}

/** The requests that have not been answered, by their job's id. */
const jobs = new Map<string, AbortController>();
let reportProgress: Parameters<Host['onProgress']>[0] | undefined;

/**
 * Addresses are relative, so that they start with the token as the page's own does. The server answers a long request
 * with its progress, and is then polled, so that no request keeps one of the browser's six connections for long.
 */
async function post<Value>(path: string, body: unknown, job: string = crypto.randomUUID()): Promise<Reply<Value>> {
  const controller = new AbortController();
  const isUpload = body instanceof File;
  jobs.set(job, controller);
  try {
    reportProgress?.(job, 0);
    let response = await fetch(path, {
      method: 'POST',
      headers: { 'Rackbench-Job': job },
      ...(isUpload ? { body, signal: controller.signal } : { body: JSON.stringify(body) }),
    });
    while (response.status === STILL_WORKING) {
      reportProgress?.(job, (await response.json()) as number);
      response = await fetch(`jobs/${job}`, { method: controller.signal.aborted ? 'DELETE' : 'POST' });
    }
    if (response.ok) return (await response.json()) as Reply<Value>;
    if (response.status !== UNAUTHORIZED) return refusal(await response.text());
  } catch {
    if (controller.signal.aborted) return { ok: false, error: { code: 'cancelled', message: 'Stopped.' } };
    // A file that cannot be read fails in the same way, so whether the server is there is for the stream to say.
    if (isUpload && isAnswering.value) return refusal(`${body.name} could not be read and sent.`);
  } finally {
    jobs.delete(job);
  }
  isAnswering.value = false;
  return refusal('Rackbench is not answering. Is `rackbench serve` still running?');
}

/** A browser opens only six connections to a server, so a hidden tab gives up its stream and catches up later. */
function followChanges(listener: (topics: Topic[]) => void): void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  const after = (ms: number, action: () => void): void => {
    clearTimeout(timer);
    timer = window.setTimeout(action, ms);
  };
  const lose = (): void => {
    stream?.close();
    isAnswering.value = false;
    after(RECONNECT_MS, connect);
  };
  const connect = (): void => {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    after(SILENCE_MS, lose);
    stream = new EventSource('changes');
    stream.onerror = lose;
    stream.onmessage = ({ data }: MessageEvent<string>) => {
      after(SILENCE_MS, lose);
      isAnswering.value = true;
      listener(JSON.parse(data) as Topic[]);
    };
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}

function download(href: string, fileName: string): void {
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
}

function pickFiles(kind: FileKind): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), {
      type: 'file',
      multiple: true,
      accept: ENDINGS[kind].map((ending) => `.${ending}`).join(),
    });
    input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? []));
    input.click();
  });
}

async function open(file: File, named: FileKind, job?: string): Promise<Reply<Opened>> {
  const { name } = file;
  const kind = kindWith(
    named,
    await file
      .slice(0, TELLING_BYTES)
      .text()
      .catch(() => ''),
  );
  if (kind === 'workspace') return refusal(`To open ${name}, start \`rackbench serve --workspace FILE\`.`);
  if (kind !== 'scenario') return post(`upload?${new URLSearchParams({ kind, name })}`, file, job);
  if (file.size > FILE_LIMITS.bytes) return refusal(`${name}: ${TOO_LARGE}`);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
    return { ok: true, value: { kind, file: { handle: null, name, text } } };
  } catch {
    return refusal(`${name}: ${NOT_UTF8}`);
  }
}

/** In a browser, files are opened by upload and saved by download. */
export function browserHost(): Host {
  const picked: { file: File; kind: FileKind }[] = [];
  // A browser need not close the connections of a tab that is closed, so the server is told.
  window.addEventListener('pagehide', ({ persisted }) => {
    for (const job of persisted ? [] : jobs.keys()) void fetch(`jobs/${job}`, { method: 'DELETE', keepalive: true });
  });
  return {
    call: (method, params, job) => post(`call/${method}`, params, job),
    cancel: (job) => jobs.get(job)?.abort(),
    onProgress: (listener) => (reportProgress = listener),
    onChange: followChanges,

    async pickFiles(kind) {
      for (const file of await pickFiles(kind)) picked.push({ file, kind: pickedKindOf(file.name, kind) });
    },

    async takeOpened(job) {
      const replies: Reply<Opened>[] = [];
      for (const { file, kind } of picked.splice(0)) {
        const reply = await open(file, kind, job);
        replies.push(reply);
        if (!reply.ok && reply.error.code === 'cancelled') break;
      }
      return replies;
    },

    openDropped: (file, job) => open(file, kindOf(file.name) ?? 'trace', job),

    async saveScenario(file) {
      const url = URL.createObjectURL(new Blob([file.text]));
      download(url, file.name);
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
      return { ok: true, value: file };
    },

    async exportFile(request, fileName, job) {
      const reply = await post<{ download: string; warnings: string[] }>('export', request, job);
      if (!reply.ok) return reply;
      download(`download/${reply.value.download}`, fileName);
      return { ok: true, value: { fileName, warnings: reply.value.warnings } };
    },
  };
}
