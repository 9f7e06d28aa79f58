// Finds examples by the words of their question and their text.

/** So that "timeouts" finds `timeout`, "retries" `retry`, and "autoscaling" `autoscale`. */
function stemOf(word: string): string {
  return word.length > 4 ? word.replace(/(ies|ing|ers?|e[sd]|[sey])$/, '') : word;
}

/** The parts of `shortest-queue` or `maxWait` are words too. */
function wordsIn(text: string): string[] {
  return [text, text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')].flatMap(
    (each) => each.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [],
  );
}

/** Whether each word of `search` begins a word of the example. */
export function hasWords({ question, text }: { question: string; text: string }, search: string): boolean {
  const words = wordsIn(`${question} ${text.replace(/^(name|description):/gm, '')}`);
  // As in M/M/1, whose letters alone are in every example.
  const formulas = search.toLowerCase().match(/\b\w(\/\w)+\b/g) ?? [];
  const whole = `${question} ${text}`.toLowerCase();
  return (
    formulas.every((formula) => whole.includes(formula)) &&
    wordsIn(search.toLowerCase()).every((wanted) => words.some((word) => word.startsWith(stemOf(wanted))))
  );
}
