/** The kinds of event and of timer in this model. The subject of each is named beside it. */
export enum Event {
  /** None. The earliest timer is due. */
  Timer,
  /** An open client, numbered among those. */
  Arrival,
  /** A user of a closed client, numbered over all clients. */
  ThinkingEnds,
  /** An attempt, which has crossed the network. */
  Delivery,
  /** An attempt. */
  Reply,
  /** An attempt. */
  Cancellation,
  /** A strand, which has done its work or used up its turn. */
  CpuEnds,
  /** A replica, one of whose cores has paid `switchCost`. */
  SwitchEnds,
  /** A strand. */
  WaitEnds,
  /** An attempt. */
  Timeout,
  /** A call. */
  Deadline,
  /** A call. */
  BackoffEnds,
  /** A call. */
  HedgeDue,
  /** A probe. */
  ProbeArrives,
  /** A probe. */
  ProbeReturns,
  /** A fault at its replicas. */
  FaultBegins,
  /** A fault at its replicas. */
  FaultEnds,
  /** A replica, whose crash or recovery the callers notice. */
  HealthCheck,
  /** A service. */
  Autoscale,
  /** A replica. */
  StartupEnds,
  /** A replica. */
  ColdStartEnds,
  /** An entry of `deploys`. */
  Deploy,
  /** A replica that a deploy has told to leave. */
  Terminating,
  /** A replica, whose `CpuClock` rings. */
  CpuClock,
  /** None. */
  DeadlockCheck,
  /** A queue, whose next failed message goes back to its head. */
  Redelivery,
  /** A queue. */
  RebalanceEnds,
  /** A strand, which waits for its visit's thread. */
  QueueTimeout,
  /** A replica of a model server. */
  StepBegins,
  /** A replica of a model server, after one step or several that were alike. */
  StepEnds,
}
