import type { GlobalThemeOverrides } from 'naive-ui';
import { DARK, LIGHT } from '../../analysis/palette';

function colorsOf(isDark: boolean): Record<string, string> {
  const { background, text, mutedText, axis, grid, danger } = isDark ? DARK : LIGHT;
  const own = isDark
    ? {
        page: '#13161b',
        hover: '#242a34',
        selected: '#213350',
        border: '#3a4250',
        accent: '#6fa8f7',
        accentHover: '#8dbbfa',
        warning: '#e8b34a',
        good: '#52c793',
      }
    : {
        page: '#f4f5f8',
        hover: '#f0f2f6',
        selected: '#e4edfb',
        border: '#d3d8e0',
        accent: '#1d62c9',
        accentHover: '#1753ad',
        warning: '#946000',
        good: '#157a4c',
      };
  return { surface: background, text, muted: mutedText, axis, line: grid, danger, ...own };
}

/** Makes each colour a CSS variable. */
export function applyTheme(isDark: boolean): void {
  const { style } = document.documentElement;
  style.colorScheme = isDark ? 'dark' : 'light';
  for (const [name, color] of Object.entries(colorsOf(isDark))) style.setProperty(`--${name}`, color);
}

export function componentTheme(isDark: boolean): GlobalThemeOverrides {
  const { accent, accentHover, surface, text, muted, border, danger, hover } = colorsOf(isDark);
  return {
    common: {
      fontFamily: 'Inter, sans-serif',
      fontSize: '13px',
      fontSizeSmall: '13px',
      fontSizeMedium: '13px',
      fontWeightStrong: '600',
      lineHeight: '1.45',
      borderRadius: '6px',
      primaryColor: accent,
      primaryColorHover: accentHover,
      primaryColorPressed: accentHover,
      primaryColorSuppl: accent,
      errorColor: danger,
      textColor2: text,
      placeholderColor: muted,
      borderColor: border,
      modalColor: surface,
      popoverColor: isDark ? hover : surface,
    },
    // With only an outline, the chosen button looks like the one that has the focus.
    Radio: { buttonColorActive: accent, buttonTextColorActive: surface },
  };
}
