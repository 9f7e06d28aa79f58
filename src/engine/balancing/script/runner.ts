import { quoted } from '../../options';
import { Ending, type Policy, type Reply, type SharedContext } from '../policy';
import { ENTRIES, starter, wrapped } from './guest';
import { nameOf, SCRIPT_FUNCTIONS } from './interface';
import { type Lent, Sandbox, SCRIPT_FILE, ScriptFault, type Value } from './sandbox';
import { readScript, type ScriptOutline } from './syntax';

type Entry = (typeof ENTRIES)[number];

/** A user's script failed during a run. The message names its line. */
export class ScriptError extends Error {}

/** Runs a valid script for all the choosers of a role. */
export class ScriptRunner implements Policy {
  readonly onRoundHeard: Policy['onRoundHeard'];
  readonly onEnded: Policy['onEnded'];
  readonly reply: Policy['reply'];

  private readonly sandbox = new Sandbox();
  private readonly outline: ScriptOutline;
  private readonly entries: Record<Entry, Value>;
  private chooser = 0;
  private listedVersion = -1;

  constructor(
    private readonly code: string,
    params: object,
    private readonly context: SharedContext,
  ) {
    const { sandbox } = this;
    const { marked, hooks } = (this.outline = readScript(code) as ScriptOutline);
    const functions = this.functions();
    try {
      const entries = sandbox.apply(sandbox.evaluate(starter(params, context.nodes), 'rackbench'), [
        sandbox.evaluate(wrapped(marked, hooks.keys()), SCRIPT_FILE),
        sandbox.sharedBuffer,
        sandbox.lend('at', (place) => context.view.roster.at(place)),
        sandbox.lend('write', (code) => Number(sandbox.log.write(code, context.clock.nowNs))),
        ...Object.keys(SCRIPT_FUNCTIONS).map((signature) =>
          sandbox.lend(nameOf(signature), functions[signature as keyof typeof functions]),
        ),
      ]);
      const named = ENTRIES.map((entry, index) => [entry, sandbox.element(entries, index)]);
      this.entries = Object.fromEntries(named) as Record<Entry, Value>;
    } catch (error) {
      throw this.failure(error, 'create');
    }
    for (let chooser = 0; chooser < context.choosers; chooser++) this.enter('create', chooser);
    this.onRoundHeard = hooks.has('onHeartbeat') ? this.heartbeat : undefined;
    this.onEnded = hooks.has('onEnded') ? this.ended : undefined;
    this.reply = hooks.has('onEnded') ? { held: 0, visitNs: 0, waitedNs: 0 } : undefined;
  }

  pick(chooser: number, _place: number, _batch: number, hops: number): number {
    const { shared } = this.sandbox;
    this.listNodes();
    shared[1] = hops;
    this.enter('pick', chooser);
    const node = shared[1];
    if (this.isNode(node) && this.context.view.roster.has(node)) return node | 0;
    throw this.refusal(node);
  }

  private heartbeat(): void {
    const { role, choosers, own } = this.context;
    this.listNodes();
    for (let chooser = 0; chooser < choosers; chooser++)
      if (role === 'dispatcher' || own.isUp(chooser)) this.enter('onHeartbeat', chooser);
  }

  private ended(chooser: number, node: number, ending: Ending, afterNs: number): void {
    const { shared } = this.sandbox;
    shared[1] = node;
    shared[2] = afterNs / 1e9;
    shared[3] = Number(ending === Ending.Answered || ending === Ending.Rejected || ending === Ending.Failed);
    shared[4] = ending;
    const { held, visitNs, waitedNs } = this.reply as Reply;
    shared[5] = held;
    shared[6] = visitNs / 1e9;
    shared[7] = waitedNs / 1e9;
    this.enter('onEnded', chooser);
  }

  private listNodes(): void {
    const { roster } = this.context.view;
    if (this.listedVersion === roster.version) return;
    this.listedVersion = roster.version;
    this.enter('list', roster.size);
  }

