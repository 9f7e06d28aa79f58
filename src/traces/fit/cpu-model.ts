// What a fit concludes about one service's CPU time.
import type { Contradiction } from './waiting';

/** Whether a stretch of the recording may be used. */
export type IsKept = (fromNs: number, toNs: number) => boolean;

/**
 * What a service's CPU time rests on. `order`: the recording agrees with as many workers as cores, so all its own time
 * is work. `use` and `mean`: its CPU use, over a changing load or not. `slope`: how requests slow each other down.
 */
export type Basis = 'order' | 'use' | 'mean' | 'slope' | 'nothing';

/** The CPU of a visit, as a multiple of the estimate, and the idle use of a replica that goes with it. */
export interface Bound {
  factor: number;
  idle: number;
}

export interface CpuModel {
  basis: Basis;
  cores: number;
  /** Only its threads were given, and each is taken to have a core. */
  areCoresGuessed?: boolean;
  threads?: number;
  limit?: number;
  host?: string;
  /** Of one replica. */
  idle: number;
  /** Of the time that a visit takes alone. Over 1 where CPU is also used outside the recorded times. */
  share: number;
  least: Bound;
  most: Bound;
  /** How long each of its periods would have taken alone. */
  aloneNs: Float64Array;
  /** Why what was given looks wrong. */
  doubt?: string;
  /** How the recording shows that its cores are shared. */
  overtaking?: Contradiction;
}

/**
 * What the method itself may miss, as factors on the least and the most CPU. Real visits get cheaper as the load rises,
 * so the first is further from 1.
 */
export const ALLOWANCES: Record<Basis, [least: number, most: number]> = {
  order: [0.95, 1.05],
  use: [0.87, 1.05],
  mean: [0.87, 1.05],
  slope: [0.85, 1.12],
  nothing: [0, 1],
};
