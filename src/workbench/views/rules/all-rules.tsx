import { batch } from '@preact/signals';
import { BASIC_MEASURES, DEFAULT_RANKING_MEASURE, EXTRA_PREFIX, VALUE_EXTRA } from '../../../api/views/formatting.js';
import { formatCount, pluralize } from '../../../core/text.js';
import { engine } from '../../engine/client.js';
import type { QueryOutput } from '../../engine/queries.js';
import { useAction, useQuery } from '../../engine/use-query.js';
import { getMeasure, isMeasure, measureChoices } from '../../study-state.js';
import { MultiSelect } from '../../ui/controls.js';
import { Notes } from '../../ui/facts.js';
import { catalogChoices } from '../../ui/option-fields.js';
import { Panel, SaveButton } from '../../ui/panel.js';
import { countColumn, createMeasureColumn, isSelectedRule, ruleColumn } from '../../ui/rule-columns.js';
import { saveFile } from '../../ui/save.js';
import { QueryResult } from '../../ui/status.js';
import { type Column, Table } from '../../ui/table.js';
import { createChoiceParam, createListParam, createNumberParam, createTextParam } from '../../url-state.js';
import { activeFilters, getRuleSelection, SELECTION_PARAMS } from '../rule-list-state.js';
import { FilterControls, NoMatches } from './filter-controls.js';
import { ItemGraph } from './item-graph.js';

type RulePage = QueryOutput<'getRulePage'>;
type RuleRow = RulePage['rows'][number];

const PAGE_SIZE = 20;

const columnsParam = createListParam('columns');
// A filter that orders the rules replaces the order that a heading chose.
const sortParam = createTextParam('sort', ['by', 'cover']);
const orderParam = createChoiceParam('order', ['best', 'worst'], ['by', 'cover', 'sort']);
const pageParam = createNumberParam('page', 1, Infinity, [...SELECTION_PARAMS, 'sort', 'order']);

/** Returns the sort key of the table, or undefined to preserve the order of a cover. */
function getSortKey(): string | undefined {
  const { by, cover, top } = activeFilters.value;
  if (isMeasure(sortParam.value) || sortParam.value.startsWith(EXTRA_PREFIX)) return sortParam.value;
  if (by === VALUE_EXTRA) return EXTRA_PREFIX + by;
  if (cover && (by ?? top) === undefined) return undefined;
  return isMeasure(String(by)) ? String(by) : DEFAULT_RANKING_MEASURE;
}

function makeSortable(column: Column<RuleRow>, key: string): Column<RuleRow> {
  const isSorted = key === getSortKey();
  const isDescending = (orderParam.value === 'best') === (getMeasure(key).better !== 'lower');
  const toggleSort = () =>
    batch(() => {
      const order = isSorted && orderParam.value === 'best' ? 'worst' : 'best';
      sortParam.value = key;
      orderParam.value = order;
    });
  const header = (
    <button type="button" class="link sort" onClick={toggleSort}>
      {column.heading}
    </button>
  );
  return { ...column, header, sortDirection: isSorted ? (isDescending ? 'descending' : 'ascending') : undefined };
}

function createRuleColumns({ measures, extras }: RulePage): Column<RuleRow>[] {
  return [
    ruleColumn,
    countColumn,
    ...measures.map((id) =>
      makeSortable(
        createMeasureColumn(id, ({ values }: RuleRow) => values[id]),
        id,
      ),
    ),
    ...extras.map(({ name, heading }, extraIndex) =>
      makeSortable(
        { heading, getValue: (row) => row.extras[extraIndex].value, renderCell: (row) => row.extras[extraIndex].text },
        EXTRA_PREFIX + name,
      ),
    ),
  ];
}

function Pager({ rulePage }: { rulePage: RulePage }) {
  const { offset, rows, ruleCount, page, pageCount } = rulePage;
  const renderPageButton = (text: string, targetPage: number) => (
    <button
      type="button"
      disabled={targetPage === page || targetPage < 1 || targetPage > pageCount}
      onClick={() => (pageParam.value = targetPage)}
    >
      {text}
    </button>
  );
  return (
    <nav class="pager" aria-label="Pages of rules">
      <span class="caption" role="status">
        {formatCount(offset + 1)} to {formatCount(offset + rows.length)} of {pluralize(ruleCount, 'rule')}
      </span>
      {renderPageButton('First', 1)}
      {renderPageButton('Previous', page - 1)}
      {renderPageButton('Next', page + 1)}
      {renderPageButton('Last', pageCount)}
    </nav>
  );
}

export function AllRules() {
  const key = getSortKey();
  const selectedIds = columnsParam.value.filter(isMeasure);
  const defaultIds = [...BASIC_MEASURES, DEFAULT_RANKING_MEASURE, key ?? ''];
  const measures = [...new Set([...(selectedIds.length > 0 ? selectedIds : defaultIds), sortParam.value])].filter(
    isMeasure,
  );
  const setColumns = (ids: readonly string[]) =>
    batch(() => {
      columnsParam.value = [...ids];
      if (isMeasure(sortParam.value) && !ids.includes(sortParam.value)) sortParam.value = '';
    });
  const tableParams = { ...getRuleSelection(), sortKey: key, isReversed: orderParam.value === 'worst' };
  const page = Math.floor(pageParam.value ?? 1);
  const query = useQuery('getRulePage', { ...tableParams, measures, page, pageSize: PAGE_SIZE });
  const [exportQuery, exportTable] = useAction(async (runOptions) => {
    saveFile('rules', 'csv', await engine.runQuery('exportRuleTable', { ...tableParams, measures }, runOptions));
  });
  return (
    <>
      <Panel title="All rules" actions={<SaveButton title="All rules" format="CSV" onSave={exportTable} />}>
        <FilterControls>
          <MultiSelect
            label="Columns"
            choices={[...new Map([...measureChoices.value, ...catalogChoices])]}
            value={measures}
            onChange={setColumns}
          />
        </FilterControls>
        <QueryResult query={exportQuery}>{() => null}</QueryResult>
        <QueryResult query={query}>
          {(rulePage) => (
            <>
              <Notes notes={rulePage.diagnostics} />
              {rulePage.ruleCount === 0 ? (
                <NoMatches />
              ) : (
                <>
                  <Table
                    label="All rules"
                    columns={createRuleColumns(rulePage)}
                    rows={rulePage.rows}
                    isSelected={isSelectedRule}
                  />
                  <Pager rulePage={rulePage} />
                </>
              )}
            </>
          )}
        </QueryResult>
      </Panel>
      <ItemGraph rules={query.result?.rows ?? []} />
    </>
  );
}
