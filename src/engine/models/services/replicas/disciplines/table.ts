import type { z } from 'zod';
import { OldestFirst, type WaitQueue } from '../wait-queues';
import { fifo, lifo } from './cores';
import type { CpuPort, Discipline, DisciplineKind } from './discipline';
import { priority, srpt } from './preemptive';
import { processorSharing } from './processor-sharing';
import { roundRobin } from './round-robin';

/** A new discipline is a file beside this one, and an entry here. */
const DISCIPLINES = [fifo, lifo, priority, srpt, processorSharing, roundRobin] as const;

type SchemaOfDiscipline = (typeof DISCIPLINES)[number]['schema'];
export type DisciplineOptions = z.output<SchemaOfDiscipline>;
export const DISCIPLINE_SCHEMAS = DISCIPLINES.map(({ schema }) => schema) as [
  SchemaOfDiscipline,
  ...SchemaOfDiscipline[],
];

const BY_TYPE = new Map<string, DisciplineKind>(DISCIPLINES.map((kind) => [kind.schema.shape.type.value, kind]));

export function disciplineOf(options: DisciplineOptions, port: CpuPort): Discipline {
  // Where nothing ever waits, all disciplines are alike.
  const type = port.replica.cores === Infinity ? 'fifo' : options.type;
  return (BY_TYPE.get(type) as DisciplineKind).create(port, options);
}

export function threadQueueOf({ type }: DisciplineOptions): WaitQueue {
  return BY_TYPE.get(type)?.threadQueue?.() ?? new OldestFirst();
}
