// The consensus and the Pareto front: rules that rank well on several measures at once.
import { drawParetoChart } from '../../../charts/pareto.js';
import { formatCount, pluralize } from '../../../core/text.js';
import type { QueryOutput } from '../../engine/queries.js';
import { useQuery } from '../../engine/use-query.js';
import {
  activeSet,
  getMeasure,
  isMeasure,
  measureChoices,
  openDetail,
  rankingMeasures,
  resolveStudiedMeasures,
  selectedRule,
} from '../../study-state.js';
import { MultiSelect } from '../../ui/controls.js';
import { Figure } from '../../ui/figure.js';
import {
  countColumn,
  createBasicColumns,
  createMeasureColumn,
  isSelectedRule,
  ruleColumn,
} from '../../ui/rule-columns.js';
import { QueryResult } from '../../ui/status.js';
import { type Column, TablePanel } from '../../ui/table.js';
import { createListParam } from '../../url-state.js';
import { ExcludedNotice } from './excluded-notice.js';
import { ItemGraph } from './item-graph.js';

type ConsensusRow = QueryOutput<'findConsensusRules'>['rules'][number];
type ParetoFront = QueryOutput<'findParetoRules'>;

const CONSENSUS_RULE_COUNT = 20;
const MAX_FRONT_MEASURES = 6;

const frontParam = createListParam('front');

const toRankColumn = (column: Column<ConsensusRow>): Column<ConsensusRow> => ({
  ...column,
  renderCell: (row) => formatCount(Math.round(Number(column.getValue(row)))),
});

export function ConsensusRules() {
  const k = activeSet.value.sections?.consensus ?? CONSENSUS_RULE_COUNT;
  return (
    <QueryResult query={useQuery('findConsensusRules', { measures: rankingMeasures.value, k })}>
      {({ measures, rules, excludedCount }) => (
        <>
          <ExcludedNotice count={excludedCount} />
          <TablePanel
            title="Consensus"
            caption="The rules with the lowest mean rank over the shortlisted measures, and their rank by each."
            columns={[
              ...createBasicColumns(),
              toRankColumn({ heading: 'Mean rank', getValue: ({ meanRank }) => meanRank }),
              ...measures.map((id, measureIndex) =>
                toRankColumn({ heading: `${getMeasure(id).name} rank`, getValue: ({ ranks }) => ranks[measureIndex] }),
              ),
            ]}
            rows={rules}
            isSelected={isSelectedRule}
          />
          <ItemGraph rules={rules} />
        </>
      )}
    </QueryResult>
  );
}

function FrontFigure({ front: { measures, rules } }: { front: ParetoFront }) {
  const [x, y = x] = measures;
  const selected = selectedRule.value;
  const binsQuery = useQuery('binScatterplot', { x, y });
  const bins = binsQuery.isBusy ? undefined : binsQuery.result;
  const points = rules.map(({ index, text, values }) => ({
    rule: index,
    label: text,
    x: values[0],
    y: values[1] ?? values[0],
  }));
  return (
    <Figure
      title="Pareto front"
      caption={`The front, over all the rules in grey${measures.length > 2 ? ', seen on the first two measures' : ''}.`}
      draw={(width) => drawParetoChart(getMeasure(x), getMeasure(y), points, { width, bins, selected })}
      dependencies={[rules, bins, selected]}
      onMarkClick={openDetail}
    />
  );
}

function describeFront({ ruleCount, pointCount, rules, excludedCount }: ParetoFront): string {
  const listedCount = rules.length + excludedCount;
  const truncationNote =
    listedCount < pointCount ? ` The first ${listedCount} are shown; choose fewer measures to see them all.` : '';
  const tieNote =
    pointCount < ruleCount ? ` They lie at ${pluralize(pointCount, 'point')}, and the simplest at each is listed.` : '';
  return `No rule beats ${ruleCount === 1 ? 'this rule' : `these ${formatCount(ruleCount)} rules`} on one measure without losing on another.${tieNote}${truncationNote}`;
}

export function ParetoRules() {
  // The command also takes measures that it does not study.
  const requestedIds =
    frontParam.value.length > 0 ? frontParam.value.filter(isMeasure) : activeSet.value.sections?.pareto;
  const selectedIds = requestedIds?.length
    ? [...new Set(requestedIds)]
    : resolveStudiedMeasures([], ['support', 'lift'], 2);
  const choices = new Map([...measureChoices.value, ...selectedIds.map((id) => [id, getMeasure(id).name] as const)]);
  return (
    <>
      <MultiSelect
        label="Measures"
        choices={[...choices]}
        value={selectedIds}
        minCount={2}
        maxCount={MAX_FRONT_MEASURES}
        onChange={(value) => (frontParam.value = [...value])}
      />
      <QueryResult query={useQuery('findParetoRules', { measures: selectedIds })}>
        {(front) => (
          <>
            <ExcludedNotice count={front.excludedCount} />
            <div class="columns">
              <FrontFigure front={front} />
              <TablePanel
                title="Rules on the front"
                caption={describeFront(front)}
                columns={[
                  ruleColumn,
                  countColumn,
                  ...front.measures.map((id, measureIndex) =>
                    createMeasureColumn(id, (rule: ParetoFront['rules'][number]) => rule.values[measureIndex]),
                  ),
                ]}
                rows={front.rules}
                isSelected={isSelectedRule}
              />
            </div>
            <ItemGraph rules={front.rules} />
          </>
        )}
      </QueryResult>
    </>
  );
}
