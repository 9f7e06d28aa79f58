// The Standard Workload Format of the Parallel Workloads Archive: `;` comments, and 18 numbers for each job.
import { formatCount } from '../error';
import type { LineFormat, LineTable, Watcher } from '../table';
import { isRemark } from '../values/cells';

const SWF_COLUMNS = [
  'job',
  'submit_time',
  'wait_time',
  'run_time',
  'processors',
  'average_cpu_time',
  'used_memory',
  'requested_processors',
  'requested_time',
  'requested_memory',
  'status',
  'user',
  'group',
  'executable',
  'queue',
  'partition',
  'preceding_job',
  'think_time',
];

export const SWF_MAPPING = {
  time: { column: 'submit_time', unit: 's' },
  cpu: { column: 'run_time', unit: 's' },
} as const;

/** What a field holds when the log does not know it. */
export const SWF_MISSING = /^-1(?:\.0*)?$/;

/** Statuses 2 to 4 mark the parts of a job that was swapped out. The whole job has a line of its own. */
function isPartialExecution(fields: readonly string[]): boolean {
  return /^[234](?:\.0*)?$/.test(fields[SWF_COLUMNS.indexOf('status')]);
}

/** What the job was given, or else what it asked for. */
function processorsOf(fields: readonly string[]): number {
  const given = Number(fields[SWF_COLUMNS.indexOf('processors')]);
  return given > 0 ? given : Number(fields[SWF_COLUMNS.indexOf('requested_processors')]);
}

/** The fields of one line, however many. A comment or a blank line has none. */
function swfFields(line: string): string[] {
  const commentAt = line.indexOf(';');
  const data = (commentAt < 0 ? line : line.slice(0, commentAt)).trim();
  return data === '' ? [] : data.split(/\s+/);
}

/** Whether the first lines of a file are SWF. */
function isSwf(lines: readonly string[]): boolean {
  const records = lines.map(swfFields).filter((fields) => fields.length > 0);
  const isNumbers = (fields: string[]): boolean => fields.every((field) => /^-?\d+(?:\.\d*)?$/.test(field));
  const isJob = (fields: string[]): boolean => fields.length === SWF_COLUMNS.length && isNumbers(fields);
  // Without the comments, a first line of names makes it a table that happens to have 18 columns.
  if (!lines.some((line) => /^\s*;\s+\w+:/.test(line))) return records.length > 0 && isJob(records[0]);
  return records.some(isJob) || records.every((fields) => fields.length > 1 && isNumbers(fields));
}

function parallelJobs(): Watcher {
  let jobs = 0;
  let most = 1;
  return {
    see(cells) {
      const processors = processorsOf(cells);
      if (!(processors > 1)) return;
      jobs++;
      most = Math.max(most, processors);
    },
    remark: () =>
      jobs === 0
        ? undefined
        : `${jobs === 1 ? '1 job ran on' : `${formatCount(jobs)} jobs ran on up to`} ${formatCount(most)} processors, but a task takes one core here, so the load is lower than the log's; \`filter: { processors: 1 }\` keeps only the serial jobs`,
  };
}

function swfTable(): LineTable {
  return {
    format: 'swf',
    columns: [...SWF_COLUMNS],
    presumesPoint: true,
    watch: parallelJobs,
    scan: (sink) => ({
      push({ lines, firstLine }) {
        for (let index = 0; index < lines.length; index++) {
          const fields = swfFields(lines[index]);
          if (fields.length === 0 || isRemark(fields[0])) continue;
          const line = firstLine + index;
          if (fields.length !== SWF_COLUMNS.length) {
            sink.malformed(`not the ${SWF_COLUMNS.length} fields of SWF`, line, fields.join(' '));
          } else if (isPartialExecution(fields)) sink.aside('a partial execution (status 2 to 4)', line);
          else sink.row(fields, line);
        }
      },
    }),
  };
}

export const swf: LineFormat = (head) => (isSwf(head.filter((line) => !isRemark(line))) ? swfTable() : undefined);
