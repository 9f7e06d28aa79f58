/** The kinds of event in this model. The subject of each is named beside it. */
export enum Event {
  /** None. */
  Arrival,
  /** A task, which has crossed a link. */
  Delivery,
  /** A task. */
  CpuDone,
  /** A task. */
  IoDone,
  /** None. Only in continuous time, since a slice boundary does this work otherwise. */
  HeartbeatRound,
  /** The first of a chain of reports that arrive together. */
  HeartbeatArrival,
  /** None. */
  SliceBoundary,
}
