// Boxes and arrows as plain data. Their positions are kept apart, in a `DiagramLayout`, so that the numbers can change
// while nothing moves.

export interface Box {
  id: string;
  name: string;
  /** A source of work has round ends. */
  isSource?: boolean;
  /** It has no arrows, and stands in a row below the others. Such boxes come last. */
  isApart?: boolean;
  /** A few words under the name. */
  detail: string;
  /** Beside the name. */
  value?: string;
  /** How full it is, as a bar. 1 and more is drawn as danger. */
  share?: number;
  /** A word on its border, which also sets it off from the others. */
  badge?: string;
  warnings?: string[];
  /** All of it in sentences, for its tooltip and for screen readers. */
  description: string;
}

export interface Arrow {
  from: string;
  to: string;
  label: string;
  /** From 0 to 1, for its thickness. */
  weight: number;
  isDashed?: boolean;
}

export interface Diagram {
  boxes: Box[];
  /** At most one from a box to another. */
  arrows: Arrow[];
  /** What the reader must know, such as what is left out. */
  notes: string[];
}
