import { useRef, useState } from 'preact/hooks';
import { drawGroupedMatrix } from '../../../charts/grouped-matrix.js';
import { pluralize } from '../../../core/text.js';
import type { GroupedMatrix, MatrixGroup, MatrixSelection } from '../../../study/clustering/grouped-matrix.js';
import { useQuery } from '../../engine/use-query.js';
import { openDetail } from '../../study-state.js';
import { type Choices, Select } from '../../ui/controls.js';
import { Notes } from '../../ui/facts.js';
import { Figure } from '../../ui/figure.js';
import { createBasicColumns, isSelectedRule } from '../../ui/rule-columns.js';
import { QueryResult } from '../../ui/status.js';
import { TablePanel } from '../../ui/table.js';
import { createListParam, navigateTo } from '../../url-state.js';
import { getRuleSelection, hasRuleSelection, SELECTION_PARAMS } from '../rule-list-state.js';
import { FilterControls, NoMatches } from './filter-controls.js';

/** The opened groups. A step is `ROW-COLUMN`, and either index may be empty. */
const pathParam = createListParam('groups', SELECTION_PARAMS);

function parseStep(step: string): MatrixSelection {
  const [row, column] = step.split('-').map((text) => (text === '' ? undefined : Number(text)));
  return { row, column };
}

/** Returns the number of rules of `matrix` that `step` selects. */
function countRules({ cells }: GroupedMatrix, step: string): number {
  const { row, column } = parseStep(step);
  return cells
    .filter((cell) => (row ?? cell.row) === cell.row && (column ?? cell.column) === cell.column)
    .reduce((sum, { ruleCount }) => sum + ruleCount, 0);
}

const narrowsMatrix = (matrix: GroupedMatrix, step: string): boolean =>
  ![0, matrix.ruleCount].includes(countRules(matrix, step));

/** The keyboard's equivalent of choosing a row, a column or a dot. */
function GroupPicker({ matrix, onOpen }: { matrix: GroupedMatrix; onOpen(step: string): void }) {
  const [[row, column], setIndexes] = useState(['', '']);
  const listChoices = (groups: readonly MatrixGroup[]): Choices => [
    ['', 'All'],
    ...groups.map(({ label, ruleCount }, index) => [`${index}`, `${label} (${pluralize(ruleCount, 'rule')})`] as const),
  ];
  const step = `${row}-${column}`;
  return (
    <div class="controls group-picker">
      <Select
        label="Conditions"
        choices={listChoices(matrix.rows)}
        value={row}
        onChange={(to) => setIndexes([to, column])}
      />
      <Select
        label="Outcome"
        choices={listChoices(matrix.columns)}
        value={column}
        onChange={(to) => setIndexes([row, to])}
      />
      <button type="button" disabled={!narrowsMatrix(matrix, step)} onClick={() => onOpen(step)}>
        Open group
      </button>
    </div>
  );
}

export function GroupedRules() {
  const steps = pathParam.value;
  const query = useQuery('getGroupedMatrix', { ...getRuleSelection(), path: steps.map(parseStep) });
  const breadcrumbs = useRef<HTMLElement>(null);
  const openPath = (path: readonly string[]) => {
    navigateTo({ groups: path.join(',') || undefined });
    // The control that was used is about to be replaced.
    breadcrumbs.current?.focus({ preventScroll: true });
  };
  return (
    <>
      <FilterControls />
      <QueryResult query={query}>
        {({ matrix, labels, topRules, diagnostics }) => {
          if (!matrix) return <NoMatches />;
          const openStep = (step: string) => {
            if (!query.isBusy && narrowsMatrix(matrix, step)) openPath([...steps.slice(0, labels.length), step]);
          };
          const controls = (
            <>
              <nav class="breadcrumbs" aria-label="Opened groups" tabIndex={-1} ref={breadcrumbs}>
                {[hasRuleSelection() ? 'Matching rules' : 'All rules', ...labels].map((label, depth) => (
                  <span key={depth}>
                    {depth === labels.length ? (
                      <b aria-current="step">{label}</b>
                    ) : (
                      <button type="button" class="link" onClick={() => openPath(steps.slice(0, depth))}>
                        {label}
                      </button>
                    )}
                  </span>
                ))}
              </nav>
              <GroupPicker key={matrix} matrix={matrix} onOpen={openStep} />
            </>
          );
          return (
            <>
              <Notes notes={diagnostics} />
              <Figure
                title="Grouped matrix"
                caption={`${pluralize(matrix.ruleCount, 'rule')}. A row groups conditions that lead to similar outcomes, and is named by its most typical ones. A column is an outcome. A stronger colour is a higher lift, and a larger dot a higher support. Choose a dot or a label to open it.`}
                controls={controls}
                draw={(width) => drawGroupedMatrix(matrix, { width })}
                dependencies={[matrix]}
                onMarkClick={({ rule, x, y = '' }) =>
                  rule === undefined ? openStep(`${y}-${x}`) : openDetail({ rule })
                }
              />
              <TablePanel
                title="Rules of this group"
                caption={
                  topRules.length < matrix.ruleCount &&
                  `The ${topRules.length} with the highest lift, of ${pluralize(matrix.ruleCount, 'rule')}.`
                }
                columns={createBasicColumns()}
                rows={topRules}
                isSelected={isSelectedRule}
              />
            </>
          );
        }}
      </QueryResult>
    </>
  );
}
