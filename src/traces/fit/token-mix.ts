// Describes the tokens of recorded requests as a client's `tokens`, and keeps how the output depends on the prompt.
import { greatest, mean, pairs, quantileSorted, range, sum } from 'd3-array';
import type { ServedRows } from './batches';
import type { Written } from './distribution';

type Counts = Pick<ServedRows, 'promptTokens' | 'outputTokens'>;
export type WrittenKind = Record<'prompt' | 'output', Written>;

const PERCENTS = [...range(100), 99.5, 99.8, 99.9, 99.95, 99.98, 99.99, 99.999, 100];
const MOST_PERCENTILES = 16;
/** How far a distribution may be from its samples, as shares of their mean: on average, and in the mean itself. */
const ALLOWED = { shape: 0.03, mean: 0.005 };
const MOST_KINDS = 6;
const FEWEST_OF_A_KIND = 5;
/** A chi-squared that the best of all cuts rarely reaches by chance. */
const SIGNIFICANT = 16;
/** A cut is made if it moves the sum of prompt × output, which memory and `perContext` follow, by this share. */
const MATTERS = 0.02;

/** Percentiles of the counts themselves, added where the line between the others is furthest from them. */
function percentilesOf(counts: number[]): Written {
  const sorted = counts.toSorted((a, b) => a - b);
  if (sorted[0] === sorted.at(-1)) return sorted[0];
  const percents = PERCENTS.filter((each) => Number.isInteger(each) || (100 - each) * sorted.length >= 100);
  const values = percents.map((percent) => Math.round(quantileSorted(sorted, percent / 100) ?? 1));
  const usual = mean(sorted) ?? 1;
  let kept = [0, percents.length - 1];
  while (kept.length < MOST_PERCENTILES) {
    const spans = pairs(kept, (from, to) =>
      range(from + 1, to).map((at) => {
        const slope = (values[to] - values[from]) / (percents[to] - percents[from]);
        const miss = values[from] + slope * (percents[at] - percents[from]) - values[at];
        return { at, miss, share: (miss * (percents[at + 1] - percents[at - 1])) / 200 / usual };
      }),
    );
    const distance = (span: (typeof spans)[0]): number => sum(span, ({ share }) => Math.abs(share));
    const bias = sum(spans.flat(), ({ share }) => share);
    const worst = greatest(greatest(spans, distance) ?? [], ({ miss }) => Math.abs(miss));
    if (!worst || (sum(spans, distance) <= ALLOWED.shape && Math.abs(bias) <= ALLOWED.mean)) break;
    kept = [...kept, worst.at].sort((a, b) => a - b);
  }
  return { type: 'empirical', percentiles: new Map(kept.map((at) => [percents[at], values[at]])) };
}

/** Where to cut rows, which are in order of their prompts, so that the outputs of the two parts differ most. */
function cutIn(rows: number[], { promptTokens, outputTokens }: Counts): number | undefined {
  const logs = rows.map((row) => Math.log(outputTokens[row]));
  const usual = mean(logs) ?? 0;
  const variance = mean(logs, (log) => (log - usual) ** 2) ?? 0;
  let [best, most, before] = [0, SIGNIFICANT * (variance + 1e-9), 0];
  for (let at = 1; at <= rows.length - FEWEST_OF_A_KIND; at++) {
    before += logs[at - 1] - usual;
    const explained = (before ** 2 * rows.length) / (at * (rows.length - at));
    if (at >= FEWEST_OF_A_KIND && explained > most && promptTokens[rows[at]] > promptTokens[rows[at - 1]])
      [best, most] = [at, explained];
  }
  return best || undefined;
}

export function tokenMixOf(counts: Counts): WrittenKind | { oneOf: (WrittenKind & { weight: number })[] } {
  const { promptTokens, outputTokens } = counts;
  const promptsOf = (rows: number[]): number[] => rows.map((row) => promptTokens[row]);
  const outputsOf = (rows: number[]): number[] => rows.map((row) => outputTokens[row]);
  const ifIndependent = (rows: number[]): number => (sum(promptsOf(rows)) * sum(outputsOf(rows))) / rows.length;
  const least = MATTERS * sum(promptTokens, (prompt, row) => prompt * outputTokens[row]);
  const kinds = [range(promptTokens.length).sort((a, b) => promptTokens[a] - promptTokens[b])];
  while (kinds.length < MOST_KINDS) {
    const cuts = kinds.flatMap((rows, place) => {
      const at = cutIn(rows, counts);
      const parts = [rows.slice(0, at), rows.slice(at)];
      return at ? { place, parts, moved: Math.abs(sum(parts, ifIndependent) - ifIndependent(rows)) } : [];
    });
    const cut = greatest(cuts, ({ moved }) => moved);
    if (!cut || cut.moved < least) break;
    kinds.splice(cut.place, 1, ...cut.parts);
  }
  const written = (rows: number[]): WrittenKind => ({
    prompt: percentilesOf(promptsOf(rows)),
    output: percentilesOf(outputsOf(rows)),
  });
  return kinds.length > 1
    ? { oneOf: kinds.map((rows) => ({ weight: rows.length, ...written(rows) })) }
    : written(kinds[0]);
}
