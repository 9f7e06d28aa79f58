import { setFlagsFromString } from 'node:v8';

/** A value that the process was started with stays. */
function prefer(flag: string, value: number): void {
  if (!process.execArgv.some((word) => word.startsWith(`${flag}=`))) setFlagsFromString(`${flag}=${value}`);
}

/** Sets V8's optimizer up for simulations. Only for Rackbench's own processes, since it affects all of their code. */
export function tuneOptimizer(): void {
  // An event passes through many small methods, and V8's default budget would inline only about half of them.
  prefer('--max-inlined-bytecode-size-cumulative', 5000);
  // By default V8 optimizes before a run has taken its rarer paths, and again after each, which can take longer than
  // the run. So it waits about ten times as long. Node 20's V8 counts bytecode, and later ones count calls.
  if (process.versions.v8.startsWith('11.3.')) prefer('--interrupt-budget', 1_300_000);
  else prefer('--invocation-count-for-turbofan', 40_000);
}
