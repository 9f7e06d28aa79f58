import type { Outline } from '../../engine/model';
import type { Diagnostic } from '../../scenario/diagnostics';
import { readScenario } from '../../scenario/read';

export interface Preview {
  name?: string;
  description?: string;
  /** Of the first point. */
  outline: Outline;
  loads: [least: number, most: number];
  points: number;
  replications: number;
  tasks: number;
  events: number;
}

export interface Checked {
  text: string;
  diagnostics: Diagnostic[];
  preview?: Preview;
}

export function check(text: string): Checked {
  const { diagnostics, plan } = readScenario(text);
  if (!plan) return { text, diagnostics };
  const { points, replications } = plan;
  const [{ scenario, outline }] = points;
  const loads = points.map((point) => point.outline.offeredLoad).sort((a, b) => a - b);
  const total = (key: 'expectedTasks' | 'expectedEvents'): number =>
    replications * points.reduce((sum, point) => sum + point.outline[key], 0);
  const preview: Preview = {
    name: scenario.name,
    description: scenario.description,
    outline,
    loads: [loads[0], loads[loads.length - 1]],
    points: points.length,
    replications,
    tasks: total('expectedTasks'),
    events: total('expectedEvents'),
  };
  return { text, diagnostics, preview };
}
