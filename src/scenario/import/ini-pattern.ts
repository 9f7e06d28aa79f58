// OMNeT++'s wildcard keys. They never become regular expressions, whose backtracking a file could make explode.

type Token =
  | { type: 'text'; text: string }
  | { type: 'run'; crossesDots: boolean }
  | { type: 'character'; accepts: (character: string) => boolean }
  | { type: 'number'; min: number; max: number };

const TOKEN = /\*+|\?|\{\d*\.\.\d*\}|\[\d*\.\.\d*\]|\{[^{}]+\}|\\.|[^]/g;

function tokensOf(written: string): Token[] {
  if (written.startsWith('*')) return [{ type: 'run', crossesDots: written.length > 1 }];
  if (written === '?') return [{ type: 'character', accepts: (character) => character !== '.' }];
  if (written.length === 1 || written.startsWith('\\')) return [{ type: 'text', text: written.slice(-1) }];
  const inside = written.slice(1, -1);
  const [, min, max] = /^(\d*)\.\.(\d*)$/.exec(inside) ?? [];
  if (min !== undefined) {
    const range: Token = { type: 'number', min: Number(min), max: max === '' ? Infinity : Number(max) };
    return written.startsWith('[') ? [{ type: 'text', text: '[' }, range, { type: 'text', text: ']' }] : [range];
  }
  const isNegated = inside.startsWith('^');
  const spans = inside.slice(Number(isNegated)).match(/[^]-[^]|[^]/g) ?? [];
  const isAmong = (character: string): boolean =>
    spans.some((span) => character >= span[0] && character <= span.slice(-1));
  return [{ type: 'character', accepts: (character) => isAmong(character) !== isNegated }];
}

export class Pattern {
  /** Without any of these, it matches either every member of a module vector or none. */
  readonly tellsIndexesApart: boolean;
  private readonly tokens: Token[] = [];

  constructor(key: string) {
    this.tellsIndexesApart = /[\d?{]/.test(key);
    for (const token of (key.match(TOKEN) ?? []).flatMap(tokensOf)) {
      const last = this.tokens.at(-1);
      if (token.type === 'text' && last?.type === 'text') last.text += token.text;
      else this.tokens.push(token);
    }
  }

  get size(): number {
    return this.tokens.length;
  }

  /** False only if no path that ends in `ending` can match. */
  mayEndIn(ending: string): boolean {
    const last = this.tokens.at(-1);
    return last?.type !== 'text' || last.text.endsWith(ending) || ending.endsWith(last.text);
  }

  /** Follows all the ways to match at once, so the time is at most tokens × characters. */
  matches(path: string): boolean {
    let reached = [0];
    for (const token of this.tokens) {
      reached = advance(token, path, reached);
      if (reached.length === 0) return false;
    }
    return reached.at(-1) === path.length;
  }
}

/** Where in `path` a token can end if it begins at one of `starts`. Both lists rise. */
function advance(token: Token, path: string, starts: readonly number[]): number[] {
  const ends: number[] = [];
  for (const start of starts) {
    if (token.type === 'text') {
      if (path.startsWith(token.text, start)) ends.push(start + token.text.length);
    } else if (token.type === 'character') {
      if (start < path.length && token.accepts(path[start])) ends.push(start + 1);
    } else if (token.type === 'number') {
      let end = start;
      while (path[end] >= '0' && path[end] <= '9') end++;
      const value = Number(path.slice(start, end));
      if (end > start && value >= token.min && value <= token.max && ends.at(-1) !== end) ends.push(end);
    } else if (start > (ends.at(-1) ?? -1)) {
      const dot = token.crossesDots ? -1 : path.indexOf('.', start);
      for (let end = start; end <= (dot < 0 ? path.length : dot); end++) ends.push(end);
    }
  }
  return ends;
}