  private enter(entry: Entry, chooser: number): void {
    this.sandbox.shared[0] = this.chooser = chooser;
    try {
      this.sandbox.call(this.entries[entry]);
    } catch (error) {
      throw this.failure(error, entry);
    }
  }

  private isNode(value: number): boolean {
    return Number.isInteger(value) && value >= 0 && value < this.context.nodes;
  }

  private functions(): Record<keyof typeof SCRIPT_FUNCTIONS, Lent> {
    const { role, nodes, view, own, weights, cores, clock, random, held, task, prefixes } = this.context;
    const ofNode =
      (read: (node: number) => number): Lent =>
      (node) =>
        this.isNode(node)
          ? read(node | 0)
          : `${Number.isNaN(node) ? 'the argument' : node} is not a node; they are numbered from 0 to ${nodes - 1}`;
    const ofSelf =
      (read: (node: number) => number): Lent =>
      () =>
        role === 'balancer' ? read(this.chooser) : '`own` is for balancers, since a dispatcher is not a node';
    return {
      'view.held(node)': ofNode((node) => held(this.chooser, node)),
      'view.waiting(node)': ofNode((node) => view.waiting(node)),
      'view.running(node)': ofNode((node) => view.running(node)),
      'view.weight(node)': ofNode((node) => weights[node]),
      'view.cores(node)': ofNode((node) => cores[node]),
      'view.age(node)': ofNode((node) => view.ageNs(node) / 1e9),
      'view.executionTime(node)': ofNode((node) => view.executionNs[node] / 1e9),
      'view.cachedTokens(node)': ofNode((node) => prefixes?.cachedTokens(node) ?? 0),
      'view.freeMemory(node)': ofNode((node) => prefixes?.freeShare(node) ?? 0),
      'own.cpuQueue()': ofSelf((node) => own.cpuQueue(node)),
      'own.freeCores()': ofSelf((node) => own.freeCores(node)),
      'request.key()': () => task?.key ?? 0,
      'request.priority()': () => task?.priority ?? 0,
      'request.promptTokens()': () => prefixes?.promptTokens() ?? 0,
      'request.outputTokens()': () => prefixes?.outputTokens() ?? 0,
      'random.below(n)': (bound) =>
        bound >= 1 && bound === (bound | 0) ? random.below(bound) : '`random.below` needs a whole number from 1',
      'Math.random()': () => random.uniform(),
      'now()': () => clock.nowNs / 1e9,
    };
  }

  /** The `refuse` entry throws a description of the picked value, and reports the line that returned it. */
  private refusal(node: number): Error {
    const { sandbox } = this;
    const fix = this.isNode(node)
      ? 'which is down; return one of `nodes`'
      : `which is not a node; return a whole number from 0 to ${this.context.nodes - 1}`;
    let picked = '';
    sandbox.shared[0] = this.chooser;
    try {
      sandbox.call(this.entries.refuse);
    } catch (error) {
      picked = (error as Error).message;
    }
    const line = picked === 'undefined' ? undefined : sandbox.shared[1];
    return this.failure(new ScriptFault(`\`pick\` returned ${picked}, ${fix}`, line), 'pick');
  }

  /** An error without a line number is reported at the first line of its hook. */
  private failure(error: unknown, entry: Entry): Error {
    const { role, clock } = this.context;
    // QuickJS's internal recursion, for example over nested data, can overflow the host's stack first.
    const fault = error instanceof RangeError ? new ScriptFault('it nests too deeply') : error;
    if (!(fault instanceof ScriptFault)) return error as Error;
    const line = fault.line || (this.outline.hooks.get(entry) ?? 1);
    const text = quoted(this.code.split('\n')[line - 1]?.trim().replaceAll('`', "'") ?? '');
    return new ScriptError(
      `The ${role}'s script failed at its line ${line}, ${text}, ${clock.nowNs / 1e9} s into the run: ${fault.message.replace(/^(null|undefined)$/, 'it threw $1')}.`,
    );
  }
}
