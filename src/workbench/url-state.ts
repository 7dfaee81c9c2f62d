import { computed, type ReadonlySignal } from '@preact/signals';
import { fragment } from './history.js';

/** In `resetOn`, stands for a new result: the parameter refers to the rules of the current one. */
export const NEW_RESULT = '#result';

/** An undefined text deletes its parameter. */
type Changes = Record<string, string | undefined>;

const params = computed(() => new URLSearchParams(fragment.value));
const resetOnByName = new Map<string, readonly string[]>();

const formatParams = (entries: URLSearchParams): string => entries.toString().replaceAll('%2C', ',');

export function replaceState(text: string): void {
  fragment.value = formatParams(new URLSearchParams(text));
}

/** Applies `changes`, and deletes the other parameters that they invalidate. */
export function updateParams(changes: Changes): void {
  const next = new URLSearchParams(params.peek());
  const changedNames = new Set(
    Object.keys(changes).filter((name) => name === NEW_RESULT || changes[name] !== (next.get(name) ?? undefined)),
  );
  // The iteration also visits the names that it adds.
  for (const changed of changedNames) {
    const text = changes[changed];
    if (text === undefined) next.delete(changed);
    else next.set(changed, text);
    for (const [name, resetOn] of resetOnByName)
      if (resetOn.includes(changed) && next.has(name)) changedNames.add(name);
  }
  fragment.value = formatParams(next);
}

/** Applies `changes`, closes the drawer and scrolls to the top. */
export function navigateTo(changes: Changes): void {
  updateParams({ detail: undefined, ...changes });
  scrollTo(0, 0);
}

/** A value stored in the URL fragment. Reading `value` in a component subscribes the component. */
export interface UrlParam<Value> {
  value: Value;
}

/**
 * `parse` receives arbitrary URL text, or null if `name` is absent, and must not throw. A change to a parameter that
 * `resetOn` names restores the default.
 */
export function createParam<Value>(
  name: string,
  parse: (text: string | null) => Value,
  resetOn: readonly string[] = [],
): UrlParam<Value> {
  resetOnByName.set(name, resetOn);
  const text = computed(() => params.value.get(name));
  const parsed: ReadonlySignal<Value> = computed(() => parse(text.value));
  return {
    get value() {
      return parsed.value;
    },
    set value(value) {
      const isDefault = value === undefined || String(value) === String(parse(null));
      updateParams({ [name]: isDefault ? undefined : String(value) });
    },
  };
}

export const createTextParam = (name: string, resetOn?: readonly string[]): UrlParam<string> =>
  createParam(name, (text) => text ?? '', resetOn);

/** For comma-separated strings, such as measure ids. */
export const createListParam = (name: string, resetOn?: readonly string[]): UrlParam<string[]> =>
  createParam(name, (text) => (text ? text.split(',') : []), resetOn);

export function createChoiceParam<const Choice extends string>(
  name: string,
  choices: readonly Choice[],
  resetOn?: readonly string[],
): UrlParam<Choice> {
  return createParam(name, (text) => choices.find((choice) => choice === text) ?? choices[0], resetOn);
}

/** The value is undefined if it is absent or outside [`min`, `max`]. */
export function createNumberParam(
  name: string,
  min: number,
  max: number,
  resetOn?: readonly string[],
): UrlParam<number | undefined> {
  return createParam(
    name,
    (text) => (text && Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
    resetOn,
  );
}
