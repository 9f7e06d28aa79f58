import fc from 'fast-check';

export const FUZZ = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const SCRAPS = [
  ...'\n\r\t\0\u2028\uFEFF"\'\\#;:=,.*?-[]{}&$!09 ',
  ...['**', '..', '${', '${1,2}', '${0..3}', '1e999', '__proto__', 'constructor', 'null', '\n  ', '\\\n'],
];

/** `text` with a few places cut out or written over. */
export function damaged(text, ...scraps) {
  const edit = fc.tuple(fc.nat(2000), fc.nat(6), fc.constantFrom('', ...SCRAPS, ...scraps));
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) =>
    edits.reduce((before, [position, length, scrap]) => {
      const at = position % (before.length || 1);
      return before.slice(0, at) + scrap + before.slice(at + length);
    }, text),
  );
}
