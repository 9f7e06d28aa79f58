// How lines are told apart. Where two things vary, an ordered one takes the shade and the rest take the colour.
import { recognizeQuantity } from '../engine/quantities/units';
import type { Mapping } from '../scenario/data';
import { describeValue } from '../scenario/parameters';
import { unique } from './collections';
import { nameOf } from './labels';
import { COLORS, distinctSlots } from './palette';
import { describeParams } from './parameters';

/** One entry in the legend of a factor. */
export interface Level {
  factor: string;
  name: string;
  rank: number;
}

export interface Coding {
  /** Decides the colour, and the marker unless that is given. */
  slot: number;
  /** From 0, the faintest, to 1. Without it the colour is as the palette has it. */
  shade?: number;
  dash?: number;
  marker?: number;
  /** What each of these stands for, so that a legend can list factors in place of lines. */
  levels?: { color: Level; shade?: Level; dash?: Level };
}

/** What sets a line apart from the others. */
export interface Traits {
  experiment?: string;
  params: Mapping;
  replication?: number;
  /** The slot that it has elsewhere, and keeps where it can. */
  slot?: number;
}

interface Scale {
  path?: string;
  factor: string;
  /** In rising order. */
  names: string[];
  of(row: Traits): string | undefined;
}

/** Two or three shades keep away from the ends of the range, which are hard to see. */
const MAX_SHADE_STEP = 0.55;

function scaleOf(rows: readonly Traits[], path: string): Scale & { isOrdered: boolean } {
  const of = ({ params }: Traits): string | undefined =>
    Object.hasOwn(params, path) ? describeValue(params[path]) : undefined;
  const names = unique(rows.flatMap((row) => of(row) ?? []));
  const numbers = new Map(names.map((name) => [name, recognizeQuantity(name)?.value ?? NaN]));
  const isOrdered = ![...numbers.values()].some(Number.isNaN);
  if (isOrdered) names.sort((a, b) => Number(numbers.get(a)) - Number(numbers.get(b)));
  return { path, factor: nameOf(path), names, of, isOrdered };
}

function replicationScale(rows: readonly Traits[]): Scale | undefined {
  const numbers = unique(rows.flatMap(({ replication }) => replication ?? [])).sort((a, b) => a - b);
  if (numbers.length < 2) return undefined;
  return { factor: 'Replication', names: numbers.map(String), of: ({ replication }) => replication?.toString() };
}

function levelsOn(scale: Scale | undefined): (row: Traits) => Level | undefined {
  const levels = new Map(scale?.names.map((name, rank) => [name, { factor: scale.factor, name, rank }]));
  return (row) => levels.get(scale?.of(row) ?? '');
}

export function codingsOf(rows: readonly Traits[]): Coding[] {
  const scales = unique(rows.flatMap(({ params }) => Object.keys(params))).map((path) => scaleOf(rows, path));
  const varying = scales.filter(({ names }) => names.length > 1);
  const replications = replicationScale(rows);
  const isCrossed = rows.some((row) => [...varying, replications].filter((scale) => scale?.of(row)).length > 1);
  const isCrowded = rows.length > COLORS;
  const ordered = varying.filter(({ isOrdered }) => isOrdered).sort((a, b) => b.names.length - a.names.length);
  const fallback = isCrossed && isCrowded ? varying.at(-1) : undefined;
  const shaded = isCrossed || isCrowded ? (ordered.at(0) ?? replications ?? fallback) : undefined;
  if (!shaded) return distinctSlots(rows.map(({ slot }, index) => slot ?? index)).map((slot) => ({ slot }));

  const hasExperiments = rows.some(({ experiment }) => experiment !== rows[0].experiment);
  const colored = scales.filter((scale) => scale !== shaded && rows.some((row) => scale.of(row) !== scale.of(rows[0])));
  const paths = colored.flatMap(({ path }) => path ?? []);
  const factor = hasExperiments || colored.length !== 1 ? '' : colored[0].factor;
  const names = rows.map((row) => {
    const own = factor ? colored[0].of(row) : describeParams(row.params, paths);
    return [hasExperiments && row.experiment, own].filter(Boolean).join(': ') || (row.experiment ?? '');
  });
  const ranks = new Map(unique(names).map((name, rank) => [name, rank]));
  const wanted = new Map(names.map((name, index) => [name, rows[index].slot ?? Number(ranks.get(name))]));
  const slots = distinctSlots([...wanted.values()]);
  const [shadeOf, dashOf] = [shaded, shaded === replications ? undefined : replications].map(levelsOn);
  const step = Math.min(MAX_SHADE_STEP, 1 / (shaded.names.length - 1));
  return rows.map((row, index): Coding => {
    const color = { factor, name: names[index], rank: Number(ranks.get(names[index])) };
    const [shade, dash] = [shadeOf(row), dashOf(row)];
    return {
      slot: slots[color.rank],
      shade: shade && 0.5 + (shade.rank - (shaded.names.length - 1) / 2) * step,
      dash: dash?.rank,
      levels: { color, shade, dash },
    };
  });
}

/** A series is a run first, and then a node, client or service of it. The run has the colour, and its member the dash and marker. */
export function memberCoding(
  run: { coding: Coding; name: string },
  factor: string,
  name: string,
  rank: number,
): Coding {
  const { coding } = run;
  const levels =
    coding.levels && !coding.levels.dash ? coding.levels : { color: { factor: '', name: run.name, rank: coding.slot } };
  return { ...coding, dash: rank, marker: rank, levels: { ...levels, dash: { factor, name, rank } } };
}

/** The codings that a filter has left. A shade that they all share tells nothing apart, so they take the full colour. */
export function narrowed(codings: readonly Coding[]): Coding[] {
  const isUniform = codings.every(({ shade }) => shade === codings[0].shade);
  return codings.map((coding) => (isUniform ? { ...coding, shade: undefined } : coding));
}
