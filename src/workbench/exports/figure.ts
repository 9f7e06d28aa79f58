// A figure as SVG, and from that as PNG or PDF. Nothing here needs a window.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { Resvg } from '@resvg/resvg-js';
import { init, setPlatformAPI, use } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { create, type Font } from 'fontkit';
import PDFDocument from 'pdfkit';
import svgToPdf from 'svg-to-pdfkit';
import type { FigureStyle } from '../../analysis/comparison';
import type { Canvas } from '../../analysis/drawing/canvas';
import { chartOption, exportCanvas } from '../../analysis/drawing/option';
import type { Presented } from '../../analysis/figures/presentation';
import { PATHS } from '../paths';

// TrueType, since resvg silently drops all text when given WOFF.
const REGULAR = join(PATHS.fonts, 'Inter-Regular.ttf');
const BOLD = join(PATHS.fonts, 'Inter-SemiBold.ttf');
const font = create(readFileSync(REGULAR)) as Font;

function textWidth(text: string, fontSize: number): number {
  return (font.layout(text).advanceWidth / font.unitsPerEm) * fontSize;
}

use(SVGRenderer);
setPlatformAPI({
  measureText: (text, css = '') => ({ width: textWidth(text, Number(/([\d.]+)px/.exec(css)?.[1] ?? 12)) }),
});

export function renderFigure(
  figure: Presented,
  format: 'svg' | 'png' | 'pdf',
  style: FigureStyle,
): { stream: Readable; warnings: string[] } {
  const canvas = exportCanvas(figure, style.size, textWidth);
  const svg = toSvg(figure, canvas);
  const missing = [...new Set(svg)].filter(
    (letter) => letter > '~' && !font.hasGlyphForCodePoint(letter.codePointAt(0) ?? 0),
  );
  const warnings =
    missing.length > 0
      ? [`The figure's font has no glyph for ${missing.join(' ')}. Change the label, or use the SVG.`]
      : [];
  if (format === 'pdf') return { stream: toPdf(svg, canvas, figure.title), warnings };
  // The size in points makes text come out at its true size wherever the file is placed.
  const sized = svg.replace(
    /^<svg width="[^"]*" height="[^"]*"/,
    `<svg width="${canvas.width}pt" height="${canvas.height}pt"`,
  );
  return { stream: Readable.from([format === 'svg' ? sized : toPng(svg, style.dpi)]), warnings };
}

function toSvg(figure: Presented, canvas: Canvas): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: canvas.width, height: canvas.height });
  try {
    chart.setOption(chartOption(figure, canvas));
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}

function toPng(svg: string, dpi: number): Buffer {
  const png = new Resvg(svg, {
    background: 'white',
    fitTo: { mode: 'zoom', value: dpi / 72 },
    font: { fontFiles: [REGULAR, BOLD], loadSystemFonts: false, defaultFontFamily: 'Inter' },
  })
    .render()
    .asPng();
  // A pHYs chunk after the header records the resolution, so that documents place the image at its size.
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9);
  chunk.write('pHYs', 4);
  for (const offset of [8, 12]) chunk.writeUInt32BE(Math.round(dpi / 0.0254), offset);
  chunk[16] = 1;
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  const headerEnd = 33;
  return Buffer.concat([png.subarray(0, headerEnd), chunk, png.subarray(headerEnd)]);
}

function toPdf(svg: string, { width, height }: Canvas, title: string): Readable {
  const document = new PDFDocument({
    size: [width, height],
    margin: 0,
    font: REGULAR,
    info: { Title: title, Creator: 'Rackbench' },
  });
  svgToPdf(document, svg, 0, 0, {
    width,
    height,
    assumePt: true,
    fontCallback: (_, isBold) => (isBold ? BOLD : REGULAR),
  });
  document.end();
  return Readable.from(document);
}
