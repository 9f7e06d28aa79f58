import { MAX_SCANNED } from '../indexes/journal';
import { Standings } from '../indexes/standings';
import { defineSharedPolicy, type Policy } from '../policy';

export const leastRequest = defineSharedPolicy({
  help:
    "Envoy's rule, which counts only this dispatcher's own unanswered attempts, each until its timeout. " +
    'With equal weights, the better of two samples with replacement. Otherwise weighted round-robin on weight / (unanswered + 1).',
  roles: ['dispatcher'],
  readsWeights: () => true,
  options: {},
  keepsPairs: true,
  create(_, context) {
    const { nodes, choosers, weights, view, random, firstTurn, isWarming } = context;
    const { roster } = view;
    const unanswered = new Int32Array(choosers * nodes);
    const areEqual = weights.every((weight) => weight === weights[0]);
    // Envoy's round-robin: a node's next turn comes 1 / weight after its last, and the earliest turn goes first.
    const turns = new Float64Array(areEqual && !isWarming ? 0 : choosers * nodes).map(
      (_, pair) => 1 / weights[pair % nodes],
    );
    const latestTurns = new Float64Array(choosers);

    function betterOfTwo(dispatcher: number): number {
      const first = roster.draw(random);
      const second = roster.draw(random);
      return unanswered[dispatcher * nodes + second] < unanswered[dispatcher * nodes + first] ? second : first;
    }

    function turnAfter(turn: number, dispatcher: number, node: number): number {
      // A node that was down has missed its turns, and does not get to make them up.
      latestTurns[dispatcher] = Math.max(latestTurns[dispatcher], turn);
      return latestTurns[dispatcher] + (unanswered[dispatcher * nodes + node] + 1) / weights[node];
    }

    function nextInTurn(dispatcher: number): number {
      const row = dispatcher * nodes;
      let next = roster.at((firstTurn?.(dispatcher) ?? 0) % roster.size);
      for (let place = 0; place < roster.size; place++) {
        if (turns[row + roster.at(place)] < turns[row + next]) next = roster.at(place);
      }
      turns[row + next] = turnAfter(turns[row + next], dispatcher, next);
      return next;
    }

    function byTournament(): Policy['pick'] {
      // The earliest turn has the highest score.
      const standings = new Standings(
        context,
        new Float64Array(nodes),
        turns.map((turn) => -turn),
      );
      return (dispatcher) => {
        const tournament = standings.of(dispatcher);
        const next = tournament.winner;
        tournament.setScore(next, -turnAfter(-tournament.scoreOf(next), dispatcher, next));
        return next;
      };
    }

    // A tournament breaks ties the same way for every chooser.
    const scans = nodes <= MAX_SCANNED || (firstTurn && choosers > 1) || isWarming;
    const pick = areEqual ? betterOfTwo : scans ? nextInTurn : byTournament();
    return {
      pick: isWarming ? (dispatcher) => (areEqual && !isWarming() ? betterOfTwo : nextInTurn)(dispatcher) : pick,
      onSent: (dispatcher, node) => void unanswered[dispatcher * nodes + node]++,
      onEnded: (dispatcher, node) => void unanswered[dispatcher * nodes + node]--,
    };
  },
});
