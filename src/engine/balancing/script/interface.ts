// What a script may use and define. The editor's completion is made from this.

export const SCRIPT_LIMITS = {
  characters: 100_000,
  /** Loop iterations and function calls, in one call of a hook. */
  steps: 10_000_000,
  /** For all the scripts of a run together. */
  memoryBytes: 256 * 1024 * 1024,
  /** Of `console.log`, for all the scripts of a run together. Later lines are dropped, and longer ones are cut. */
  logLines: 100,
  logCharacters: 300,
} as const;

/** The functions that the engine exposes to a script, by the names that the script uses. */
export const SCRIPT_FUNCTIONS = {
  'view.held(node)': "Tasks waiting or running at a node. It counts this chooser's own sends as `countOwnSends` says.",
  'view.waiting(node)': "Tasks in a node's CPU and IO queues.",
  'view.running(node)': "Tasks on a node's cores, or in its batch.",
  'view.weight(node)': "A node's `weight`.",
  'view.cores(node)': "A node's CPU cores.",
  'view.age(node)': 'How old the news of a node is, in seconds.',
  'view.executionTime(node)': "A node's measured mean time on a core, in seconds. 0 until a heartbeat has told it.",
  'view.cachedTokens(node)':
    'In `pick`, for a model server: how many leading tokens of the prompt a replica has cached.',
  'view.freeMemory(node)': "For a model server: the share of a replica's memory that no running request holds.",
  'own.cpuQueue()': 'For a balancer: the tasks in its own CPU queue, live.',
  'own.freeCores()': 'For a balancer: its own idle CPU cores, live.',
  'request.key()': "In `pick`, in the model `services`: the request's key, or 0 if it has none.",
  'request.priority()': "In `pick`, in the model `services`: the `priority` of the request's client.",
  'request.promptTokens()': "In `pick`, for a model server: the tokens of the request's prompt, with its prefix.",
  'request.outputTokens()':
    'In `pick`, for a model server: the tokens that will be generated. No real router knows this.',
  'random.below(n)': 'A whole number from 0 to `n` − 1, from the seeded stream.',
  'Math.random()': 'A number from 0 to below 1, from the same stream.',
  'now()': 'Simulated time, in seconds.',
} as const;

export const SCRIPT_VALUES = {
  'console.log': `Writes a line to the trial and to standard error. A run shows its first ${SCRIPT_LIMITS.logLines} lines.`,
  params: "The policy's `params`.",
  self: "The number of this dispatcher, or of a balancer's own node.",
  nodeCount: 'How many nodes there are, up or down. They are numbered from 0, in the order of `nodes`.',
} as const;

export const SCRIPT_HOOKS = {
  'pick(nodes, hops)':
    'Returns the node for the next task. `nodes` lists those that may be chosen, and `hops` is how often the task ' +
    'has been forwarded. A balancer keeps the task by returning `self`.',
  'onHeartbeat(nodes)': 'Optional. Runs when a round of heartbeats has arrived.',
  'onEnded(node, seconds, isAnswered, outcome, held, visitSeconds, waitedSeconds)':
    'Optional, for a dispatcher. A task that it sent to `node` has been answered, lost or timed out, `seconds` later. ' +
    '`outcome` is `success`, `error`, `rejection`, `crash`, `timeout` or `cancelled`. An answer also tells how many other tasks ' +
    'the node `held` as it answered, how long the task was there, and how much of that it waited in queues.',
} as const;

/** `view.held` for `view.held(node)`. */
export function nameOf(signature: string): string {
  return signature.replace(/\(.*/, '');
}
