import type { Service } from '../fleet/service';

/** The callers of one client or service, and one service that they call. */
export interface Link {
  readonly callers: { name: string; count: number; isClient: boolean };
  readonly service: Service;
  /** For each pair of a caller and a replica. Kept only where a policy has `view: own`. */
  unanswered: Int32Array | null;
  attempts: number;
}
