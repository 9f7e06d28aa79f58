// What is typed into the fit dialog, and the facts that it stands for.
import { toRaw } from 'vue';
import { SERVER_FIELDS, type ServerFact, serverPathOf } from '../../traces/fit/server-facts';
import { BY_SERVICE, type Known, OTHERS, type ServiceFact } from '../../traces/fit/known';

/** As they are typed. */
export interface Answers extends Record<ServiceFact, Map<string, string>> {
  hostCores: string;
  sampled: string;
  /** The corrected service, by the name of a series of the CPU file. */
  match: Map<string, string>;
  server: ServerAnswers;
  /** What an earlier fit was given, and has no field. */
  set: Known['set'];
}

/** What is known of a model server. */
export type ServerAnswers = Record<ServerFact, string>;

const SERVER_FACTS = Object.keys(SERVER_FIELDS) as ServerFact[];

/** Undefined for an empty field, and NaN for a wrong one. vLLM logs its sizes with commas. */
function countIn(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  return /^[1-9]\d{0,2}(?:[,_ ]?\d{3}){0,3}$/.test(text.trim()) ? Number(text.replace(/\D/g, '')) : NaN;
}

type Fact = ServiceFact | 'hostCores' | 'sampled';

const WHOLE = 'a whole number from 1';
const CORES = 'cores, such as 0.5 or 500m';

export const FACTS: Record<Fact, { label: string; help: string; form: string }> = {
  cores: { label: 'Cores', help: 'The cores that each replica can run on', form: WHOLE },
  threads: { label: 'Threads', help: 'The workers or threads of each replica', form: WHOLE },
  limit: { label: 'CPU limit', help: "The CPU limit of each replica's container, in cores", form: CORES },
  cpu: { label: 'CPU use', help: 'The mean of the cores in use, over all replicas together', form: CORES },
  hostCores: { label: 'Cores of a shared host', help: 'Where the replicas share a machine', form: WHOLE },
  sampled: { label: 'Share recorded', help: 'Where only some requests were recorded', form: 'a share, such as 1%' },
};

/** Undefined for an empty field, and NaN for a wrong one. */
export function numberIn(fact: Fact, text = ''): number | undefined {
  if (text.trim() === '') return undefined;
  const [, digits, unit] = /^(\d+\.?\d*|\.\d+)\s*([m%]?)$/.exec(text.trim()) ?? [];
  const value = Number(digits) / (unit === 'm' ? 1000 : unit === '%' ? 100 : 1);
  const isRight =
    fact === 'sampled'
      ? unit !== 'm' && value >= 1e-6 && value <= 1
      : FACTS[fact].form === WHOLE
        ? unit === '' && Number.isInteger(value) && value >= 1
        : unit !== '%' && value >= 0.001;
  return isRight && value <= 1e6 ? value : NaN;
}

/** What is wrong with the first field that cannot be read. */
export function mistakeIn(answers: Answers): string | undefined {
  const count = SERVER_FACTS.find((fact) => Number.isNaN(countIn(answers.server[fact])));
  if (count) return `For “${SERVER_FIELDS[count].label}”, write ${WHOLE}, or nothing.`;
  const wrong = (Object.keys(FACTS) as Fact[]).find((fact) => {
    const typed = answers[fact];
    return [...(typeof typed === 'string' ? [typed] : typed.values())].some((text) =>
      Number.isNaN(numberIn(fact, text)),
    );
  });
  const hint = wrong === 'cores' ? ' A part of a core is a “CPU limit”.' : '';
  return wrong && `For “${FACTS[wrong].label}”, write ${FACTS[wrong].form}, or nothing.${hint}`;
}

export function answersOf({ hostCores, sampled, cpuFile, set = {}, ...known }: Known = {}): Answers {
  const shown = SERVER_FACTS.map(serverPathOf).filter((path) => typeof set[path] === 'number');
  const server = SERVER_FACTS.map((fact) => [
    fact,
    shown.includes(serverPathOf(fact)) ? String(set[serverPathOf(fact)]) : '',
  ]);
  const typed = (fact: ServiceFact): Map<string, string> =>
    new Map(Object.entries(known[fact] ?? {}).map(([service, value]) => [service, String(value)]));
  return {
    cores: typed('cores'),
    threads: typed('threads'),
    limit: typed('limit'),
    cpu: typed('cpu'),
    hostCores: String(hostCores ?? ''),
    sampled: sampled === undefined ? '' : `${Number((100 * sampled).toPrecision(12))}%`,
    match: new Map(Object.entries(cpuFile?.match ?? {})),
    server: Object.fromEntries(server) as ServerAnswers,
    set: Object.fromEntries(Object.entries(set).filter(([path]) => !shown.includes(path))),
  };
}

/** Leaves out the fields that cannot be read. */
export function knownOf(answers: Answers, cpuFile?: { name: string; sha256: string }): Known {
  const known: Known = {};
  for (const fact of BY_SERVICE) {
    const entries = [...answers[fact]].flatMap(([service, text]) => {
      const value = numberIn(fact, text);
      return value ? [[service, value] as const] : [];
    });
    if (entries.length > 0) known[fact] = Object.fromEntries(entries);
  }
  for (const fact of ['hostCores', 'sampled'] as const) known[fact] = numberIn(fact, answers[fact]) || undefined;
  const counts = SERVER_FACTS.flatMap((fact) => {
    const count = countIn(answers.server[fact]);
    return count ? [[serverPathOf(fact), count] as const] : [];
  });
  // A proxy of Vue's cannot be sent to the host.
  const set = { ...toRaw(answers.set), ...Object.fromEntries(counts) };
  if (Object.keys(set).length > 0) known.set = set;
  const match = answers.match.size > 0 ? Object.fromEntries(answers.match) : undefined;
  return { ...known, cpuFile: cpuFile && { file: cpuFile.name, sha256: cpuFile.sha256.slice(0, 12), match } };
}

/** A lone service has no row for every service, so its own field stands for both. */
export function typedFor(answers: Answers, fact: ServiceFact, service: string, isAlone: boolean): string | undefined {
  return answers[fact].get(service) ?? (isAlone ? answers[fact].get(OTHERS) : undefined);
}
