import { z } from 'zod';
import type { Finding } from '../../findings';
import { label, quoted, suggestion } from '../../options';
import { countOwnSends, defineSharedPolicy } from '../policy';
import { SCRIPT_LIMITS } from './interface';
import { ScriptRunner } from './runner';
import { readScript } from './syntax';
import { heartbeatFix, unfedIn } from './unfed';

export const script = defineSharedPolicy({
  help: 'Your own rule, as JavaScript that defines `pick(nodes)`. It runs in a sandbox, with the same view as the others.',
  roles: ['dispatcher', 'balancer'],
  readsWeights: () => true,
  options: {
    code: z.string().max(SCRIPT_LIMITS.characters).describe('The script. Write `code: |`, and indent its lines below.'),
    params: z
      .record(z.string(), z.union([z.number(), z.string(), z.boolean()]))
      .default({})
      .describe('Values that the script reads as `params.name`. Each can be swept.'),
    name: label().optional().describe('What legends and tables call it.'),
    countOwnSends,
  },
  readsLoads: true,

  /** A number after `code` in a path is a line of the script. */
  check({ code, params }, surroundings) {
    const outline = readScript(code);
    const at = (line: number | undefined, message: string): Finding => ({
      severity: 'error',
      path: line ? ['code', line] : ['code'],
      message,
    });
    if ('problem' in outline) return [at(outline.line, outline.problem)];
    const { hooks } = outline;
    const known = Object.keys(params);
    const fixFor = (name: string): string =>
      known.length > 0 ? suggestion(name, known) : `add \`params: { ${name}: 1 }\``;
    return [
      ...[...outline.params]
        .filter(([name]) => !known.includes(name))
        .map(([name, line]) => at(line, `\`params\` has no ${quoted(name)}; ${fixFor(name)}`)),
      ...known
        .filter((name) => !code.split(/[^\p{L}\p{N}_$]+/u).includes(name))
        .map((name): Finding => {
          const message = `the script never names ${quoted(name)}, so it may have no effect; check its spelling`;
          return { severity: 'warning', path: ['params', name], message };
        }),
      ...(hooks.has('onHeartbeat') && surroundings.heartbeats !== true
        ? [at(hooks.get('onHeartbeat'), `\`onHeartbeat\` needs heartbeats; ${heartbeatFix(surroundings)}`)]
        : []),
      ...unfedIn(outline, surroundings).map(([line, message]) => ({ ...at(line, message), isHarmless: true })),
      ...(hooks.has('onEnded') && surroundings.role === 'balancer'
        ? [at(hooks.get('onEnded'), '`onEnded` is for dispatchers, since no answer returns to a balancer; remove it')]
        : []),
    ];
  },

  create: ({ code, params }, context) => new ScriptRunner(code, params, context),
});
