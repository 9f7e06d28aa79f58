// What is drawn of a run, from its model's outline. It knows no model by name.
import type { CallGraph } from '../../engine/call-graph';
import type { Tier } from '../../engine/model';
import { MODELS } from '../../engine/models';
import { scenarioOf } from '../../scenario/point';
import { AnalysisError } from '../comparison';
import { linksOf, MOST_DRAWN } from '../diagram/calls';
import { layOutIn } from '../diagram/layout';
import { counted } from '../format';
import type { FinishedRun } from '../runs';
import { tracksOf } from '../series';
import type { Place, Stage } from './types';

type Track = { name: string; members: number; first: number };

/** Sizes in a layout, whose text is 12 high. */
export const GRAPH_BOX = { height: 104, queueHeight: 58, leastWidth: 104, mostWidth: 220, unitWidth: 14 };

export interface Staged {
  stage: Stage;
  /** Of the first member of each unit, among the run's nodes. */
  firsts: number[];
  nodeNames: string[];
  graph?: CallGraph;
}

export function stageOf({ point, summary, details }: FinishedRun): Staged {
  const scenario = scenarioOf(point.settings);
  const model = MODELS[scenario.model];
  const { tiers, graph } = model.outline(scenario);
  let next = 0;
  const tracks = tracksOf(details().series, 'cpuQueue')
    .slice(1)
    .map((track) => ({ ...track, first: (next += track.members) - track.members }));
  if (tracks.length === 0) throw new AnalysisError('This run has no series for its nodes, so it cannot be played.');
  const owners = summary.scopes?.filter(({ nodes }) => nodes) ?? [];
  const ownerOf = ({ first }: Track): string | undefined =>
    owners.findLast(({ nodes }) => (nodes?.first ?? 0) <= first)?.name;
  return {
    stage: graph ? graphStage(graph, tracks, ownerOf) : fanStage(tiers, tracks),
    firsts: tracks.map(({ first }) => first),
    nodeNames: model.nodes(scenario).names,
    graph,
  };
}

/** The nodes are the tier that has cores, and the tier before it sends them their tasks. */
function fanStage(tiers: readonly Tier[], tracks: readonly Track[]): Stage {
  const index = tiers.findIndex(({ boxes }) => boxes.some(({ cores }) => cores));
  const { title = 'Arrivals', boxes: senders = [] } = (tiers[index - 1] ?? {}) as Partial<Tier>;
  let next = 0;
  const groups = (tiers[index]?.boxes ?? []).map((box) => ({ ...box, first: (next += box.count) - box.count }));
  const detail = senders.map(({ name, count }) => (count > 1 ? `${name} × ${count}` : name)).join(', ');
  const units = tracks.map(({ name, members, first }) => {
    const group = groups.findLastIndex((each) => each.first <= first);
    return { name, members, cores: members === 1 ? groups[group]?.cores : undefined, place: 1 + group };
  });
  return {
    places: [
      { name: title, detail, isSource: true },
      ...groups.map(({ name, count }) => ({
        name: count > 1 ? `${name} × ${count.toLocaleString('en')}` : name,
        detail: '',
        isSource: false,
      })),
    ],
    units,
    links: units.map(({ place }) => ({ from: 0, to: place })),
  };
}

function graphStage(graph: CallGraph, tracks: readonly Track[], ownerOf: (track: Track) => string | undefined): Stage {
  const { clients, services, queues = [] } = graph;
  const arrows = linksOf(graph);
  if (clients.length + services.length + queues.length > MOST_DRAWN.services || arrows.length > MOST_DRAWN.calls)
    throw new AnalysisError(
      `A playback draws at most ${MOST_DRAWN.services} clients, services and queues, and ${MOST_DRAWN.calls} arrows.`,
    );
  const ids = Object.entries({ client: clients, service: services, queue: queues }).flatMap(([kind, list]) =>
    list.map(({ name }) => `${kind}:${name}`),
  );
  const places: Place[] = [
    ...clients.map(({ name, users }) => ({ name, detail: users ? counted(users, 'user') : '', isSource: true })),
    ...services.map(({ name, host }) => ({ name, detail: host ? `on ${host}` : '', isSource: false })),
    ...queues.map(({ name }, queue) => ({ name: `Queue ${name}`, detail: '', isSource: false, queue })),
  ];
  const units = tracks.map((track) => ({
    name: track.name,
    members: track.members,
    place: ids.indexOf(`service:${ownerOf(track)}`),
    ...(services.some(({ name, serving }) => serving && name === ownerOf(track)) && { hasBatch: true }),
  }));
  const links = arrows.map(({ from, to }) => ({ from: ids.indexOf(from), to: ids.indexOf(to) }));
  const widths = places.map(({ name, detail, isSource, queue }, place) => {
    const needed = Math.max(
      7.4 * name.length + 24,
      queue === undefined ? 0 : 128,
      services[place - clients.length]?.serving ? 160 : 0,
      isSource || !detail ? 0 : 6.4 * detail.length + 96,
      GRAPH_BOX.unitWidth * units.filter((unit) => unit.place === place).length + 16,
    );
    return Math.min(GRAPH_BOX.mostWidth, Math.max(isSource ? 72 : GRAPH_BOX.leastWidth, needed));
  });
  const heights = places.map(({ isSource, queue }) =>
    isSource ? 40 : queue === undefined ? GRAPH_BOX.height : GRAPH_BOX.queueHeight,
  );
  return {
    places,
    units,
    links,
    layout: layOutIn('LR', { widths, heights, arrows: links.map(({ from, to }) => [from, to]) }),
  };
}
