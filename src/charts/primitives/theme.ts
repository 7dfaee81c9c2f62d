export type Scheme = 'light' | 'dark';

/** Light and dark value of each colour. The series follow Okabe and Ito's palette for colour-blind readers. */
const PALETTE = {
  surface: ['#ffffff', '#171b21'],
  ink: ['#1c2430', '#e7eaee'],
  muted: ['#566170', '#a3adba'],
  axis: ['#8d97a5', '#6b7684'],
  grid: ['#e6e9ed', '#2b323c'],
  accent: ['#0b67ad', '#62b0ef'],
  negative: ['#c8500a', '#f58f4a'],
  'series-0': ['#0072b2', '#56a8e8'],
  'series-1': ['#e08e00', '#f0ad2e'],
  'series-2': ['#009e73', '#2fc49a'],
  'series-3': ['#c4629a', '#e08fbd'],
  'series-4': ['#5b47a0', '#a493e8'],
  'series-5': ['#8a8a23', '#c9c95a'],
  'series-6': ['#c8500a', '#f07f45'],
  'series-7': ['#56b4e9', '#a5dbf7'],
} as const;

type ColourName = keyof typeof PALETTE;

const getColourValue = (name: ColourName, scheme: Scheme): string => PALETTE[name][scheme === 'dark' ? 1 : 0];

/** Colours are CSS variables, so that a page can change its scheme without redrawing charts. */
export const colour = {
  surface: 'var(--chart-surface)',
  foreground: 'var(--chart-ink)',
  muted: 'var(--chart-muted)',
  axis: 'var(--chart-axis)',
  grid: 'var(--chart-grid)',
  accent: 'var(--chart-accent)',
  negative: 'var(--chart-negative)',
};

const SERIES_COLOUR_COUNT = 8;

export const getSeriesColour = (index: number): string => `var(--chart-series-${index % SERIES_COLOUR_COUNT})`;

/** Returns the colour for the sign of `rho`. */
export const getSignColour = (rho: number): string => (rho < 0 ? colour.negative : colour.accent);

/** Returns the CSS custom property declarations of `scheme`. */
export function formatThemeVariables(scheme: Scheme): string {
  return (Object.keys(PALETTE) as ColourName[])
    .map((name) => `--chart-${name}:${getColourValue(name, scheme)};`)
    .join('');
}

/** Replaces a CSS variable in `paint` by its value in `scheme`, for renderers without CSS support. */
export function resolvePaint(paint: string, scheme: Scheme): string {
  return paint.replace(/^var\(--chart-(.+)\)$/, (_, name: ColourName) => getColourValue(name, scheme));
}
