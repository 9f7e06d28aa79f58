import type { SignalUnit } from '../../engine/result';
import { decimalsFor, formatNumber, median, scaleFor } from '../format';
import type { Estimate } from '../statistics/intervals';

export interface Cell {
  text: string;
  /** The half-width of the 95% interval, as text. */
  margin?: string;
  /** Unrounded, in the column's unit. */
  exact?: { value: number; margin: number | null };
  /** Shows a group's colour and marker. */
  slot?: number;
  /** Why the value is in doubt. */
  caution?: string;
  /** Plain words that go with the value, such as "within noise". */
  remark?: string;
}

export interface Column {
  title: string;
  /** A heading that neighbouring columns share. */
  section?: string;
  unit?: string;
  isNumeric?: boolean;
  cells: Cell[];
}

export interface Table {
  title: string;
  columns: Column[];
  note: string;
}

export function textColumn(title: string, texts: readonly string[]): Column {
  return { title, cells: texts.map((text) => ({ text })) };
}

export type Measured = Pick<Estimate, 'mean' | 'margin'> | null;

export function exactly(value: number | null | undefined): Measured {
  return value === null || value === undefined ? null : { mean: value, margin: null };
}

function typicalOf(values: readonly Measured[]): number {
  return median(values.flatMap((value) => (value?.mean ? [Math.abs(value.mean)] : [])));
}

/** Numbers in one unit and with the same decimals, so that they line up. `like` chooses both in place of the values. */
export function numberColumn(title: string, unit: SignalUnit, values: readonly Measured[], like = values): Column {
  const typical = typicalOf(like);
  const scale = scaleFor(unit, typical);
  const areWhole =
    unit !== 's' && unit !== 'share' && values.every((value) => Number.isInteger(value?.mean ?? 0) && !value?.margin);
  const decimals = areWhole ? 0 : Math.min(unit === 'share' ? 2 : 4, decimalsFor(typical * scale.factor));
  const cells = values.map((measured): Cell => {
    if (!measured) return { text: '–' };
    const exact = {
      value: measured.mean * scale.factor,
      margin: measured.margin === null ? null : measured.margin * scale.factor,
    };
    // A value far below the others keeps two digits of its own rather than reading as 0.
    const own = areWhole || unit === 'share' ? decimals : Math.max(decimals, Math.min(6, decimalsFor(exact.value) - 1));
    return {
      text: formatNumber(exact.value, own),
      margin: exact.margin === null ? undefined : formatNumber(exact.margin, own),
      exact,
    };
  });
  return { title, unit: scale.unit, isNumeric: true, cells };
}

export function rowsOf({ columns }: Table): Cell[][] {
  return (columns[0]?.cells ?? []).map((_, row) => columns.map(({ cells }) => cells[row]));
}
