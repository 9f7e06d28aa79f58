// The flags with which `fit` and `import` are told how to read a recording. Each stands for a key of a trace.
import { type Command, Option } from 'commander';
import type { Mapping } from '../scenario/data';
import { WorkbenchError } from '../workbench/errors';

export interface ReadingFlags
  extends
    Partial<Record<'format' | 'time' | 'timeUnit' | 'marks' | 'duration' | 'end' | 'unit', string>>,
    Partial<Record<'server' | 'service' | 'status' | 'from' | 'to' | 'dateOrder' | 'decimal', string>> {
  filter?: string[];
  header?: boolean;
  keepNames?: boolean;
}

const UNITS = ['ns', 'us', 'ms', 's', 'min', 'h', 'd'];

export function addReadingFlags(command: Command): void {
  const options = [
    new Option('--format <line>', 'the nginx log_format or Apache LogFormat line, or a pattern with named groups'),
    new Option('--time <column>', 'the column of times; the file is then read as a plain table'),
    new Option('--time-unit <unit>', 'the unit of its numbers').choices(UNITS),
    new Option('--marks <moment>', "whether a time is a request's start or its end").choices(['start', 'end']),
    new Option('--duration <column>', 'the column of durations'),
    new Option('--end <column>', 'or the column of end times').conflicts('duration'),
    new Option('--unit <unit>', 'the unit of the durations').choices(UNITS),
    new Option('--server <column>', 'the column of servers, or none'),
    new Option('--service <column>', 'the column of services, or none'),
    new Option('--status <column>', 'the column of statuses, or none'),
    new Option('--filter <column=values>', 'keep rows with these values, or with != others; may be repeated').argParser(
      (text, earlier: string[] = []) => [...earlier, text],
    ),
    new Option('--from <time>', 'keep requests from this long after the first'),
    new Option('--to <time>', 'and before this long after it'),
    new Option('--date-order <order>', 'settles a date such as 01/02/2024').choices(['dmy', 'mdy', 'ymd']),
    new Option('--decimal <mark>', 'settles a number such as 1,234').choices(['point', 'comma']),
    new Option('--no-header', 'the table starts with its data'),
    new Option('--keep-names', 'name services after their hosts, in place of neutral names'),
  ];
  for (const option of options) command.addOption(option);
}

/** Drops the entries that were not given. Undefined if none is left. */
function given(entries: Mapping): Mapping | undefined {
  const kept = Object.entries(entries).filter(([, value]) => value !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function filterOf(conditions: string[] = []): Mapping | undefined {
  const entries = conditions.map((text) => {
    const [, column, not, listed] = /^(.+?)(!?)=(.*)$/.exec(text) ?? [];
    if (!column)
      throw new WorkbenchError('input', `--filter cannot be "${text}". Write COLUMN=VALUE, or COLUMN!=VALUE.`);
    const values = listed.split(',');
    return [column, not ? { not: values } : values] as const;
  });
  if (new Set(entries.map(([column]) => column)).size < entries.length)
    throw new WorkbenchError('input', '--filter names a column twice. List its values with commas between them.');
  return given(Object.fromEntries(entries));
}

/** As they are written in a scenario. */
export function keysIn(flags: ReadingFlags): Mapping {
  const { format, time, timeUnit, marks, dateOrder, duration, end, unit, from, to, decimal, header, keepNames } = flags;
  if (end !== undefined && time === undefined) throw new WorkbenchError('input', '--end needs --time, for the start.');
  return (
    given({
      format,
      time: given({ column: time, unit: timeUnit, marks, dateOrder }),
      cpu: given(end === undefined ? { column: duration, unit } : { from: time, to: end, unit: unit ?? timeUnit }),
      server: given({ column: flags.server }),
      service: given({ column: flags.service }),
      status: given({ column: flags.status }),
      filter: filterOf(flags.filter),
      window: given({ from, to }),
      decimal,
      header: header === false ? false : undefined,
      keepNames,
    }) ?? {}
  );
}
