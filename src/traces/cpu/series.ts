// Reads CPU use over time: the JSON of a Prometheus range query, or the CSV of a Grafana panel.
import { z } from 'zod';
import { fileError, formatCount } from '../error';
import { openTable } from '../open';
import { CellFault, MappedColumn } from '../rows/column';
import { startOf, type TraceFile } from '../source';
import { epochUnitOf, UNIT_NS } from '../values/instant';
import { Notation } from '../values/notation';
import { scaledDecimal } from '../values/numbers';

export interface CpuSeries {
  /** Its labels as Prometheus writes them, or its column's heading. */
  name: string;
  labels: Map<string, string>;
  /** Its values were percentages, and 100% has become one core. */
  isInPercent?: boolean;
  /** Seconds since 1970 and cores, or for a counter CPU seconds. In order of time. */
  samples: [atSeconds: number, value: number][];
}

export interface CpuFile {
  series: CpuSeries[];
  /** Its times are dates, which a dashboard writes in the viewer's time zone. */
  hasDates: boolean;
}

const MOST_CHARACTERS = 100e6;
const EXPORT = 'export a range query such as `sum by (container) (rate(container_cpu_usage_seconds_total[1m]))`';

const rangeResult = z.array(
  z.object({
    metric: z.record(z.string(), z.string()).default({}),
    values: z.array(z.tuple([z.number(), z.union([z.string(), z.number()])])),
  }),
);
/** The whole answer, its `data`, or only its `result`. */
const answer = z.union([
  z.object({ data: z.object({ result: rangeResult }) }).transform(({ data }) => data.result),
  z.object({ result: rangeResult }).transform(({ result }) => result),
  rangeResult,
]);

export async function readCpuFile(file: TraceFile): Promise<CpuFile> {
  const start = await startOf(file);
  const isJson = /^[[{]/.test(start);
  const all = start === '' ? [] : isJson ? await prometheusSeries(file) : await grafanaSeries(file);
  const series = all.filter(({ samples }) => samples.length > 0);
  if (series.length === 0)
    throw fileError(`the file holds no CPU use; check the query's labels and time, or ${EXPORT}`);
  for (const { samples } of series) samples.sort(([one], [other]) => one - other);
  return { series, hasDates: all.some(({ hasDates }) => hasDates) };
}

function tooLarge(): Error {
  return fileError(`the file is over the limit of ${formatCount(MOST_CHARACTERS)} characters; export longer steps`);
}

type ReadSeries = CpuSeries & { hasDates?: boolean };

async function prometheusSeries(file: TraceFile): Promise<ReadSeries[]> {
  let whole = '';
  for await (const { text } of file.text()) if ((whole += text).length > MOST_CHARACTERS) throw tooLarge();
  let json: unknown;
  try {
    json = JSON.parse(whole);
  } catch {
    throw fileError('the file is not whole JSON; export it again');
  }
  const { data } = answer.safeParse(json);
  if (!data) throw fileError(`the file is not the answer to a Prometheus range query; ${EXPORT}`);
  return data.map(({ metric, values }) => {
    const labels = Object.entries(metric);
    const written = labels.flatMap(([key, value]) => (key === '__name__' ? [] : `${key}=${JSON.stringify(value)}`));
    const samples = values.map(([at, value]): [number, number] => [at, Number(value)]);
    return {
      name: `{${written.join(',')}}`,
      labels: new Map(labels),
      samples: samples.filter(([, value]) => value >= 0 && value < Infinity),
    };
  });
}

/** A heading is a legend such as `web`, or labels such as `{container="web"}`. */
function labelsIn(heading: string): Map<string, string> {
  const pairs = [...heading.matchAll(/(\w{1,100})="([^"]*)"/g)].map(([, key, value]) => [key, value] as const);
  return new Map(pairs.length > 0 ? pairs : heading.split(/[\s/:]+/).map((word, at) => [`word ${at}`, word]));
}

/** Grafana writes a value with its panel's unit. */
const UNITS = /\s*(%|m|mCPU|mCores?|millicores?|cores?)$/i;

async function grafanaSeries(file: TraceFile): Promise<ReadSeries[]> {
  if ((await file.size()) > MOST_CHARACTERS) throw tooLarge();
  const table = await openTable(file, { time: { column: '1' } });
  const notation = new Notation(table, {});
  const time = new MappedColumn(table, notation, table.columns[0], ['file']);
  const rows: [string[], number][] = [];
  const sink = { row: (cells: string[], line: number) => rows.push([[...cells], line]), malformed() {}, aside() {} };
  for await (const share of table.read(sink, [...table.columns.keys()])) if (share > 1) break;

  const read = (): ReadSeries[] => {
    const all = table.columns.slice(1).map((name): ReadSeries => ({ name, labels: labelsIn(name), samples: [] }));
    for (const [cells, line] of rows) {
      const number = time.number(cells, line);
      const unit = number instanceof CellFault ? undefined : epochUnitOf(number);
      const date = time.date(cells, line);
      let atSeconds = date instanceof CellFault ? NaN : date.seconds + date.ns / 1e9;
      if (unit && !(number instanceof CellFault)) atSeconds = scaledDecimal(number, UNIT_NS[unit] / 1e9);
      if (Number.isNaN(atSeconds)) continue;
      all.forEach((series, at) => {
        const cell = cells[at + 1].trim();
        const value = notation.numbers.read(cell.replace(UNITS, ''), line);
        const suffix = UNITS.exec(cell)?.[1] ?? '';
        const factor = suffix === '%' ? 0.01 : /^m/i.test(suffix) ? 0.001 : 1;
        if (value && !value.isNegative) series.samples.push([atSeconds, scaledDecimal(value, factor)]);
        series.hasDates ||= !unit;
        series.isInPercent ||= suffix === '%';
      });
    }
    return all;
  };
  const first = read();
  return notation.isStale ? read() : first;
}
