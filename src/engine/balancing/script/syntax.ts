// Parses a script without running it, so that the editor can mark its errors and a failure can name its line.
import { type AnyNode, type Node, parse, type Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import { nameOf, SCRIPT_FUNCTIONS, SCRIPT_HOOKS } from './interface';

export interface ScriptOutline {
  /** The hooks that it defines, each with its line. */
  hooks: Map<string, number>;
  /** The names read as `params.name`, each with its line. */
  params: Map<string, number>;
  /** What it reads of `view`, `own` and `request`, such as `view.held`, each with its line. */
  reads: Map<string, number>;
  /** Unused functions that are named like hooks but are not hooks, each with its line. */
  uncalled: Map<string, number>;
  /**
   * The instrumented code, with the same line numbers. Each loop, and each `return` of `pick`, stores its line in
   * `$line`.
   */
  marked: string;
}

export interface ScriptProblem {
  line?: number;
  problem: string;
}

const HOOKS = Object.keys(SCRIPT_HOOKS).map(nameOf);
const LENT = Object.keys(SCRIPT_FUNCTIONS).map(nameOf);

function lineOf({ loc }: Node): number {
  return loc?.start.line ?? 1;
}

function outlineOf(program: Program, code: string): ScriptOutline {
  const declared = program.body.flatMap((statement): { name: string; value: Node }[] => {
    if (statement.type === 'FunctionDeclaration') return [{ name: statement.id.name, value: statement }];
    if (statement.type !== 'VariableDeclaration') return [];
    return statement.declarations.flatMap(({ id, init }) =>
      id.type === 'Identifier' && init ? [{ name: id.name, value: init }] : [],
    );
  });
  const pick = declared.findLast(({ name }) => name === 'pick')?.value;
  const params = new Map<string, number>();
  const reads = new Map<string, number>();
  /** The names that the script uses, and the names that it declares itself. */
  const [used, bound] = [new Set<string>(), new Set<string>()];
  const insertions: [at: number, text: string][] = [];
  const mark = (statement: Node): void =>
    void insertions.push([statement.start, `{$line=${lineOf(statement)};`], [statement.end, '}']);
  // QuickJS attributes an error in a loop's head to the previous statement, so insert a statement on the loop's line.
  const markLoop = (loop: Node, _: unknown, ancestors: Node[]): void =>
    mark(ancestors[ancestors.slice(0, -1).findLastIndex(({ type }) => type !== 'LabeledStatement') + 1] ?? loop);
  const noteRead = (object: AnyNode | null | undefined, key: AnyNode, isComputed: boolean): void => {
    const property = key.type === 'Literal' ? key.value : key.type === 'Identifier' && !isComputed && key.name;
    if (object?.type !== 'Identifier' || typeof property !== 'string') return;
    const [found, name] = object.name === 'params' ? [params, property] : [reads, `${object.name}.${property}`];
    found.set(name, found.get(name) ?? lineOf(key));
  };
  ancestor(program, {
    MemberExpression: ({ object, property, computed }) => noteRead(object, property, computed),
    VariableDeclarator({ id, init }) {
      // A parameter with a default, as in `{ limit = 3 } = params`, is allowed to be absent.
      for (const part of id.type === 'ObjectPattern' ? id.properties : [])
        if (part.type === 'Property' && part.value.type !== 'AssignmentPattern')
          noteRead(init, part.key, part.computed);
    },
    Identifier: ({ name }) => void used.add(name),
    Pattern: (pattern) => void (pattern.type === 'Identifier' && bound.add(pattern.name)),
    ReturnStatement(statement, _, ancestors) {
      if (ancestors.findLast(({ type }) => type.includes('Function')) === pick) mark(statement);
    },
    WhileStatement: markLoop,
    DoWhileStatement: markLoop,
    ForStatement: markLoop,
  });
  const marked = insertions
    .sort(([a], [b]) => a - b)
    .map(([at, text], index) => text + code.slice(at, insertions[index + 1]?.[0]));
  const hooks = declared.filter(({ name }) => HOOKS.includes(name));
  const uncalled = declared.filter(
    ({ name, value }) =>
      /^on[A-Z_]|^on(ended|heartbeat)$/.test(name) &&
      value.type.includes('Function') &&
      !HOOKS.includes(name) &&
      !used.has(name),
  );
  return {
    reads: new Map([...reads].filter(([name]) => LENT.includes(name) && !bound.has(name.split('.')[0]))),
    uncalled: new Map(uncalled.map(({ name, value }) => [name, lineOf(value)])),
    hooks: new Map(hooks.map(({ name, value }) => [name, lineOf(value)])),
    params,
    marked: code.slice(0, insertions[0]?.[0]) + marked.join(''),
  };
}

export function readScript(code: string): ScriptOutline | ScriptProblem {
  try {
    const outline = outlineOf(parse(code, { ecmaVersion: 2023, locations: true, strict: true }), code);
    return outline.hooks.has('pick') ? outline : { problem: 'the script must define `function pick(nodes)`' };
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    if (!loc || /stack/.test(message)) return { problem: 'the script nests too deeply' };
    return { line: loc.line, problem: `the script is not valid JavaScript: ${message.replace(/ \(\d+:\d+\)$/, '')}` };
  }
}
