import type { ComponentChildren } from 'preact';
import type { Choices } from './controls.js';

interface TabsProps<Id extends string> {
  tabs: Choices<Id>;
  selected: Id;
  onSelect(id: Id): void;
}

export function TabList<Id extends string>({ tabs, selected, onSelect }: TabsProps<Id>) {
  const handleKeyDown = (event: KeyboardEvent) => {
    const selectedIndex = tabs.findIndex(([id]) => id === selected);
    const nextIndex = { ArrowRight: (selectedIndex + 1) % tabs.length, ArrowLeft: selectedIndex - 1, Home: 0, End: -1 }[
      event.key
    ];
    const [id] = (nextIndex !== undefined && tabs.at(nextIndex)) || [];
    if (!id) return;
    event.preventDefault();
    onSelect(id);
    document.getElementById(`tab-${id}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={handleKeyDown}>
      {tabs.map(([id, title]) => (
        <button
          key={id}
          type="button"
          role="tab"
          id={`tab-${id}`}
          aria-selected={id === selected}
          aria-controls="view"
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

export function TabPanel({ selected, children }: { selected: string; children: ComponentChildren }) {
  return (
    <div id="view" class="view" role="tabpanel" aria-labelledby={`tab-${selected}`}>
      {children}
    </div>
  );
}
