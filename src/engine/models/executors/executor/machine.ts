import type { Random } from '../../../kernel/random';
import type { ExecutorsContext } from '../context';
import type { Alarm } from '../network/alarms';
import type { ExecutorOptions } from '../scenario/options';

/** The parts of an executor that survive a crash: its identity, settings, timers and random streams. */
export interface Machine {
  readonly context: ExecutorsContext;
  readonly index: number;
  readonly name: string;
  readonly options: ExecutorOptions;
  readonly jobEnd: Alarm;
  readonly jobCrash: Alarm;
  readonly roundTimeout: Alarm;
  readonly reminder: Alarm;
  readonly jobFaults: Random;
  readonly ties: Random;
}
