// What a scenario's outline says of its loads, without a run.
import type { Outline } from '../engine/model';

/** The share of each part's CPU, or of its batches, that the traffic asks for. */
export function loadsOn({ graph, offeredLoad }: Outline): number[] {
  return graph
    ? [
        ...graph.services.map(({ load, serving }) => Math.max(load, serving?.load ?? 0)),
        ...(graph.hosts ?? []).map(({ load }) => load),
      ]
    : [offeredLoad];
}

/** The load on the fullest part, of the traffic that does not back off. */
export function openLoadOn({ openLoads, offeredLoad }: Pick<Outline, 'openLoads' | 'offeredLoad'>): number {
  return openLoads?.whole ?? offeredLoad;
}
