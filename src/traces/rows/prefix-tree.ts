// Numbers the blocks of prompts, so that two rows have the same number exactly where they have the same prefix.
import { TRACE_LIMITS } from '../../engine/trace-options';
import { formatCount, TraceError } from '../error';
import { NumberList } from './collector';

export class PrefixTree {
  /** By row, as `Trace.lastBlocks`. */
  readonly lasts = new NumberList();
  /** By block, as `Trace.blockParents`. */
  readonly parents = new NumberList();
  private readonly numbers = new Map<string, number>();

  constructor() {
    this.parents.push(0);
  }

  addRow(ids: readonly string[]): void {
    let last = 0;
    for (const id of ids) last = this.numbers.get(`${last} ${id}`) ?? this.newBlock(last, id);
    this.lasts.push(last);
  }

  private newBlock(parent: number, id: string): number {
    const number = this.parents.length;
    if (number > TRACE_LIMITS.blocks) {
      const limit = formatCount(TRACE_LIMITS.blocks);
      throw new TraceError(
        ['window'],
        `the prompts have more than the limit of ${limit} different blocks; keep fewer rows with \`window\` or \`filter\``,
      );
    }
    this.parents.push(parent);
    this.numbers.set(`${parent} ${id}`, number);
    return number;
  }
}
