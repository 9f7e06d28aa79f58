// What the editor is given to show. Places are offsets in the text.

export interface Suggestion {
  label: string;
  kind: 'key' | 'value' | 'function' | 'variable' | 'snippet';
  /** Markdown. */
  help?: string;
  /** A word beside the label. */
  note?: string;
  /** What is inserted, where that is not the label. */
  snippet?: string;
  /** Completion should open again after this is inserted, since the cursor then stands at another choice. */
  asksAgain?: boolean;
}

/** The suggestions, likeliest first, for the text from `start` to `end`. */
export interface Completions {
  start: number;
  end: number;
  suggestions: Suggestion[];
}

export interface Help {
  start: number;
  end: number;
  /** Markdown. */
  paragraphs: string[];
}
