import { MAX_SCANNED } from '../indexes/journal';
import { Standings } from '../indexes/standings';
import { defineSharedPolicy, type Policy, type SharedContext } from '../policy';

function byTournament(context: SharedContext, credits: Float64Array): Policy {
  const { weights, view } = context;
  const standings = new Standings(context, weights, credits);
  let total = 0;
  let rosterVersion = -1;
  return {
    pick(chooser) {
      if (rosterVersion !== view.roster.version) {
        rosterVersion = view.roster.version;
        total = weights.reduce((sum, weight, node) => (view.roster.has(node) ? sum + weight : sum), 0);
      }
      const tournament = standings.of(chooser);
      tournament.tick();
      const richest = tournament.winner;
      tournament.setScore(richest, tournament.scoreOf(richest) - total);
      return richest;
    },
  };
}

export const weightedRoundRobin = defineSharedPolicy({
  help:
    'Interleaves the nodes smoothly by weight. For each task every node gains its weight in credit, and the one with ' +
    'the most, the first among equals, gets the task and pays the sum of the weights.',
  roles: ['dispatcher', 'balancer'],
  readsWeights: () => true,
  options: {},
  keepsPairs: true,
  create(_, context) {
    const { nodes, choosers, weights, view, firstTurn } = context;
    const credits = new Float64Array(choosers * nodes);
    // A tournament breaks ties the same way for every chooser.
    if (nodes > MAX_SCANNED && !context.isWarming && (!firstTurn || choosers === 1))
      return byTournament(context, credits);
    return {
      pick(chooser) {
        const row = chooser * nodes;
        let richest = -1;
        let total = 0;
        const first = firstTurn?.(chooser) ?? 0;
        for (let turn = first; turn < first + nodes; turn++) {
          const node = turn < nodes ? turn : turn - nodes;
          if (!view.roster.has(node)) continue;
          credits[row + node] += weights[node];
          total += weights[node];
          if (richest < 0 || credits[row + node] > credits[row + richest]) richest = node;
        }
        credits[row + richest] -= total;
        return richest;
      },
    };
  },
});
