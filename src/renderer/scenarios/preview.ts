import type { Outline } from '../../engine/model';
import type { Diagnostic } from '../../scenario/diagnostics';
import { readScenario } from '../../scenario/read';
import type { TraceAnswers } from '../../scenario/trace-sections';
import { workOf } from '../../scenario/work';

export interface Preview {
  name?: string;
  description?: string;
  /** Of the first point. */
  outline: Outline;
  loads: [least: number, most: number];
  points: number;
  replications: number;
  /** A guess, in a search. */
  runs: number;
  isSearch: boolean;
  tasks: number;
  events: number;
}

export interface Checked {
  text: string;
  diagnostics: Diagnostic[];
  wanted: string[];
  preview?: Preview;
}

export function check(text: string, answers: TraceAnswers): Checked {
  const { diagnostics, plan, wanted } = readScenario(text, [], answers);
  if (!plan) return { text, diagnostics, wanted };
  const { points, replications } = plan;
  const [{ scenario, outline }] = points;
  const loads = points.map((point) => point.outline.offeredLoad).sort((a, b) => a - b);
  const preview: Preview = {
    name: scenario.name,
    description: scenario.description,
    outline,
    loads: [loads[0], loads[loads.length - 1]],
    points: points.length,
    replications,
    isSearch: plan.search !== undefined,
    ...workOf(plan),
  };
  return { text, diagnostics, wanted, preview };
}
