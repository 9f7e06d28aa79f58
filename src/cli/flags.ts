import { type Command, InvalidArgumentError, Option } from 'commander';
import { parse } from 'yaml';
import type { Override } from '../scenario/overrides';
import type { Shard } from '../workbench/store/submission';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

function splitAssignment(text: string): [path: string, value: string] {
  const [, path, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (path === undefined) throw new InvalidArgumentError('Write PATH=VALUE, such as workload.load=0.9.');
  return [path.trim(), value];
}

export function setOption(): Option {
  return new Option('--set <path=value>', 'replace a value of the scenario; may be repeated').argParser(
    (text, earlier: Override[] = []) => {
      const [path, value] = splitAssignment(text);
      try {
        return [...earlier, { path, value: parse(value, { logLevel: 'error' }) as unknown }];
      } catch {
        throw new InvalidArgumentError('The value is not valid YAML; quote it, or close its brackets.');
      }
    },
  );
}

/** Commander would keep only the last value. A flag that collects its values says "may be repeated" in its help. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options) {
    if (!option.required || option.description.includes('may be repeated')) continue;
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1) command.error(`error: option '${option.flags}' takes one value, so give it only once`);
    });
  }
}

export function whereOption(): Option {
  return new Option('--where <path=value>', 'keep only these sweep points; may be repeated').argParser(
    (text, earlier: Record<string, string> = {}) => {
      const [path, value] = splitAssignment(text);
      if (Object.hasOwn(earlier, path)) throw new InvalidArgumentError(`Give only one value for ${path}.`);
      return { ...earlier, [path]: value };
    },
  );
}

export function lastingOption(): Option {
  return new Option('--lasting', "replace the replay of a model server's benchmark by a lasting load like it");
}

export function configOption(): Option {
  return new Option('--config <name>', 'the section of an omnetpp.ini');
}

export function workspaceOption(): Option {
  return new Option('--workspace <file>', "a workspace other than the app's");
}

export function jobsOption(): Option {
  return new Option('--jobs <n>', 'runs at once (default: up to one for each core)').argParser(wholeNumber(1, 1024));
}

export function shardOf(text: string): Shard {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Write K/N with K from 1 to N, such as 3/8.');
}

export function matching(pattern: RegExp, example: string): (text: string) => string {
  return (text) => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(`Write it like ${example}.`);
  };
}
