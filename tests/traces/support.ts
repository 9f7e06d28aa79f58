import { traceKeys } from '../../src/engine/traces';
import { fitRecording } from '../../src/analysis/fitting/fit';
import { readCpuFile } from '../../src/traces/cpu/series';
import { readTrace } from '../../src/traces/read';
import { readRecording } from '../../src/traces/recording';
import { readingOf } from '../../src/workbench/traces/recordings';

/** In small pieces, so that lines and values are cut in two. */
export function fileOf(text, name = 'file') {
  const bytes = Buffer.from(text);
  return {
    name,
    size: async () => bytes.length,
    bytes: async (start, end) => Uint8Array.from(bytes.subarray(start, end)),
    async *text() {
      const whole = bytes.toString();
      const step = Math.max(97, Math.ceil(whole.length / 20));
      for (let at = 0; at < whole.length; at += step) {
        yield { text: whole.slice(at, at + step), share: Math.min(1, (at + step) / whole.length) };
      }
    },
  };
}

const filesOf = (texts) => [texts].flat().map((text, index) => fileOf(text, `file ${index + 1}`));
const inMs = (values) => values && [...values].map((ns) => ns / 1e6);

export async function read(texts, section = {}) {
  const { file, speedup, ...reading } = traceKeys.parse({ file: 'file', ...section });
  const { trace, warnings, ...rest } = await readTrace(filesOf(texts), reading);
  const notes = warnings.map(({ message }) => message).join('\n');
  return { arrivals: inMs(trace.arrivalsNs), cpu: inMs(trace.cpuNs), trace, notes, file, speedup, ...rest };
}

export function recorded(texts, keys = {}) {
  return readRecording(filesOf(texts), readingOf(keys));
}

export async function fit(texts, cores = {}, keys = {}, known = {}) {
  return fitRecording(await recorded(texts, keys), {
    name: 'fitted',
    known: { cores, ...known },
    source: { file: 'file', sha256: '0'.repeat(12), ...keys },
  });
}

/** `cpu` is the text of a CPU file. */
export async function calibrated(texts, { match, ...known }, cpu) {
  return fitRecording(await recorded(texts), {
    name: 'fitted',
    known: { ...known, ...(cpu !== undefined && { cpuFile: { file: 'cpu', sha256: '0', match } }) },
    cpuFile: cpu === undefined ? undefined : await readCpuFile(fileOf(cpu, 'cpu')),
    source: { file: 'file', sha256: '0'.repeat(12) },
  });
}
