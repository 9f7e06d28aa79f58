import type { SharedContext } from '../policy';
import { Tournament } from './tournament';

/** One tournament per chooser, among the roster's nodes. A node's score is frozen while it is off the roster. */
export class Standings {
  private readonly tournaments: (Tournament | undefined)[] = [];
  private readonly rosterVersions: Float64Array;

  /** `scores` has a row for each chooser. It supplies the initial scores, and stores those of nodes off the roster. */
  constructor(
    private readonly context: SharedContext,
    private readonly slopes: Float64Array,
    private readonly scores: Float64Array,
  ) {
    this.rosterVersions = new Float64Array(context.choosers);
  }

  of(chooser: number): Tournament {
    const { nodes, view } = this.context;
    const { roster } = view;
    const known = this.tournaments[chooser];
    if (known && this.rosterVersions[chooser] === roster.version) return known;
    this.rosterVersions[chooser] = roster.version;
    return (this.tournaments[chooser] = new Tournament(this.slopes, (node) => {
      const score = known?.scoreOf(node) ?? -Infinity;
      if (score > -Infinity) this.scores[chooser * nodes + node] = score;
      return roster.has(node) ? this.scores[chooser * nodes + node] : -Infinity;
    }));
  }
}
