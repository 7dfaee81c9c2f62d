// The browser's history as an undo stack: each action of the user that changes the page's state adds one entry.
import { batch, computed, effect, signal } from '@preact/signals';

const WRITE_DELAY_MILLISECONDS = 150;
/** Consecutive changes in one of these controls are one action. */
const CONTINUOUS_INPUTS = 'input:is([type="text"], [type="search"], [type="number"], [type="range"])';

type Values = ReadonlyMap<symbol, unknown>;

interface Entry {
  id: number;
  fragment: string;
  values: Values;
}

/** The URL fragment, without the "#". */
export const fragment = signal(location.hash.slice(1));

/** The values of every `createHistorySignal`. They stay in memory, so a reload discards them. */
const values = signal<Values>(new Map());
const entriesById = new Map<number, Entry>();

let entry: Entry;
let isNewAction = false;
let writeTimer: ReturnType<typeof setTimeout> | undefined;

/** Returns a value that Back and Forward restore. Reading `value` in a component subscribes the component. */
export function createHistorySignal<Value>(): { value: Value | undefined } {
  const key = Symbol();
  const current = computed(() => values.value.get(key) as Value | undefined);
  return {
    get value() {
      return current.value;
    },
    set value(value) {
      if (value !== current.peek()) values.value = new Map(values.peek()).set(key, value);
    },
  };
}

/** Ids are random, so that the entries from before a reload match none. */
function captureEntry(id = Math.random()): void {
  entry = { id, fragment: fragment.peek(), values: values.peek() };
  entriesById.set(id, entry);
}

function writeEntry(method: 'pushState' | 'replaceState' = 'replaceState'): void {
  clearTimeout(writeTimer);
  writeTimer = undefined;
  history[method](entry.id, '', `#${entry.fragment}`);
}

function recordChange(): void {
  if (fragment.peek() === entry.fragment && values.peek() === entry.values) return;
  if (isNewAction) {
    isNewAction = false;
    if (writeTimer !== undefined) writeEntry();
    captureEntry();
    writeEntry('pushState');
  } else {
    captureEntry(entry.id);
    // Browsers throttle history calls, and a slider would cause one per frame.
    clearTimeout(writeTimer);
    writeTimer = setTimeout(writeEntry, WRITE_DELAY_MILLISECONDS);
  }
}

/** Starts recording. `onRestore` runs in the batch that restores an entry, and may correct its state. */
export function startHistory(onRestore: () => void): void {
  captureEntry();
  writeEntry();
  effect(() => {
    void [fragment.value, values.value];
    // A microtask sees all the changes that one handler makes.
    queueMicrotask(recordChange);
  });
  for (const type of ['pointerdown', 'drop']) addEventListener(type, () => (isNewAction = true), true);
  let previousTarget: EventTarget | null = null;
  const detectAction = ({ target }: Event) => {
    isNewAction ||= target !== previousTarget || !(target as Element).matches(CONTINUOUS_INPUTS);
    previousTarget = target;
  };
  for (const type of ['click', 'input', 'keydown']) addEventListener(type, detectAction, true);
  addEventListener('popstate', ({ state: entryId }) => {
    // The URL of an entry is stale if the user left it before its delayed write.
    const restoredEntry = entriesById.get(entryId);
    batch(() => {
      fragment.value = restoredEntry?.fragment ?? location.hash.slice(1);
      values.value = restoredEntry?.values ?? values.peek();
      onRestore();
    });
    captureEntry(restoredEntry?.id);
    writeEntry();
    isNewAction = true;
  });
}
