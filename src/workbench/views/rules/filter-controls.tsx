import { batch } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { pluralize } from '../../../core/text.js';
import { filterFieldSpecs } from '../../option-text.js';
import { getResultSignal } from '../../store.js';
import { activeSet } from '../../study-state.js';
import { SegmentedControl, Switch } from '../../ui/controls.js';
import { OptionFields } from '../../ui/option-fields.js';
import { EmptyState } from '../../ui/status.js';
import { formFilters, searchParam, setFilter, subsetParam } from '../rule-list-state.js';

// `nonRedundant` has a separate checkbox, and `cover` requires the data.
const { nonRedundant: _, ...advancedFilters } = filterFieldSpecs;
const { cover: __, ...advancedFiltersWithoutData } = advancedFilters;

export const NoMatches = () => <EmptyState>No rule matches. Shorten the search, or loosen a filter.</EmptyState>;

/** The search box and the filters. `children` are further controls. */
export function FilterControls({ children }: { children?: ComponentChildren }) {
  const values = formFilters.value;
  const definedNames = Object.keys(values);
  const advancedCount = definedNames.filter((name) => name in advancedFilters).length;
  const isExpanded = getResultSignal('filters expanded', false);
  const clearFilters = () =>
    batch(() => {
      for (const name of definedNames) setFilter(name, undefined);
      subsetParam.value = 'kept';
    });
  return (
    <>
      <div class="controls">
        <div class="field search">
          <label for="search">Search items</label>
          <input
            id="search"
            type="search"
            placeholder='item, "exact item" -> item'
            value={searchParam.value}
            onInput={(event) => (searchParam.value = event.currentTarget.value)}
          />
        </div>
        <Switch
          label="Hide redundant rules"
          value={values.nonRedundant === true}
          onChange={(isChecked) => setFilter('nonRedundant', isChecked || undefined)}
        />
        {children}
        {definedNames.length > 0 && (
          <>
            <SegmentedControl
              label="Show"
              choices={[
                ['kept', 'Kept'],
                ['pruned', 'Pruned'],
              ]}
              value={subsetParam.value}
              onChange={(value) => (subsetParam.value = value)}
            />
            <button type="button" onClick={clearFilters}>
              Clear {pluralize(definedNames.length, 'filter')}
            </button>
          </>
        )}
      </div>
      <details open={isExpanded.value} onToggle={({ currentTarget }) => (isExpanded.value = currentTarget.open)}>
        <summary>Filter and prune{advancedCount > 0 && ` (${advancedCount} set)`}</summary>
        <OptionFields
          specs={activeSet.value.canCover ? advancedFilters : advancedFiltersWithoutData}
          values={values}
          onChange={setFilter}
        />
      </details>
    </>
  );
}
