/** Has cores, threads or connections to give to those who wait for them, when the agenda says so. */
export interface Dispenser {
  /** Whether it is on the agenda, which sets this. */
  isDue: boolean;
  handOut(): void;
}
