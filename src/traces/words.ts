// Tells names that people chose, such as `orders`, from ids, keys and host names.

const PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}[\p{L}\p{M}]*|\d+/gu;
const CODE = /^(?=.*\d)(?:[\da-fA-F-]{8,}|[A-Z\d]{8,})$/;
const SHORT_WORDS = /^(?:a|an|as|at|by|db|do|go|id|if|in|io|ip|is|me|my|no|of|on|or|to|ui|up|v)$/i;
const DOMAIN =
  /\.(?:com|net|org|io|co|dev|app|cloud|edu|gov|internal|local|localdomain|lan|corp|svc|example|test|de|uk)$/i;
/** What follows the dot in the name of a file, or of a library's operation. */
const ENDING =
  /^[^.]+\.(?:html?|php|aspx?|jsp|do|js|css|json|xml|txt|ico|png|jpe?g|gif|svg|webp|woff2?|pdf|query|request|get|set|connect|command|execute|find|insert|update|delete|send|receive|publish|process|handle|render)$/;
const ADDRESS = /(?:^|\D)(?:\d{1,3}[.-]){3}\d{1,3}(?!\d)|^\[?[\da-f]*:[\da-f]*:|^localhost\b/i;

export function hasAddress(text: string): boolean {
  return ADDRESS.test(text);
}

/** Letters drawn at random have few vowels, and many of those that words seldom have. */
function isPronounceable(part: string): boolean {
  const { length } = part;
  const countOf = (letters: RegExp): number => part.match(letters)?.length ?? 0;
  if (length <= 5 || /[^a-z]/i.test(part)) return length <= 24;
  return (
    length <= 32 &&
    countOf(/[aeiouy]/gi) >= Math.floor(length / 6) &&
    !/[^aeiouy]{7}/i.test(part) &&
    countOf(/[jqxz]/gi) <= 1 + length / 16 &&
    countOf(/[jkqvwxz]/gi) <= 1 + length / 5
  );
}

/** Such as `orders`, `getUserById`, `cart-v2` or `oauth2_token`. */
export function isPlainWord(text: string): boolean {
  if (!/^[\p{L}_][\p{L}\p{M}\d_-]{0,99}$/u.test(text) || CODE.test(text)) return false;
  const parts = text.match(PARTS) ?? [];
  const numbers = parts.filter((part) => /^\d/.test(part));
  const words = parts.filter((part) => !/^\d/.test(part));
  const scraps = words.filter(
    (word) => !SHORT_WORDS.test(word) && /^(?:[a-z]{1,2}|[b-df-hj-np-tv-xz]{3})$/i.test(word),
  );
  return (
    numbers.length <= 2 &&
    numbers.join('').length <= 3 &&
    scraps.length <= (/^[^_-]{12}/.test(text) ? 1 : 2) &&
    words.every(isPronounceable)
  );
}

export function isHostName(text: string): boolean {
  return DOMAIN.test(text) || /\.svc\./.test(text);
}

/** Whether a dotted name looks like a method or a file, and not like a host or a person. */
export function isCodeName(text: string): boolean {
  return !isHostName(text) && (ENDING.test(text) || /\p{Lu}\p{Ll}/u.test(text));
}
