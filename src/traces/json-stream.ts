// Streams the values at some paths of a JSON text of any size.
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { formatCount, fileError, TraceError } from './error';
import type { TraceFile } from './source';

/** `owners` are the objects and arrays around the value, the outermost first. They are emptied as the file is read. */
export type OnValue = (value: unknown, key: string | number | undefined, owners: unknown[]) => void;

/** Keeps a number as text where a double might round it, as with an epoch time in nanoseconds. */
class ExactTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    return (text.length > 15 ? text : Number(text)) as number;
  }
}

const DEEPEST = 200;

/** Yields the share of the file that has been read. `longest` bounds the characters from one value to the next. */
export async function* jsonValues(
  file: TraceFile,
  paths: string[],
  longest: number,
  onValue: OnValue,
): AsyncGenerator<number> {
  const tokenizer = new ExactTokenizer({ separator: '' });
  const parser = new TokenParser({ paths, keepStack: false, separator: '' });
  let [line, sinceValue, depth] = [1, 0, 0];
  tokenizer.onToken = (token) => {
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth++;
    else if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > DEEPEST) throw fileError(`the JSON is nested over ${DEEPEST} deep; export the file again`);
    parser.write(token);
  };
  parser.onValue = ({ value, key, parent, stack }) => {
    sinceValue = 0;
    onValue(value, key, [...stack.slice(1).map((owner) => owner.value), parent]);
  };
  for await (const { text, share } of file.text()) {
    const firstLine = line;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
    sinceValue += text.length;
    try {
      tokenizer.write(text);
    } catch (error) {
      if (error instanceof TraceError) throw error;
      const where = firstLine === line ? `on line ${line}` : `between lines ${firstLine} and ${line}`;
      throw fileError(`the JSON is broken ${where}; export the file again`);
    }
    if (sinceValue > longest) {
      throw fileError(
        `one JSON value is over the limit of ${formatCount(longest)} characters; write the rows as an array, or one on each line`,
      );
    }
    yield share;
  }
  if (depth > 0) throw fileError(`the JSON is cut short at line ${line}; export or download the file again`);
}
