// JMeter's CSV results. `elapsed` is the whole request in milliseconds; `Latency` is only the time to its first byte.
import { type Dialect, timing, type Aside, type RowVerdict } from '../table';

const TRANSACTION: Aside = { reason: "a transaction's total, whose requests have rows of their own" };
const SUB_SAMPLE: Aside = { reason: 'a sub-sample, which is part of the row before it' };

/** The redirects and resources of `Home` follow it as `Home-0`, `Home-1` and so on. */
function judge(): (texts: string[]) => RowVerdict {
  let parent = { label: '', thread: '', endMs: 0 };
  return ([label, message, thread, start, elapsed]) => {
    if (message.startsWith('Number of samples in transaction')) return TRANSACTION;
    const isNumbered = label.startsWith(parent.label) && /^(?:-\d+)+$/.test(label.slice(parent.label.length));
    if (isNumbered && thread === parent.thread && !(Number(start) >= parent.endMs)) return SUB_SAMPLE;
    parent = { label, thread, endMs: Number(start) + Number(elapsed) };
    return undefined;
  };
}

export const jmeter: Dialect = ({ find, values }) => {
  // Without a header, the columns are in JMeter's default order.
  const successes = values(find('column 8'));
  const isBare = successes.length > 0 && successes.every((value) => /^(?:true|false)$/i.test(value));
  const [stamp, elapsed, status] = (
    isBare ? ['column 1', 'column 2', 'column 8'] : ['timeStamp', 'elapsed', 'success']
  ).map((name) => find(name));
  const total = timing(elapsed, 'ms');
  if (!stamp || !total || !(isBare || find('responseCode', 'threadName', 'allThreads', 'Latency'))) return undefined;
  const [label, message, user] = (
    isBare ? ['column 3', 'column 5', 'column 6'] : ['label', 'responseMessage', 'threadName']
  ).map((name) => find(name));
  const columns = [label, message, user, stamp, elapsed];
  return { name: "JMeter's results", stamp, marks: 'start', total, status, user, judge: { columns, start: judge } };
};
