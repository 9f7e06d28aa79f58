// The YAML parser reports a missing comma or bracket well after the place, and then again at every word. This finds the
// place itself.
import { CST, Lexer } from 'yaml';

export interface BracketProblem {
  at: number;
  message: string;
  /** The text to insert, and where. */
  mend?: { at: number; text: string };
}

interface Token {
  type: CST.TokenType | 'plain';
  text: string;
  at: number;
}

const CLOSERS: Record<string, string | undefined> = { '{': '}', '[': ']' };
const BLANK = ['space', 'newline', 'comment', 'doc-mode', 'byte-order-mark', 'anchor', 'tag'];

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let [at, isScalar] = [0, false];
  for (const lexeme of new Lexer().lex(text)) {
    const type: Token['type'] = isScalar ? 'plain' : (CST.tokenType(lexeme) ?? 'plain');
    const isMarker = ['scalar', 'doc-mode', 'flow-error-end'].includes(type);
    isScalar = type === 'scalar';
    if (!isScalar && !BLANK.includes(type) && lexeme !== '') tokens.push({ type, text: isMarker ? '' : lexeme, at });
    if (!isMarker) at += lexeme.length;
  }
  return tokens;
}

const isOpener = ({ type }: Token): boolean => type === 'flow-map-start' || type === 'flow-seq-start';
const isCloser = ({ type }: Token): boolean => type === 'flow-map-end' || type === 'flow-seq-end';
const isWord = ({ type }: Token): boolean => type === 'plain' || type === 'alias' || type.endsWith('quoted-scalar');
const endOf = ({ at, text }: Token): number => at + text.length;

function missingComma(at: number): BracketProblem {
  return { at: at - 1, message: 'a comma is missing after this; add it', mend: { at, text: ',' } };
}

function unclosed(opener: Token, at: number): BracketProblem {
  const closer = CLOSERS[opener.text] ?? '';
  const message = `this \`${opener.text}\` is never closed; add \`${closer}\``;
  return { at: opener.at, message, mend: { at, text: closer === '}' ? ' }' : closer } };
}

function unclosedQuote({ type, text, at }: Token): BracketProblem | undefined {
  if (!type.endsWith('quoted-scalar') || (text.length > 1 && text.endsWith(text[0]))) return undefined;
  const [line] = text.split('\n', 1);
  // Between braces, the text could end at any of the line's commas.
  const mend = /[,}\]]/.test(line) ? undefined : { at: at + line.trimEnd().length, text: text[0] };
  return { at, message: `this \`${text[0]}\` is never closed; add another where the text ends`, mend };
}

/** The first comma, quote or bracket that is missing or stray, if any is. */
export function bracketProblem(text: string): BracketProblem | undefined {
  const tokens = tokensOf(text);
  // If the brackets balance, one that seems unclosed is really a wrongly indented line.
  const surplus = tokens.filter(isOpener).length - tokens.filter(isCloser).length;
  const open: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    const [before, opener] = [tokens[index - 1], open.at(-1)];
    const quote = unclosedQuote(token);
    if (quote) return quote;
    if (!opener) {
      if (isCloser(token) && surplus < 0)
        return {
          at: token.at,
          message: `this \`${token.text}\` closes nothing; remove it, or add the bracket that it closes`,
        };
    } else if (token.type === 'flow-error-end') {
      return surplus > 0 ? unclosed(opener, endOf(before)) : undefined;
    } else if (isCloser(token)) {
      if (token.text === CLOSERS[opener.text]) open.pop();
      else if (surplus > 0) return unclosed(opener, endOf(before));
      else
        return {
          at: token.at,
          message: `this \`${token.text}\` does not close the \`${opener.text}\` before it; check the brackets`,
        };
    } else if ((isOpener(token) || isWord(token)) && (isCloser(before) || isWord(before))) {
      const isNextEntry = /^\s*\n/.test(text.slice(endOf(before), token.at)) && surplus > 0;
      if (before.type === 'plain' && !isNextEntry) return undefined;
      return isNextEntry ? unclosed(opener, endOf(before)) : missingComma(endOf(before));
    } else if (
      token.type === 'map-value-ind' &&
      before.type === 'plain' &&
      tokens[index - 2].type === 'map-value-ind'
    ) {
      // As in `name: web cores: 2`, where the value has swallowed the next key.
      const gap = /\s+\S+$/.exec(before.text.slice(0, 1000));
      if (!gap) return undefined;
      const at = before.at + gap.index;
      return gap[0].includes('\n') && surplus > 0 ? unclosed(opener, at) : missingComma(at);
    }
    if (isOpener(token)) open.push(token);
  }
  return open.length > 0 ? unclosed(open[open.length - 1], endOf(tokens[tokens.length - 1])) : undefined;
}
