import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../core/text.js';

const MAX_LISTED_COUNT = 50;

/** A value to offer, with a count or a few words to show beside it. */
export type Suggestion = readonly [value: string, detail?: string | number];

/** The attributes that tie an input to its label, its help and its option. */
export interface InputAttributes {
  id: string;
  name?: string;
  placeholder?: string;
  'aria-label'?: string;
  'aria-describedby'?: string;
}

interface PickerProps<Value> {
  attributes: InputAttributes;
  /** Called only while the list is open. */
  listSuggestions(): readonly Suggestion[];
  value: Value;
  onChange(value: Value): void;
}

/** Returns the suggestions that contain `query` in any letter case. An exact match is first, then the prefix matches. */
function findMatches(suggestions: readonly Suggestion[], query: string): readonly Suggestion[] {
  const key = query.trim().toLowerCase();
  if (key === '') return suggestions;
  const groups = Object.groupBy(suggestions, ([value]) => {
    const index = value.toLowerCase().indexOf(key);
    return index < 0 ? 'none' : index > 0 ? 'inner' : value.length === key.length ? 'exact' : 'prefix';
  });
  return [groups.exact ?? [], groups.prefix ?? [], groups.inner ?? []].flat();
}

/** A text input with a searchable list. Enter and Tab commit the active suggestion, or else the typed text. */
export function Combobox({ attributes, listSuggestions, value, onChange }: PickerProps<string>) {
  const [query, setQuery] = useState<string>();
  const [isOpen, setIsOpen] = useState(false);
  const [activeIndex, setActiveIndex] = useState(-1);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    (list.current?.children[activeIndex] ?? list.current)?.scrollIntoView({ block: 'nearest' });
  }, [activeIndex, isOpen]);

  const suggestions = useMemo(() => (isOpen ? listSuggestions() : []), [isOpen, listSuggestions]);
  const matches = findMatches(suggestions, query ?? '');
  const listed = matches.slice(0, MAX_LISTED_COUNT);
  const listId = `${attributes.id}-list`;
  const commitText = (text: string | undefined) => {
    setQuery(undefined);
    setIsOpen(false);
    setActiveIndex(-1);
    if (text !== undefined && text !== value) onChange(text);
  };
  const handleKey = (event: KeyboardEvent) => {
    if (event.key === 'Tab' && listed[activeIndex]) return commitText(listed[activeIndex][0]);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      setIsOpen(true);
      setActiveIndex(isOpen ? Math.max(0, Math.min(listed.length - 1, activeIndex + step)) : 0);
    } else if (event.key === 'Enter' && isOpen && !event.isComposing)
      commitText(listed[activeIndex]?.[0] ?? query?.trim());
    else if (event.key === 'Escape' && isOpen) commitText(undefined);
    else return;
    event.preventDefault();
  };
  return (
    <div class="combobox">
      <input
        {...attributes}
        type="text"
        role="combobox"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        aria-autocomplete="list"
        aria-expanded={listed.length > 0}
        aria-controls={listed.length > 0 ? listId : undefined}
        aria-activedescendant={listed[activeIndex] && `${listId}-${activeIndex}`}
        value={query ?? value}
        onClick={() => setIsOpen(true)}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setIsOpen(true);
          setActiveIndex(event.currentTarget.value === '' ? -1 : 0);
        }}
        onKeyDown={handleKey}
        onBlur={() => commitText(query?.trim())}
      />
      {listed.length > 0 && (
        <div
          ref={list}
          id={listId}
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {listed.map(([suggested, detail], index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the input handles the keys.
            <div
              key={suggested}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === activeIndex}
              onClick={() => commitText(suggested)}
            >
              <bdi>{suggested}</bdi>
              <span class="caption">{typeof detail === 'number' ? formatCount(detail) : detail}</span>
            </div>
          ))}
          {matches.length > listed.length && (
            <div role="option" tabIndex={-1} aria-disabled="true" aria-selected="false" class="caption">
              Type to search {formatCount(matches.length - listed.length)} more
            </div>
          )}
        </div>
      )}
    </div>
  );
}

/** Displays `values` as chips. Removing one moves the focus to the element `inputId`. */
export function Chips(props: { values: readonly string[]; inputId: string; onRemove(index: number): void }) {
  if (props.values.length === 0) return null;
  return (
    <div class="chips">
      {props.values.map((value, index) => (
        <button
          key={index}
          type="button"
          class="chip removable"
          aria-label={`Remove ${value}`}
          onClick={() => {
            document.getElementById(props.inputId)?.focus();
            props.onRemove(index);
          }}
        >
          <bdi>{value}</bdi>
        </button>
      ))}
    </div>
  );
}

/** A combobox that adds to a list of distinct values. */
export function MultiCombobox({ attributes, listSuggestions, value, onChange }: PickerProps<readonly string[]>) {
  return (
    <div class="picker">
      <Combobox
        attributes={attributes}
        listSuggestions={() => listSuggestions().filter(([suggested]) => !value.includes(suggested))}
        value=""
        onChange={(added) => onChange([...new Set([...value, added])])}
      />
      <Chips values={value} inputId={attributes.id} onRemove={(index) => onChange(value.toSpliced(index, 1))} />
    </div>
  );
}
