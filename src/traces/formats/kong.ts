// What Kong's logging plugins write. An entry is stamped at its start, and counts milliseconds.
import { type Dialect, timing } from '../table';

export const kong: Dialect = ({ find }) => {
  const [stamp, total] = [find('started_at'), timing(find('latencies.request'), 'ms')];
  if (!stamp || !total) return undefined;
  const [own, service, status] = [timing(find('latencies.proxy'), 'ms'), find('service.name'), find('response.status')];
  return { name: 'a Kong log', stamp, marks: 'start', total, own, before: 'rest', service, status };
};
