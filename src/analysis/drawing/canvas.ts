import type { Theme } from '../palette';

export const FONT_FAMILY = 'Inter, Helvetica, Arial, sans-serif';

/** Where and how a figure is drawn. Lengths are pixels on a screen, and points in an export. */
export interface Canvas {
  width: number;
  height: number;
  fontSize: number;
  theme: Theme;
  textWidth(text: string, fontSize: number): number;
  /** On a screen, the page shows the title and the note as real text. */
  isBare?: boolean;
}

/** Export sizes in points. The column is 3.33 inches wide, and two columns are 7. */
export const SIZES = {
  column: { label: 'One column', width: 240, height: 190, fontSize: 7.5 },
  wide: { label: 'Two columns', width: 504, height: 230, fontSize: 8.5 },
  slide: { label: 'Slide', width: 960, height: 540, fontSize: 18 },
} as const;

/** The room that is left for the plot, as distances from each edge. */
export interface Margins {
  top: number;
  right: number;
  bottom: number;
  left: number;
}

export function truncated(text: string, width: number, canvas: Canvas, fontSize = canvas.fontSize): string {
  if (canvas.textWidth(text, fontSize) <= width) return text;
  const letters = [...text];
  while (letters.length > 1 && canvas.textWidth(`${letters.join('')}…`, fontSize) > width) letters.pop();
  return `${letters.join('').trimEnd()}…`;
}

export function wrapped(text: string, width: number, canvas: Canvas, fontSize: number): string[] {
  const rows: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${rows.at(-1)} ${word}`;
    if (rows.length > 0 && canvas.textWidth(longer, fontSize) <= width) rows[rows.length - 1] = longer;
    else rows.push(truncated(word, width, canvas, fontSize));
  }
  return rows;
}
