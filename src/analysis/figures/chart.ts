// All that the rest of the product knows about a chart. `charts.ts` lists them.
import type { OnProgress } from '../../traces/source';
import type { Choice } from '../choices';
import type { Comparison, Tab } from '../comparison';
import type { Group } from '../groups';
import type { Figure } from './figure';

export interface Chart {
  /** As `--chart` takes it, and as saved edits refer to it. */
  name: string;
  /**
   * The choices that decide what it shows, besides the filter `where`. They identify a figure and its edits, and decide
   * which flags of `export` it accepts. Without `part`, it always gets the groups of the whole system.
   */
  reads: readonly Choice[];
  /** For an axis that depends on fewer choices. Its edits then stay when the other choices change. */
  axisReads?: Partial<Record<'x' | 'y', readonly Choice[]>>;

  /** `groups` is never empty. With `isComplete` the figure is for a CSV, and must leave nothing out for lack of room. */
  build(groups: readonly Group[], view: Comparison, isComplete: boolean, onProgress?: OnProgress): Figure;
  /** Loads or computes what `build` needs, since `build` cannot wait. */
  prepare?(groups: readonly Group[], view: Comparison, onProgress?: OnProgress): Promise<void>;
  /** It simulates runs again, and so takes as long as they did. */
  isReplayed?: boolean;
  /** It is drawn from the replay that the breakdowns and the slow tasks share, which one process makes and keeps. */
  sharesReplay?: boolean;
  /** A picture draws only the first so many groups. */
  maxGroups?: number;
  /** It can draw a queueing formula, for `--theory`. */
  drawsTheory?: boolean;
  /** It shows one moment of a run, which `--at` chooses. */
  showsMoment?: boolean;
  /** Its title is used as it is, without the name of the chosen client or service. */
  hasOwnTitle?: boolean;
  /** Maps the keys under which the first release saved edits of its lines to today's. `x` is the view's parameter. */
  formerLineKeys?(groups: readonly Group[], x: string | undefined): Record<string, string>;

  /** The tab of Compare that shows it. A report that is made from this tab has it too. */
  tab?: Tab;
  /** Its height on that tab, in pixels. */
  height?: number;
  /** Where a run's page shows it: across the top, or among the main charts. */
  onRunPage?: 'top' | 'main';
  /** Whether pages and reports show it for these groups. By default they do. */
  isOffered?(groups: readonly Group[], view: Comparison): boolean;
  /** Reports leave it out, even when the user has edited it. */
  isLeftOutOfReports?: boolean;
}
