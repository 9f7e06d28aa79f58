export interface Theory {
  name: string;
  /** The steady-state value of a metric, where a formula gives it. */
  metric(id: string, quantile?: number): number | undefined;
  /** The chance that latency exceeds so many seconds. Known for exponential service only. */
  tail?: (seconds: number) => number;
}

/** `values` are by the ids of metrics. Percentiles follow from the tail. */
export function formula(name: string, values: Record<string, number | undefined>, tail?: Theory['tail']): Theory {
  return {
    name,
    tail,
    metric(id, quantile) {
      // The tail is that of latency, whose metrics have no timing's name before a dot.
      if (quantile !== undefined && !id.includes('.')) return tail && solve(tail, 1 - quantile, values.mean ?? 1);
      return Object.hasOwn(values, id) ? values[id] : undefined;
    },
  };
}

/** Where a falling function meets `target`, by bisection. */
function solve(falling: (x: number) => number, target: number, scale: number): number {
  let [low, high] = [0, scale];
  while (falling(high) > target) high *= 2;
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (falling(middle) > target) low = middle;
    else high = middle;
  }
  return high;
}

/** Whether a section sets only `keys`. Any other key might change the model, so it rules the formulas out. */
export function hasOnly(section: object, keys: readonly string[]): boolean {
  const isNone = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.entries(section).every(([key, value]) => keys.includes(key) || isNone(value));
}

export function sumOf<Item>(items: readonly Item[], of: (item: Item, index: number) => number): number {
  return items.reduce((total, item, index) => total + of(item, index), 0);
}

export function isStable(load: number): boolean {
  return load < 1 - 1e-9;
}
