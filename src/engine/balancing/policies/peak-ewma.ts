import { period } from '../../options';
import { defineSharedPolicy, Ending } from '../policy';

/** The cost of a node that has tasks but has never answered: more than any real latency. */
const UNKNOWN_NS = 1e16;

export const peakEwma = defineSharedPolicy({
  help:
    "Finagle's rule: of two different nodes, the lower cost × (this dispatcher's unanswered tasks + 1). The cost " +
    'jumps to any slower answer or timeout, and otherwise decays with the time constant `decay`.',
  roles: ['dispatcher'],
  options: {
    decay: period()
      .prefault('10s')
      .describe('How long a slow answer is remembered. The default suits millisecond tasks.'),
  },
  keepsPairs: true,
  create({ decay }, { nodes, choosers, view, clock, random }) {
    const unanswered = new Int32Array(choosers * nodes);
    const costsNs = new Float64Array(choosers * nodes);
    const updatedAtNs = new Float64Array(choosers * nodes);
    const scores = new Float64Array(2);

    function observe(pair: number, latencyNs: number): void {
      const kept = Math.exp((updatedAtNs[pair] - clock.nowNs) / decay);
      costsNs[pair] = Math.max(latencyNs, costsNs[pair] * kept + latencyNs * (1 - kept));
      updatedAtNs[pair] = clock.nowNs;
    }

    function score(sample: number, pair: number): void {
      // Reading a node's cost counts as a sample of zero latency, so an avoided node's cost decays until it is tried
      // again.
      observe(pair, 0);
      const isUnknown = costsNs[pair] === 0 && unanswered[pair] > 0;
      scores[sample] = (costsNs[pair] + Number(isUnknown) * UNKNOWN_NS) * (unanswered[pair] + 1);
    }

    return {
      pick(dispatcher) {
        const first = view.roster.draw(random);
        const second = view.roster.drawPeer(random, first);
        score(0, dispatcher * nodes + first);
        score(1, dispatcher * nodes + second);
        return scores[1] < scores[0] ? second : first;
      },
      onSent: (dispatcher, node) => void unanswered[dispatcher * nodes + node]++,
      onEnded(dispatcher, node, ending, afterNs) {
        unanswered[dispatcher * nodes + node]--;
        if (ending !== Ending.Lost) observe(dispatcher * nodes + node, afterNs);
      },
    };
  },
});
