const LABELS = new Map([
  ['workload.load', 'Load'],
  ['workload.rate', 'Arrival rate'],
  ['heartbeat.interval', 'Heartbeat interval'],
  ['dispatcher.policy', 'Dispatcher policy'],
  ['balancer.policy', 'Balancer policy'],
  ['nodes.*.count', 'Nodes in each group'],
  ['services.*.replicas', 'Replicas of each service'],
  ['traffic', 'Traffic'],
  ['variant', 'Variant'],
  ['change', 'Change'],
  ['client', 'Client'],
  ['service', 'Service'],
  ['host', 'Host'],
  ['queue', 'Queue'],
]);

const STEP = /^services\.([^.]+)\.(?:steps|endpoints\.(.+?))\.(\d.*?)\.(\w+)$/;
const OF_STEPS = new Map([
  ['cpu', 'CPU time'],
  ['size', 'Cache size'],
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
      .replace(/^(services\.\D[^.]*)\.batching\./, '$1.')
      .replace(/^services\.(\D[^.]*)\.pools\.(.+)$/, 'Size of the pool $2 of $1')
      .replace(
        /^(?:services|queues)\.(\D[^.]*)\.(\D+)$/,
        (_, name: string, rest: string) => `${inWords(rest)} of ${name}`,
      )
      .replace(/^\w+\.policy\.params\./, '')
  );
}

/** What a control or a legend calls it, which is always words. */
export function nameOf(path: string): string {
  const label = labelOf(path);
  if (label !== path) return label;
  if (path === 'workload.cpu') return 'CPU time of a task';
  const [, service, endpoint, place, key] = STEP.exec(path) ?? [];
  if (key) {
    const steps = place.match(/\d+/g)?.map((index) => Number(index) + 1);
    return `${OF_STEPS.get(key) ?? inWords(key)} of ${service}${endpoint ? `.${endpoint}` : ''} in step ${steps?.join('.')}`;
  }
  const [, list, name, rest] = /^(nodes|clients|executors|hosts)\.([^.]+)\.(.+)$/.exec(path) ?? [];
  if (!name) return inWords(path.replace(/^faults\.(\d+)/, 'fault $1:').replace('fault 0:', 'fault'));
  const owner = !/^\d+$/.test(name) ? name : name === '0' ? list : `${list} ${Number(name) + 1}`;
  return rest === 'count' ? `Number of ${owner}${owner === name ? ` ${list}` : ''}` : `${inWords(rest)} of ${owner}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A label, inside a sentence. */
export function phraseOf(path: string): string {
  return uncapitalized(labelOf(path));
}

/** Leaves an abbreviation, such as CPU, as it is. */
export function uncapitalized(label: string): string {
  return label.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
}

/** What each time of a model server's step is paid for. */
export const STEP_COSTS = { perToken: 'token', perRequest: 'request', perContext: 'token of context' };
