import type { Random } from '../../../kernel/random';
import { Sampler } from '../../../quantities/sampler';
import { DRAWS_AHEAD, type ExecutorsContext } from '../context';
import type { Alarm } from '../network/alarms';
import { type FromClientOrPeer, type FromStorage, taskOf } from '../network/messages';
import type { ExecutorOptions } from '../scenario/options';
import type { Machine } from './machine';
import { Memory } from './memory';
import { NormalMode } from './normal-mode';
import { RebootMode } from './reboot-mode';

/** Takes one executor through its modes: normal, failure, reboot and normal again. Failure mode has no mode object. */
export class Executor {
  private readonly machine: Machine;
  private readonly messageFaults: Random;
  private readonly downtimes: Sampler;
  private readonly downtimeOver: Alarm;
  private normal: NormalMode | undefined;
  private reboot: RebootMode | undefined = undefined;
  private episode = -1;

  constructor(context: ExecutorsContext, index: number, options: ExecutorOptions) {
    const { streams, alarms, channels } = context;
    const name = context.names.executor[index];
    this.machine = {
      context,
      index,
      name,
      options,
      jobEnd: alarms.create(() => this.normal?.onJobEnd()),
      jobCrash: alarms.create(() => this.crash()),
      roundTimeout: alarms.create(() => this.normal?.balancing.onTimeout()),
      reminder: alarms.create(() => this.normal?.status.onReminder()),
      jobFaults: streams(`job faults of ${name}`),
      ties: streams(`ties of ${name}`),
    };
    this.messageFaults = streams(`message faults of ${name}`);
    this.downtimes = new Sampler(options.crash.downtime, streams(`downtimes of ${name}`), DRAWS_AHEAD);
    this.downtimeOver = alarms.create(() => this.startReboot());
    this.normal = new NormalMode(this.machine, new Memory(channels, index), undefined);
  }

  receive(message: FromClientOrPeer): void {
    const { context, name } = this.machine;
    if (this.normal && this.crashesOnMessage()) this.crash();
    if (this.normal) this.normal.receive(message);
    else context.tracer?.instant(taskOf(message), name, 'ignored');
  }

  receiveFromStorage(message: FromStorage): void {
    const normal = this.reboot?.receive(message);
    if (!normal) return;
    this.reboot = undefined;
    this.normal = normal;
    this.recordMode('normal');
    normal.resume();
  }

  private crashesOnMessage(): boolean {
    const { context, options } = this.machine;
    const { onMessage } = options.crash;
    return onMessage > 0 && context.events.nowNs < context.options.duration && this.messageFaults.chance(onMessage);
  }

  private crash(): void {
    const { context, jobEnd, jobCrash, roundTimeout, reminder } = this.machine;
    this.normal?.processor.abort();
    this.normal = undefined;
    for (const alarm of [jobEnd, jobCrash, roundTimeout, reminder]) alarm.cancel();
    context.meters.crashes++;
    this.recordMode('failure');
    // Time must pass, or executors could crash each other with their reports for ever within one instant.
    this.downtimeOver.setIn(Math.max(1, Math.round(this.downtimes.next())));
  }

  private startReboot(): void {
    this.recordMode('reboot');
    this.reboot = new RebootMode(this.machine);
  }

  private recordMode(mode: 'normal' | 'failure' | 'reboot'): void {
    const { context, index, name } = this.machine;
    const { episodes } = context.recorder;
    episodes.end(this.episode);
    this.episode = mode === 'normal' ? -1 : episodes.begin(index, mode);
    context.meters.down.set(index, mode === 'normal' ? 0 : 1);
    context.tracer?.mode(name, mode);
    if (mode === 'failure') context.slices?.crash(index);
  }
}
