import { Lottery } from '../lottery';
import { defineSharedPolicy } from '../policy';
import { NO_NODE } from '../roster';

enum Entry {
  None,
  Registered,
  /** A dispatcher has used the registration. The node learns this when the next task reaches it. */
  Taken,
}

export const idleQueue = defineSharedPolicy({
  help:
    'A node with a free core registers with one random dispatcher. A dispatcher picks the earliest registered node, or ' +
    "else picks at random by weight. A registration is instant in a live view, and otherwise crosses the node's link.",
  roles: ['dispatcher'],
  readsWeights: () => true,
  options: {},
  create(_, { nodes, choosers, weights, view, isLive, own, random, send }) {
    const lottery = new Lottery(weights, view.roster, random);
    const entries = new Uint8Array(nodes);
    // Each dispatcher's queue is a chain of nodes.
    const heads = new Int32Array(choosers).fill(NO_NODE);
    const tails = new Int32Array(choosers);
    const behind = new Int32Array(nodes);

    function enqueue(dispatcher: number, node: number): void {
      behind[node] = NO_NODE;
      if (heads[dispatcher] === NO_NODE) heads[dispatcher] = node;
      else behind[tails[dispatcher]] = node;
      tails[dispatcher] = node;
    }

    // Registrations of nodes that look dead. They are kept, since such a node may be up and would not register again.
    let setAside: [dispatcher: number, node: number][] = [];
    let rosterVersion = view.roster.version;

    function takeBack(): void {
      rosterVersion = view.roster.version;
      for (const [dispatcher, node] of setAside) if (view.roster.has(node)) enqueue(dispatcher, node);
      setAside = setAside.filter(([, node]) => !view.roster.has(node));
    }

    function register(node: number): void {
      if (entries[node] !== Entry.None || !own.isUp(node) || own.freeCores(node) <= own.undecided(node)) return;
      entries[node] = Entry.Registered;
      if (isLive) enqueue(random.below(choosers), node);
      else send(node, random.below(choosers), 0);
    }

    for (let node = 0; node < nodes; node++) register(node);
    return {
      pick(dispatcher) {
        if (rosterVersion !== view.roster.version) takeBack();
        for (let node = heads[dispatcher]; node !== NO_NODE; node = heads[dispatcher]) {
          heads[dispatcher] = behind[node];
          const seemsUp = view.roster.has(node);
          // In a live view the node really is down, and registers anew when it is back.
          if (seemsUp || isLive) entries[node] = Entry.Taken;
          else setAside.push([dispatcher, node]);
          if (seemsUp) return node;
        }
        return lottery.draw();
      },
      onReached(node) {
        if (entries[node] === Entry.Taken) entries[node] = Entry.None;
        register(node);
      },
      onCoreFree: register,
      onMessage: enqueue,
    };
  },
});
