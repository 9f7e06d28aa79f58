import { LoadIndex } from '../indexes/load-index';
import { countOwnSends, defineSharedPolicy, type SharedContext } from '../policy';

/** The weight of the latest interval in the moving average of arrivals. */
const SMOOTHING = 0.2;

/** Draws a node in proportion to what it would receive of so many arrivals. */
type Pour = (chooser: number, arrivals: number) => number;

function overNodes({ nodes, weights, view, held, random }: SharedContext): Pour {
  const tasks = new Float64Array(nodes);
  const submerged = new Int32Array(nodes);
  return (chooser, arrivals) => {
    let size = view.roster.size;
    for (let place = 0; place < size; place++) {
      const node = view.roster.at(place);
      submerged[place] = node;
      tasks[node] = held(chooser, node);
    }
    // Leaving out the nodes that stand above the level lowers it, until all that remain are under water.
    let level = 0;
    for (let before = 0; size !== before;) {
      let water = arrivals;
      let width = 0;
      for (let place = 0; place < size; place++) {
        water += tasks[submerged[place]];
        width += weights[submerged[place]];
      }
      level = water / width;
      before = size;
      size = 0;
      for (let place = 0; place < before; place++) {
        const node = submerged[place];
        if (tasks[node] <= level * weights[node]) submerged[size++] = node;
      }
    }
    let left = random.uniform() * arrivals;
    for (let place = 0; place < size - 1; place++) {
      const node = submerged[place];
      left -= level * weights[node] - tasks[node];
      if (left < 0) return node;
    }
    return submerged[size - 1];
  };
}

/** The same, with all the nodes of a shelf at once. */
function overShelves({ weights, random }: SharedContext, index: LoadIndex): Pour {
  return (chooser, arrivals) => {
    const kinds = index.seenBy(chooser);
    let level = Infinity;
    for (let before = NaN; level !== before;) {
      let water = arrivals;
      let width = 0;
      for (const shelves of kinds) {
        for (const { count, nodes } of shelves) {
          if (count > level * weights[nodes[0]]) break;
          water += count * nodes.length;
          width += weights[nodes[0]] * nodes.length;
        }
      }
      before = level;
      level = Math.min(level, water / width);
    }
    let left = random.uniform() * arrivals;
    let drawn: readonly number[] = [];
    for (const shelves of kinds) {
      for (const { count, nodes } of shelves) {
        const depth = level * weights[nodes[0]] - count;
        if (left < 0 || depth < 0) break;
        drawn = nodes;
        left -= depth * nodes.length;
      }
    }
    return index.picked(chooser, drawn[random.below(drawn.length)]);
  };
}

/** For a model without heartbeats, whose view is never out of date. */
export const liveWaterFill = defineSharedPolicy({
  help: 'Works out how to split one task so as to level the loads (tasks / weight), and picks a node at random in those proportions.',
  roles: ['dispatcher'],
  readsWeights: () => true,
  options: {},
  create(_, context) {
    const pour = overNodes(context);
    return { pick: (chooser) => pour(chooser, 1) };
  },
});

export const waterFill = defineSharedPolicy({
  help:
    "Estimates the cluster's arrivals in one heartbeat interval, as the chooser's own smoothed count × the number of " +
    'choosers. It splits them so as to level the loads (tasks / weight), and picks a node at random in those proportions.',
  roles: ['dispatcher', 'balancer'],
  readsWeights: () => true,
  options: { countOwnSends },
  needs: ['heartbeats'],
  create(_, context) {
    const { choosers, weights } = context;
    const index = LoadIndex.of(context, { kindOf: (node) => String(weights[node]), countOf: (_, held) => held });
    const pour = index ? overShelves(context, index) : overNodes(context);
    const counts = new Float64Array(choosers);
    const smoothed = new Float64Array(choosers);
    let isFirstInterval = true;

    return {
      pick(chooser) {
        counts[chooser]++;
        // Count at least the current task, even if there have been no recent arrivals.
        const arrivals = Math.max(1, (isFirstInterval ? counts[chooser] : smoothed[chooser]) * choosers);
        return pour(chooser, arrivals);
      },

      optimize() {
        for (let chooser = 0; chooser < choosers; chooser++) {
          smoothed[chooser] += (counts[chooser] - smoothed[chooser]) * (isFirstInterval ? 1 : SMOOTHING);
          counts[chooser] = 0;
        }
        isFirstInterval = false;
      },
    };
  },
});
