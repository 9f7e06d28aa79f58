type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array;

/** A copy of `array` that is twice as long. */
export function doubled<T extends NumberArray>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(array.length * 2);
  larger.set(array);
  return larger;
}
