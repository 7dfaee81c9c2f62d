import { useEffect, useState } from 'preact/hooks';

/** The debounce delay for text input. */
export const DEBOUNCE_MILLISECONDS = 250;

/** Returns `value` after it has been unchanged for `milliseconds`. */
export function useDebounced<Value>(value: Value, milliseconds = DEBOUNCE_MILLISECONDS): Value {
  const [debouncedValue, setDebouncedValue] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setDebouncedValue, milliseconds, value);
    return () => clearTimeout(timer);
  }, [value]);
  return debouncedValue;
}
