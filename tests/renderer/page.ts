// The page's stores without a window: the few browser objects that they touch, and a host in this process.
import { createPinia, disposePinia, setActivePinia } from 'pinia';
import { onTestFinished, vi } from 'vitest';
import { openWorkbench } from '../support/workbench';

let workbench;
const listeners = {};
const jobs = new Map();

const rackbench = {
  async call(method, input, job) {
    const controller = new AbortController();
    jobs.set(job, controller);
    const onProgress = (share) => listeners.progress(job, share);
    return structuredClone(await workbench.reply(method, input, { signal: controller.signal, onProgress }));
  },
  cancel: (job) => jobs.get(job).abort(),
  onProgress: (listener) => (listeners.progress = listener),
  onChange: (listener) => (listeners.change = listener),
};
const ignore = () => undefined;
vi.stubGlobal('window', { rackbench, setTimeout, addEventListener: ignore });
vi.stubGlobal('document', { documentElement: { style: { setProperty: ignore } }, querySelector: () => null });
vi.stubGlobal('matchMedia', () => ({ matches: false, addEventListener: ignore }));
vi.stubGlobal('localStorage', { setItem: ignore, removeItem: ignore });
vi.stubGlobal('location', { hash: '' });

// These read the globals as they load.
const { useShell } = await import('../../src/renderer/shell/store');
const { notices, slowJobs } = await import('../../src/renderer/shared/notices');
export { notices, slowJobs };

export const patiently = { timeout: 60_000, interval: 10 };

/** A workspace with its queue running, and a page on it. Stores that are used afterwards are that page's. */
export async function openPage() {
  const opened = await openWorkbench();
  workbench = opened.workbench;
  workbench.onChange((topics) => listeners.change(topics));
  workbench.queue.start();
  notices.value = [];
  const pinia = createPinia();
  setActivePinia(pinia);
  onTestFinished(() => disposePinia(pinia));
  const shell = useShell();
  shell.restore(await workbench.call('workspace.info', {}));
  return { ...opened, shell };
}
