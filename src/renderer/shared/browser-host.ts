import { FILE_LIMITS, NOT_UTF8, TOO_LARGE } from '../../scenario/limits';
import type { Host, Topic } from '../../workbench/api';
import type { Reply } from '../../workbench/errors';

function refusal(message: string): Reply<never> {
  return { ok: false, error: { code: 'failed', message } };
}

/** Addresses are relative, so that they start with the token as the page's own does. */
async function post<Value>(path: string, body: unknown): Promise<Reply<Value>> {
  try {
    const response = await fetch(path, { method: 'POST', body: JSON.stringify(body) });
    return response.ok ? ((await response.json()) as Reply<Value>) : refusal(await response.text());
  } catch {
    return refusal('Rackbench is not answering. Is `rackbench serve` still running?');
  }
}

function download(href: string, fileName: string): void {
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
}

function pickFile(): Promise<File | undefined> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.yaml,.yml,.json,.ini' });
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/** In a browser, files are opened by upload and saved by download. */
export function browserHost(): Host {
  return {
    call: (method, params) => post(`call/${method}`, params),

    onChange(listener) {
      new EventSource('changes').onmessage = ({ data }: MessageEvent<string>) => listener(JSON.parse(data) as Topic[]);
    },

    async openScenario() {
      const file = await pickFile();
      if (!file) return { ok: true, value: null };
      if (file.size > FILE_LIMITS.bytes) return refusal(`${file.name}: ${TOO_LARGE}`);
      try {
        const text = new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
        return { ok: true, value: { handle: null, name: file.name, text } };
      } catch {
        return refusal(`${file.name}: ${NOT_UTF8}`);
      }
    },

    async saveScenario(file) {
      const url = URL.createObjectURL(new Blob([file.text]));
      download(url, file.name);
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
      return { ok: true, value: file };
    },

    async exportFile(request, fileName) {
      const reply = await post<{ download: string; warnings: string[] }>('export', request);
      if (!reply.ok) return reply;
      download(`download/${reply.value.download}`, fileName);
      return { ok: true, value: { fileName, warnings: reply.value.warnings } };
    },
  };
}
