import type { SharedContext } from '../policy';
import { NO_NODE } from '../roster';
import { type Journal, MAX_SCANNED } from './journal';
import { ABSENT, type Shelf, Shelves } from './shelves';

/**
 * Up to this many choosers each get their own shelves, which must be updated after every heartbeat. More choosers share
 * one set, and each must apply its recent sends to that set before every pick.
 */
const MOST_WITH_OWN_SHELVES = 100;
const MOST_PLACES = 1 << 22;

/** How a policy sorts nodes. */
export interface Sorting {
  /** Equal for nodes that differ only in their load. */
  kindOf(node: number): string;
  countOf(node: number, held: number): number;
}

interface Copy {
  shelves: Shelves;
  /** The journal position and the roster version that the shelves reflect. */
  read: number;
  rosterVersion: number;
}

/** Groups nodes by load, as each chooser sees it. The cost grows with the number of changes, not of nodes. */
export class LoadIndex {
  private readonly kindOf: Int32Array;
  private readonly kinds: number;
  private readonly isShared: boolean;
  private readonly copies: Copy[] = [];
  /** For each chooser, the nodes that it may see differently from the others: those that it has sent to. */
  private readonly sentTo: number[][];
  /** Whose view the shared shelves show. */
  private shown = NO_NODE;

  /** Undefined where a scan is to be used. */
  static of(context: SharedContext, sorting: Sorting): LoadIndex | undefined {
    const journal = context.nodes > MAX_SCANNED ? context.journal?.() : undefined;
    return journal && new LoadIndex(context, sorting, journal);
  }

  private constructor(
    private readonly context: SharedContext,
    private readonly sorting: Sorting,
    private readonly journal: Journal,
  ) {
    const { nodes, choosers, isLive } = context;
    const kinds = new Map<string, number>();
    this.kindOf = new Int32Array(nodes).map((_, node) => {
      const kind = sorting.kindOf(node);
      return kinds.get(kind) ?? kinds.set(kind, kinds.size).size - 1;
    });
    this.kinds = kinds.size;
    this.isShared = isLive || choosers > MOST_WITH_OWN_SHELVES || choosers * nodes > MOST_PLACES;
    this.sentTo = Array.from({ length: choosers }, () => []);
  }

  /** Each kind's shelves, as the chooser sees them now. They hold the roster's nodes. */
  seenBy(chooser: number): readonly Shelf[][] {
    const { context, isShared } = this;
    const copy = (this.copies[isShared ? 0 : chooser] ??= {
      shelves: new Shelves(this.kindOf, this.kinds),
      read: 0,
      rosterVersion: -1,
    });
    if (isShared && this.shown !== NO_NODE) this.show(copy, this.shown, NO_NODE);
    this.catchUp(copy, isShared ? NO_NODE : chooser);
    if (isShared) this.forgetHeard(chooser);
    this.show(copy, chooser, chooser);
    if (!isShared) this.sentTo[chooser].length = 0;
    else if (!context.isLive || context.role === 'balancer') this.shown = chooser;
    return copy.shelves.byKind;
  }

  /** Records a pick, and returns `node`. Call it for every pick. */
  picked(chooser: number, node: number): number {
    const { isLive, role } = this.context;
    const isKept = role === 'balancer' && node === chooser;
    if (!isLive && !isKept) this.sentTo[chooser].push(node);
    return node;
  }

  private catchUp(copy: Copy, viewer: number): void {
    const { journal, context } = this;
    const { version } = context.view.roster;
    const missed = journal.length - copy.read;
    if (copy.rosterVersion === version && journal.remembers(missed))
      for (let ago = missed; ago > 0; ago--) this.place(copy, viewer, journal.ago(ago));
    else for (let node = 0; node < context.nodes; node++) this.place(copy, viewer, node);
    copy.read = journal.length;
    copy.rosterVersion = version;
  }

  /** Reshelves the nodes that `chooser` may see differently from others, using the loads that `viewer` sees. */
  private show(copy: Copy, chooser: number, viewer: number): void {
    const sentTo = this.sentTo[chooser];
    for (let index = 0; index < sentTo.length; index++) this.place(copy, viewer, sentTo[index]);
    if (this.context.role === 'balancer') this.place(copy, viewer, chooser);
  }

  /** Drops the sends that a heartbeat has since reported to every chooser. */
  private forgetHeard(chooser: number): void {
    const { held } = this.context;
    const sentTo = this.sentTo[chooser];
    let kept = 0;
    for (const node of sentTo) if (held(chooser, node) !== held(NO_NODE, node)) sentTo[kept++] = node;
    sentTo.length = kept;
  }

  private place({ shelves }: Copy, viewer: number, node: number): void {
    const { view, held } = this.context;
    shelves.set(node, view.roster.has(node) ? this.sorting.countOf(node, held(viewer, node)) : ABSENT);
  }
}
