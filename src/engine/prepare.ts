import type { Scenario } from './models';

/** Loads whatever simulating these scenarios needs besides their data. `simulate` itself never waits. */
export async function prepareEngine(_scenarios: readonly Scenario[]): Promise<void> {}
