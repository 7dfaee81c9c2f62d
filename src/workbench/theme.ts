import { computed, effect, signal } from '@preact/signals';
import { formatThemeVariables } from '../charts/primitives/theme.js';
import { createChoiceParam } from './url-state.js';

const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');
const prefersDark = signal(darkSchemeQuery.matches);
darkSchemeQuery.addEventListener('change', ({ matches }) => {
  prefersDark.value = matches;
});

const theme = createChoiceParam('theme', ['auto', 'light', 'dark']);

export const isDark = computed(() => (theme.value === 'auto' ? prefersDark.value : theme.value === 'dark'));

export function toggleTheme(): void {
  theme.value = isDark.value !== prefersDark.value ? 'auto' : isDark.value ? 'light' : 'dark';
}

/** Browsers print no background, so paper always gets the light colours. */
const isPrinting = signal(false);
addEventListener('beforeprint', () => (isPrinting.value = true));
addEventListener('afterprint', () => (isPrinting.value = false));

effect(() => {
  const scheme = isDark.value && !isPrinting.value ? 'dark' : 'light';
  document.documentElement.style.cssText = `color-scheme:${scheme};${formatThemeVariables(scheme)}`;
});
