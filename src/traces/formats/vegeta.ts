// The output of `vegeta encode`. A result is stamped at its start, and counts nanoseconds.
import { type Dialect, timing } from '../table';

export const vegeta: Dialect = ({ find }) => {
  const [stamp, total] = [find('timestamp'), timing(find('latency'), 'ns')];
  if (!stamp || !total || !find('attack') || !find('seq')) return undefined;
  return { name: "Vegeta's results", stamp, marks: 'start', total, status: find('code') };
};
