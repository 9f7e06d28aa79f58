// logfmt: `key=value` pairs with spaces between them, often after a stamp and the name of the program.
import { type Dialect, type LineFormat, NOT_A_REQUEST, timing } from '../table';
import { labelledLog, type LineParser, parsedLines, QUOTED, stampOn } from './text-log';

const PAIR = new RegExp(String.raw`(?<=^| )([a-z_@][\w.-]{0,63})=(?:${QUOTED}|(\S*))`, 'gi');
const FEWEST_PAIRS = 3;

/** Keys and values, in turn. What stands before the first pair is the `time` and the `source`. */
const pairsOn: LineParser = (line) => {
  const matches = [...line.matchAll(PAIR)];
  const prefix = line.slice(0, matches[0]?.index);
  const stamp = stampOn(prefix) ?? '';
  const source = prefix.slice(prefix.indexOf(stamp) + stamp.length).trim();
  if (matches.length < FEWEST_PAIRS || /[,;\t]/.test(source)) return undefined;
  const pairs = matches.flatMap((match) => [match[1], match[2] ?? match[3]]);
  return stamp === '' ? pairs : ['time', stamp, 'source', source, ...pairs];
};

export const logfmt: LineFormat = (head) => {
  const rows = parsedLines(head, pairsOn);
  if (rows.length * 20 < head.filter((line) => line.trim() !== '').length) return undefined;
  return labelledLog(head, pairsOn);
};

/** Heroku's router stamps a request's end. `service` is the dyno's time. */
export const heroku: Dialect = ({ find }) => {
  const [stamp, own, server] = [find('time'), timing(find('service'), 'ms'), find('dyno')];
  if (!stamp || !own || !server) return undefined;
  return {
    name: "Heroku's router log",
    stamp,
    marks: 'end',
    own,
    server,
    status: find('status'),
    judge: {
      columns: [find('at'), find('host')],
      start: () => (texts) => (texts.join('') === '' ? { reason: NOT_A_REQUEST } : undefined),
    },
  };
};
