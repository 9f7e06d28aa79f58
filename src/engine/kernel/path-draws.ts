import { Random, scramble } from './random';

/** A path is a hash of the branches that lead to a position in a call tree. It has 30 bits, so V8 never boxes it. */
export function branch(path: number, index: number): number {
  return scramble(Math.imul(path, 0x9e3779b1) + index + 1) >>> 2;
}

/** The path that begins with a name. */
export function pathOf(name: string): number {
  let path = 0;
  for (let index = 0; index < name.length; index++) path = branch(path, name.charCodeAt(index));
  return path;
}

/**
 * Random draws keyed by their purpose, such as a position in a request's call tree. The order of drawing has no effect.
 */
export class PathDraws {
  private readonly random = new Random('');

  /** Nothing else may draw from `origin`. */
  constructor(private readonly origin: Random) {}

  /** The random stream for one subject and path, restarted. It is valid until the next call. */
  at(subject: number, path: number): Random {
    this.random.restartFrom(this.origin, subject, path);
    return this.random;
  }

  /** The same as `at(subject, path).exponential()`, and quicker. */
  exponentialAt(subject: number, path: number): number {
    return 0 - Math.log(1 - this.origin.firstUniformAt(subject, path));
  }
}
