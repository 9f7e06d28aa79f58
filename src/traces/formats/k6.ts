// k6's `--out csv` and `--out json`: a row for each metric of each request, stamped at its end, in milliseconds.
import { type Dialect, onlyWith, timing } from '../table';

export const k6: Dialect = ({ find }) => {
  const isJson = find('metric') !== undefined && find('data.time') !== undefined;
  const metric = find(isJson ? 'metric' : 'metric_name');
  const stamp = find(isJson ? 'data.time' : 'timestamp');
  const total = timing(find(isJson ? 'data.value' : 'metric_value'), 'ms');
  if (!metric || !stamp || !total) return undefined;
  const judge = onlyWith(metric, 'http_req_duration');
  return { name: "k6's results", stamp, marks: 'end', total, status: find('data.tags.status', 'status'), judge };
};
