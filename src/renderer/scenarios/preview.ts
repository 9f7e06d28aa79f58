import { bottleneckInWords, callDiagram, saturationInWords } from '../../analysis/diagram/calls';
import type { Diagram } from '../../analysis/diagram/diagram';
import { type DiagramLayout, layOut, shapeOf } from '../../analysis/diagram/layout';
import { describeParams } from '../../analysis/parameters';
import { pointToTry } from '../../analysis/trial';
import type { CallGraph } from '../../engine/call-graph';
import type { Outline } from '../../engine/model';
import type { Diagnostic } from '../../scenario/diagnostics';
import { readScenario } from '../../scenario/read';
import { messagesByEntry } from '../../scenario/source';
import type { TraceAnswers } from '../../scenario/trace-sections';
import { workOf } from '../../scenario/work';

export interface Preview {
  name?: string;
  description?: string;
  /** Of the point that a trial tries. */
  outline: Outline;
  /** Its swept values, in words. */
  drawnAt: string;
  /** Where the outline has a call graph. */
  calls?: { diagram: Diagram; layout: DiagramLayout; limits: string[] };
  loads: [least: number, most: number];
  isOverloaded: boolean;
  points: number;
  replications: number;
  /** A guess, in a search. */
  runs: number;
  isSearch: boolean;
  /** With `precision`, further replications may follow. */
  mayGrow: boolean;
  tasks: number;
  events: number;
}

export interface Checked {
  text: string;
  diagnostics: Diagnostic[];
  wanted: string[];
  preview?: Preview;
}

/** Most edits change only numbers, and a large graph takes a while to lay out. */
let laidOut: { shape: string; layout: DiagramLayout } | undefined;

function callsOf(graph: CallGraph, text: string, warnings: Diagnostic[]): Preview['calls'] {
  const ofQueues = graph.queues && messagesByEntry(text, 'queues', warnings);
  const diagram = callDiagram(graph, messagesByEntry(text, 'services', warnings), ofQueues);
  const shape = shapeOf(diagram);
  if (laidOut?.shape !== JSON.stringify(shape)) laidOut = { shape: JSON.stringify(shape), layout: layOut(shape) };
  const limits = [bottleneckInWords(graph) ?? [], saturationInWords(graph)].flat();
  return { diagram, layout: laidOut.layout, limits };
}

export function check(text: string, answers: TraceAnswers, point: string | null): Checked {
  const { diagnostics, plan, wanted } = readScenario(text, [], answers);
  if (!plan) return { text, diagnostics, wanted };
  const { points, replications } = plan;
  const { scenario, outline, params } = points[pointToTry(plan, point)];
  const loads = points.map((each) => each.outline.offeredLoad).sort((a, b) => a - b);
  const preview: Preview = {
    name: scenario.name,
    description: scenario.description,
    outline,
    drawnAt: describeParams(params),
    calls: outline.graph && callsOf(outline.graph, text, diagnostics),
    loads: [loads[0], loads[loads.length - 1]],
    // A search is expected to have some overloaded points, so it counts as overloaded only if all are.
    isOverloaded: points[plan.search ? 'every' : 'some'](
      ({ outline: own }) => (own.openLoads?.whole ?? own.offeredLoad) >= 1,
    ),
    points: points.length,
    replications,
    isSearch: plan.search !== undefined && plan.search.kind !== 'sensitivity',
    mayGrow: plan.precision !== undefined,
    ...workOf(plan),
  };
  return { text, diagnostics, wanted, preview };
}
