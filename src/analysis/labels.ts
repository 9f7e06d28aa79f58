const LABELS = new Map([
  ['workload.load', 'Load'],
  ['workload.rate', 'Arrival rate'],
  ['heartbeat.interval', 'Heartbeat interval'],
  ['dispatcher.policy', 'Dispatcher policy'],
  ['balancer.policy', 'Balancer policy'],
  ['nodes.*.count', 'Nodes in each group'],
  ['services.*.replicas', 'Replicas of each service'],
  ['traffic', 'Traffic'],
  ['client', 'Client'],
  ['service', 'Service'],
  ['host', 'Host'],
]);

function inWords(path: string): string {
  return capitalized(path.replace(/\./g, ' ').replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** What an axis, and so a CSV's header, calls a parameter: words where there are some, and otherwise its path. */
export function labelOf(path: string): string {
  return (
    LABELS.get(path) ??
    path
      .replace(/^nodes\.(\D[^.]*)\.count$/, 'Number of $1 nodes')
      .replace(/^services\.(\D[^.]*)\.steps\.\d+\.times$/, 'Calls made by $1')
      .replace(/^services\.(\D[^.]*)\.callers\.policy$/, 'Policy for calls to $1')
      .replace(/^clients\.(\D[^.]*)\.policy$/, 'Policy of $1')
      .replace(/^services\.(\D[^.]*)\.callers$/, 'Calls to $1')
      .replace(/^services\.(\D[^.]*)\.(\D+)$/, (_, name: string, rest: string) => `${inWords(rest)} of ${name}`)
      .replace(/^\w+\.policy\.params\./, '')
  );
}

/** What a control or a legend calls it, which is always words. */
export function nameOf(path: string): string {
  const label = labelOf(path);
  if (label !== path) return label;
  const [, name, rest] = /^(?:nodes|clients|executors)\.(\D[^.]*)\.(.+)$/.exec(path) ?? [];
  return name
    ? `${inWords(rest)} of ${name}`
    : inWords(path.replace(/^faults\.(\d+)/, 'fault $1:').replace('fault 0:', 'fault'));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A label, inside a sentence. */
export function phraseOf(path: string): string {
  return labelOf(path).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
}
