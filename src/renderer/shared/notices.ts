import { shallowRef } from 'vue';

export interface Notice {
  kind: 'info' | 'warning' | 'error';
  text: string;
  action?: { label: string; run(): void };
}

const SHOWN_MS = { info: 4000, warning: 12_000, error: 20_000 };

export const notices = shallowRef<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function notify(notice: Notice): void {
  notices.value = [...notices.value.filter(({ text }) => text !== notice.text).slice(-2), notice];
  setTimeout(() => dismiss(notice), SHOWN_MS[notice.action ? 'warning' : notice.kind]);
}

/** Whatever an action throws ends here, so no failure is silent. */
export function reportError(error: unknown): void {
  console.error(error);
  notify({ kind: 'error', text: error instanceof Error ? error.message : String(error) });
}
