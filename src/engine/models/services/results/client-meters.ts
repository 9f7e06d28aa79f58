import type { Clock } from '../../../kernel/event-queue';
import type { Ledger } from '../../../recording/ledger';
import type { Level } from '../../../recording/level';
import { Profile } from '../../../workload/profile';
import { Outcome } from '../outcome';
import { plainRateOf } from '../scenario/demand';
import type { ClientOptions, ServicesOptions } from '../scenario/options';
import type { TokenTimes } from '../serving/meters';
import { SERVICES_SIGNALS as SIGNALS } from './declarations';
import { Recovery } from './recovery';
import { recordTallies, type Tally } from './tally';

/** What is measured of the requests of one client, or of all together. */
export class ClientMeters {
  readonly recovery: Recovery | null;
  /** Where its requests can wait for tokens. */
  tokenTimes: TokenTimes | null = null;
  private readonly underWay: Level;

  constructor(
    readonly ledger: Ledger,
    clock: Clock,
    options: ServicesOptions,
    clients: readonly ClientOptions[],
    readonly tallies: readonly Tally[],
  ) {
    const recurs = options.faults?.some(({ every }) => every !== undefined) ?? false;
    this.recovery = options.faults?.length ? new Recovery(clock, options.warmup, options.duration, recurs) : null;
    this.underWay = ledger.totalLevel(SIGNALS.underWay);
    ledger.measureWaiting();
    recordTallies(ledger, tallies);
    if (clients.some(({ profile }) => profile?.length)) this.recordPlannedRate(options, clients);
  }

  /** Returns the request's number in this ledger. */
  begin(): number {
    this.underWay.shift(1);
    return this.ledger.tasks.arrive();
  }

  end({ number, arrivedAtNs, waitedNs }: Record<'number' | 'arrivedAtNs' | 'waitedNs', number>, cause: Outcome): void {
    this.underWay.shift(-1);
    if (cause === Outcome.Success) this.ledger.tasks.complete(number, 0, arrivedAtNs, waitedNs);
    else this.ledger.tasks.fail(arrivedAtNs);
    this.recovery?.addRequest(cause !== Outcome.Success, arrivedAtNs);
  }

  private recordPlannedRate(options: ServicesOptions, clients: readonly ClientOptions[]): void {
    const plans = clients.map((client) => ({
      rate: plainRateOf(client, options),
      profile: new Profile(client.profile ?? []),
    }));
    this.ledger.curve(SIGNALS.arrivalRate, (fromNs, toNs) => {
      const total = { mean: 0, min: 0, max: 0 };
      for (const { rate, profile } of fromNs < options.duration ? plans : []) {
        const [min, max] = profile.rangeOver(fromNs, toNs);
        total.mean += rate * profile.meanOver(fromNs, toNs);
        total.min += rate * min;
        total.max += rate * max;
      }
      return total;
    });
  }
}
