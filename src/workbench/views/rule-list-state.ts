import { computed, effect, signal } from '@preact/signals';
import { type FormOptions, filterFieldSpecs } from '../option-text.js';
import { DEBOUNCE_MILLISECONDS } from '../ui/use-debounced.js';
import { createChoiceParam, createTextParam, NEW_RESULT } from '../url-state.js';

const filterParams = new Map(Object.keys(filterFieldSpecs).map((name) => [name, createTextParam(name)]));
const CHECKED_VALUE = 'on';

export const formFilters = computed((): FormOptions => {
  const definedParams = [...filterParams].filter(([, { value }]) => value !== '');
  return Object.fromEntries(
    definedParams.map(([name, { value }]) => [
      name,
      filterFieldSpecs[name as keyof typeof filterFieldSpecs].placeholder ? value : true,
    ]),
  );
});

export function setFilter(name: string, value: FormOptions[string]): void {
  const param = filterParams.get(name);
  if (param) param.value = value === true ? CHECKED_VALUE : (value ?? '');
}

/** `formFilters`, debounced during text input so that an incomplete value is not reported as an error. */
export const activeFilters = signal(formFilters.peek());

effect(() => {
  const filters = formFilters.value;
  const applyFilters = () => {
    activeFilters.value = filters;
  };
  if (!document.activeElement?.matches('input[type="text"]')) return applyFilters();
  const timer = setTimeout(applyFilters, DEBOUNCE_MILLISECONDS);
  return () => clearTimeout(timer);
});

export const viewMode = createChoiceParam('rules', ['all', 'best', 'consensus', 'pareto', 'matrix']);
export const searchParam = createTextParam('search');
export const subsetParam = createChoiceParam('show', ['kept', 'pruned']);

/** The parameters that determine which rules the table and the grouped matrix hold. */
export const SELECTION_PARAMS = [NEW_RESULT, ...filterParams.keys(), 'search', 'show'];

export function getRuleSelection() {
  const filters = activeFilters.value;
  return {
    filters,
    listPruned: subsetParam.value === 'pruned' && Object.keys(filters).length > 0,
    search: searchParam.value,
  };
}

export const hasRuleSelection = (): boolean => searchParam.value !== '' || Object.keys(activeFilters.value).length > 0;
