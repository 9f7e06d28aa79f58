import { scramble } from '../kernel/random';
import { ENDED_AT_NS, FIELDS, NODE, type Notes } from './notes';

/** A running 64-bit hash of the time and node of every completion. It says nothing of arrivals, failures or latency. */
export class Fingerprint {
  private readonly lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  add(atNs: number, node: number): void {
    mix(this.lanes, atNs, node);
  }

  addEach({ values, end }: Notes): void {
    const { lanes } = this;
    for (let at = 0; at < end; at += FIELDS) mix(lanes, values[at + ENDED_AT_NS], values[at + NODE] | 0);
  }

  toString(): string {
    return Array.from(this.lanes, (lane) => (scramble(lane) >>> 0).toString(16).padStart(8, '0')).join('');
  }
}

function mix(lanes: Int32Array, atNs: number, node: number): void {
  const low = Math.imul(lanes[0] ^ atNs, 0x9e3779b1) + node;
  const high = Math.imul(lanes[1] + atNs / 0x100000000, 0x85ebca77) ^ low;
  lanes[0] = high ^ (high >>> 15);
  lanes[1] = (low << 13) | (low >>> 19);
}
