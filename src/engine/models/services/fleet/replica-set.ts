import type { Episodes } from '../../../recording/episodes';
import { boundsOf, type DeployOptions } from '../scenario/deploy-options';
import type { Lifecycle } from './lifecycle';
import type { Replica, Service } from './service';

const downLast = (a: Replica, b: Replica): number => Number(b.seemsUp) - Number(a.seemsUp);

/** Keeps one service at a number of replicas and at a version, as a Kubernetes Deployment does. */
export class ReplicaSet {
  private rollout: { deploy: DeployOptions; wanted: number; episode: number } | undefined = undefined;

  constructor(
    private readonly lifecycle: Lifecycle,
    private readonly episodes: Episodes,
    readonly service: Service,
  ) {}

  get isDeploying(): boolean {
    return this.rollout !== undefined;
  }

  /** Those that are ready or starting. During a deploy, the number that it will end with. */
  get size(): number {
    return this.rollout?.wanted ?? this.service.ready + this.lifecycle.startingAt(this.service).length;
  }

  /** New replicas take the lowest numbers that are free, so that zones fill evenly, and those that seem down last. */
  resize(size: number, startupNs: number): void {
    const { lifecycle, service, rollout } = this;
    if (rollout) {
      rollout.wanted = size;
      return this.continueRollout();
    }
    const change = size - this.size;
    const free = service.replicas.filter((replica) => lifecycle.isFree(replica)).sort(downLast);
    if (change > 0) for (const replica of free.slice(0, change)) lifecycle.start(replica, startupNs);
    else for (const replica of this.members().slice(size)) lifecycle.stop(replica);
  }

  /** A deploy that begins during another takes its place. */
  deploy(deploy: DeployOptions): void {
    const { service, episodes } = this;
    const wanted = this.size;
    episodes.end(this.rollout?.episode ?? -1);
    service.version = deploy;
    this.rollout = { deploy, wanted, episode: episodes.begin(service.replicas[0].id, 'deploy') };
    this.continueRollout();
  }

  /** Call whenever one of its replicas has become ready, has left, or seems to have crashed or recovered. */
  continueRollout(): void {
    const { lifecycle, service, rollout } = this;
    if (!rollout) return;
    const { deploy, wanted } = rollout;
    const { surge, unavailable } = boundsOf(deploy, wanted);
    const isNew = ({ version }: Replica): boolean => version === deploy;
    for (const replica of this.members().filter(isNew).slice(wanted)) lifecycle.stop(replica);

    const members = this.members();
    let spare = members.filter(({ isReady, seemsUp }) => isReady && seemsUp).length - (wanted - unavailable);
    for (const old of members.filter((replica) => !isNew(replica)).reverse()) {
      if (!old.isReady) lifecycle.stop(old);
      else if (!old.seemsUp || spare-- > 0) lifecycle.terminate(old, deploy);
    }

    const left = this.members();
    const fresh = left.filter(isNew);
    const room = Math.min(wanted + surge - left.length, wanted - fresh.length);
    const [next] = room > 0 ? this.successors(fresh) : [];
    if (next) {
      // One at a time, because placing it on a host that is down calls this again.
      lifecycle.start(next, deploy.startup);
      return this.continueRollout();
    }
    if (service.ready < wanted || left.length > fresh.length) return;
    this.episodes.end(rollout.episode);
    this.rollout = undefined;
  }

  /** In the order in which they are kept: ready ones by number, then those that seem down, then those that are starting. */
  private members(): Replica[] {
    const ready = this.service.replicas.filter(({ isReady }) => isReady).sort(downLast);
    return [...ready, ...this.lifecycle.startingAt(this.service)];
  }

  /** The free numbers, at most one for each place, and none for a place that a new replica has. See `numberedReplicas`. */
  private successors(fresh: readonly Replica[]): Replica[] {
    const { replicas } = this.service;
    const half = replicas.length / 2;
    const taken = new Set(fresh.map(({ number }) => number % half));
    const isGone = (replica: Replica): boolean => this.lifecycle.isFree(replica) && !replica.isLeaving;
    // One that has only just been retired, or is struck by a fault, is the second choice.
    const better = (one: Replica, other: Replica): number =>
      downLast(one, other) || Number(one.refusesVisits) - Number(other.refusesVisits);
    return replicas
      .slice(0, half)
      .filter(({ number }) => !taken.has(number))
      .flatMap((replica) => [replica, replicas[replica.number + half]].filter(isGone).sort(better).slice(0, 1));
  }
}
