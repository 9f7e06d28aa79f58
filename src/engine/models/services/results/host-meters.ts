import type { Ledger } from '../../../recording/ledger';
import type { Level } from '../../../recording/level';
import { CPU, type ResourceLevels } from '../../../resources';

/** What is measured of one machine. The tasks of its ledger are the visits to the replicas on it. */
export class HostMeters implements ResourceLevels {
  readonly running: Level;
  readonly waiting: Level;

  constructor(
    readonly ledger: Ledger,
    readonly cores: number,
    readonly price: number,
  ) {
    this.running = ledger.level(CPU.utilization, [cores]);
    this.waiting = ledger.level(CPU.queue);
  }
}
