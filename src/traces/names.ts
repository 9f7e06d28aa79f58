// Decides which names from a recording may appear in a scenario. One that might be private gets a neutral name such as
// `service1`.
import { hasAddress, isCodeName, isHostName, isPlainWord } from './words';

const LONGEST = 60;
const ID = '{id}';
const METHODS = 'GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|TRACE';
const HTTP_NAME = new RegExp(String.raw`^(?:HTTPS?\b|(?:${METHODS}) (?:\w+://|[\w{}:.-]*/))`, 'i');
const SQL_VERB = /\b(?:select|insert|update|delete|merge|begin|commit|rollback)\b/i;
/** A command in capitals with its arguments, or SQL in any case. */
const STATEMENT = [
  /^[A-Z]{3,12}\s+\S/,
  /^(?:select|insert|update|delete|with|merge|call)\b.*(?:\b(?:from|into|set|where|values)\b|[(*])/i,
  /^(?:(?:create|alter|drop) (?:user|role|login|table|database|index) |(?:auth|grant|revoke|use) )\S/i,
];
const IPV6 = /(?<![\w:])(?=[\da-f:]*\d)(?:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|[\da-f:]*::[\da-f:]*)(?![\w:])/gi;
/** The name of a user's own folder. */
const HOME = /(?<=\/(?:home|Users)\/)[^/ ]+/g;
/** As routers write a parameter. */
const PLACEHOLDER = /^(?:\*{1,2}|[{<[]\*{0,2}\.{0,3}[a-z_]{1,30}\??[}>\]])$/i;

function oneLine(text: string): string {
  return text
    .slice(0, 500)
    .normalize()
    .replace(/[\p{Cc}\p{Cf}\p{Cs}\s]+/gu, ' ')
    .trim();
}

function shortened(name: string): string {
  return [...name].slice(0, LONGEST).join('').trim();
}

/** What the span's attributes say that it is. */
export type Protocol = 'database' | 'http' | undefined;

export class SafeNames {
  /** Maps each neutral name to the real one. It is shown to the user, and never written to a file. */
  readonly hidden = new Map<string, string>();
  private readonly services = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();
  private readonly neutralWords = new Map<string, string>();
  /** Operation names that are too long, grouped by their truncated form. */
  private readonly longOnes = new Map<string, string[]>();

  /** With `keepsHosts`, the names of machines are kept too. Ids, keys and statements never are. */
  constructor(private readonly keepsHosts = false) {}

  /** The name that a service gives itself, or has in a proxy's settings. */
  service(written: string, neutral = 'service'): string {
    const text = oneLine(written) || 'unknown';
    const isHarmless = !hasAddress(text) && !isHostName(text) && !/@|\\|(?:^|[: ~])\//.test(text);
    return this.named(text, isHarmless ? text : this.host(text), neutral);
  }

  /** The name that a caller gives it, which may be anything. */
  peer(written: string, neutral = 'peer'): string {
    const text = oneLine(written);
    return this.named(text, isPlainWord(text) ? text : this.host(text), neutral);
  }

  /** A machine. Its neutral name is `stem` and a number, which the first has only if `numbersAll`. */
  machine(written: string, stem: string, numbersAll: boolean): string {
    const text = oneLine(written);
    return this.named(`${stem}\n${text}`, this.host(text), stem, numbersAll, text);
  }

  /** The scenario's name for a service that the recording calls `written`, if it has been given one. */
  givenTo(written: string): string | undefined {
    return this.services.get(oneLine(written));
  }

  /** `GET https://shop.example/items/17?key=x` becomes `GET /items/{id}`, and a statement becomes its verb. */
  operation(written: string, protocol?: Protocol): string {
    const line = oneLine(written);
    const isStatement = protocol !== 'http' && !HTTP_NAME.test(line) && STATEMENT.some((form) => form.test(line));
    const [first, second = ''] = line.split(/[ :(]/, 2);
    const verb = SQL_VERB.exec(`${first} ${isStatement ? '' : second}`)?.[0];
    const text = protocol === 'database' || isStatement ? (verb ?? first) : line;
    // A password may hold any sign, so all up to the last @ of a URL goes.
    const [bare] = text.replace(/\w+:\/\/(?:\S*@)?[^/ ]*/g, '').split(/[?;='"(]|(?<=\/\S*)#/);
    const name = (protocol === 'http' || HTTP_NAME.test(line) ? bare : bare.replace(HOME, ID))
      .replace(IPV6, ID)
      .replace(/[^/ :]+:\d{2,5}(?![^/ ])|[^/ :#,]+/g, (part) => this.part(part))
      .trim();
    // A scenario's mappings cannot have that key.
    if (name === '__proto__') return 'proto';
    return this.fitting(verb && text === verb ? name.toUpperCase() : name) || 'request';
  }

  private part(text: string): string {
    if (PLACEHOLDER.test(text) || isPlainWord(text) || /^[-–—>|+&]{1,2}$/.test(text)) return text;
    const words = text.replace(/:\d+$/, '').replace(/^\.|\.$/g, '');
    if (!words.split('.').every(isPlainWord)) return ID;
    if (this.keepsHosts || (!text.includes(':') && (!words.includes('.') || isCodeName(words)))) return text;
    const neutral = this.neutralWords.get(text) ?? `{name${this.neutralWords.size + 1}}`;
    this.neutralWords.set(text, neutral);
    this.hidden.set(neutral, text);
    return neutral;
  }

  private fitting(name: string): string {
    const start = shortened(name);
    if (start === name) return name;
    const alike = this.longOnes.get(start) ?? [];
    this.longOnes.set(start, alike);
    const place = alike.indexOf(name) + 1 || (alike.length < 100 ? alike.push(name) : alike.length);
    return place === 1 ? `${start}…` : `${start}… ${place}`;
  }

  private host(text: string): string | undefined {
    return this.keepsHosts && text !== '' ? text.replace(/^(?:\w+:\/\/)?(?:.*@)?/, '') : undefined;
  }

  /** Names that differ stay different. None has a dot, which would split it in a path such as `services.web.cores`. */
  private named(key: string, kept: string | undefined, neutral: string, numbersAll = true, real = key): string {
    let name = this.services.get(key);
    if (name !== undefined) return name;
    const stem = kept ? shortened(kept.replace(/[.=*]/g, '-')) : neutral;
    const isNumbered = !kept && numbersAll;
    do {
      const count = (this.counts.get(stem) ?? 0) + 1;
      this.counts.set(stem, count);
      name = count === 1 && !isNumbered ? stem : `${stem}${kept ? '_' : ''}${count}`;
    } while (this.taken.has(name));
    this.taken.add(name);
    this.services.set(key, name);
    if (real !== '' && (!kept || name !== stem)) this.hidden.set(name, real.replace(/(?<=\/\/)\S*@/, ''));
    return name;
  }
}
