import { readFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';
import { parse } from 'csv-parse/sync';
import { extractText, getDocumentProxy } from 'unpdf';

// unpdf adds methods to `Iterator.prototype`, an object that Node 20 has but does not name.
globalThis.Iterator ??= Object.assign(function () {}, {
  prototype: Object.getPrototypeOf(Object.getPrototypeOf([].values())),
});

export const readCsv = (path) => parse(readFileSync(path), { columns: true, bom: true });

export async function readPdf(path) {
  const bytes = readFileSync(path);
  const document = await getDocumentProxy(new Uint8Array(bytes));
  const source = bytes.toString('latin1');
  return {
    text: (await extractText(document, { mergePages: true })).text,
    size: (await document.getPage(1)).view.slice(2),
    // A subset's name has a prefix, which none of the standard fonts that a viewer supplies can have.
    hasOnlyEmbeddedFonts:
      source.includes('/FontFile2') &&
      [...source.matchAll(/\/BaseFont \/(\S+)/g)].every(([, name]) => /^[A-Z]{6}\+/.test(name)),
    hasImage: source.includes('/Subtype /Image'),
  };
}

/** The share of dark pixels in the top `part` of a PNG. */
export function inkOf(path, part) {
  const [width, height] = readPngSize(path);
  const image = `<image width="${width}" height="${height}" href="data:image/png;base64,${readFileSync(path, 'base64')}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${Math.round(part * height)}">${image}</svg>`;
  const { pixels } = new Resvg(svg, { background: 'white', font: { loadSystemFonts: false } }).render();
  return pixels.filter((value, at) => at % 4 === 0 && value < 128).length / (pixels.length / 4);
}

export function readPngSize(path) {
  const bytes = readFileSync(path);
  return bytes.toString('latin1', 1, 4) === 'PNG' ? [bytes.readUInt32BE(16), bytes.readUInt32BE(20)] : null;
}
