// Caddy's access log. An entry is stamped when it is written, and counts seconds.
import { type Dialect, onlyWith, timing } from '../table';

export const caddy: Dialect = ({ find, values }) => {
  const stamp = find('ts');
  // It can be set to count milliseconds. Its clock has nanoseconds, so those have six decimals where seconds have nine.
  const decimals = values(find('duration')).map((text) => /\.(\d+)$/.exec(text)?.[1].length ?? 0);
  const isMs =
    decimals.length >= 20 && Math.max(...decimals) === 6 && values(find('duration')).some((text) => Number(text) >= 1);
  const total = timing(find('duration'), isMs ? 'ms' : 's');
  if (!stamp || !total || !find('request.uri', 'request.method', 'request.host')) return undefined;
  // A proxy's errors and debugging notes have a duration too, and would count a request twice.
  const message = find('msg');
  return {
    name: 'a Caddy log',
    stamp,
    marks: 'end',
    total,
    isUnitASetting: true,
    status: find('status'),
    judge: message === undefined ? undefined : onlyWith(message, 'handled request'),
    assumed: isMs
      ? 'the durations have six decimals, and so are read as milliseconds; if that is wrong, give `cpu: { unit: s }`'
      : undefined,
  };
};
