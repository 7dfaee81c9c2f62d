import {
  type Brushes,
  drawParallelChart,
  findBrushedRules,
  getBrushRange,
  type ParallelData,
} from '../../../charts/parallel-coordinates.js';
import { formatCount, pluralize } from '../../../core/text.js';
import type { QueryOutput } from '../../engine/queries.js';
import { useQuery } from '../../engine/use-query.js';
import { correlated, getMeasure, openDetail, rankingMeasures, selectedRule, shortlist } from '../../study-state.js';
import { SegmentedControl, Select, Slider } from '../../ui/controls.js';
import { Figure } from '../../ui/figure.js';
import { MeasureName } from '../../ui/names.js';
import { createMeasureColumn, isSelectedRule, ruleColumn } from '../../ui/rule-columns.js';
import { QueryResult } from '../../ui/status.js';
import { type Column, TablePanel } from '../../ui/table.js';
import { createChoiceParam, createNumberParam, createTextParam, NEW_RESULT } from '../../url-state.js';
import { ExcludedNotice } from './excluded-notice.js';
import { ItemGraph } from './item-graph.js';

type TopRuleUnion = QueryOutput<'findTopRuleUnion'>;

const DEFAULT_TOP_K = 10;
const MAX_TOP_K = 30;

const groupParam = createTextParam('group');
const topKParam = createNumberParam('k', 1, MAX_TOP_K);
const scaleParam = createChoiceParam('scale', ['rank', 'value']);

/** Brushes as `lift:1:2.5,support:0:0.1`. */
const brushParam = createTextParam('brush', [NEW_RESULT, 'group', 'scale']);

function parseBrushes(text: string): Brushes {
  const parts = text.split(',').map((brush) => brush.split(':'));
  const ranges = parts.map(([id, from, to]): [string, [number, number]] => [id, [Number(from), Number(to)]]);
  return new Map(ranges.filter(([, [from, to]]) => from <= to));
}

function setBrush(id: string, range: readonly number[] | undefined): void {
  const otherBrushes = [...parseBrushes(brushParam.value)].filter(([other]) => other !== id);
  const brushes = range ? [...otherBrushes, [id, range] as const] : otherBrushes;
  brushParam.value = brushes.map(([axis, [from, to]]) => `${axis}:${from}:${to}`).join();
}

/** Returns the selectable measure groups: the shortlist, each of its groups, and each cluster of CG+. */
function listMeasureGroups() {
  const { clusters, representatives } = correlated.value;
  const createChoice = (kind: string, id: string, members: string[]) => ({
    key: `${kind}-${id}`,
    text: `${getMeasure(id).name}'s ${kind === 'group' ? 'shortlist group' : 'CG+ cluster'} (${members.length})`,
    members,
  });
  return [
    { key: '', text: `The shortlist (${rankingMeasures.value.length})`, members: rankingMeasures.value },
    ...shortlist.value.map(({ measure, members }) => createChoice('group', measure, members)),
    ...clusters.map((members, index) => createChoice('cluster', representatives[index], members)),
  ];
}

function LinkedViews({
  union: { measures, leader, rules: rows, excludedCount },
  k,
}: {
  union: TopRuleUnion;
  k: number;
}) {
  const scale = scaleParam.value;
  const selected = selectedRule.value;
  const brushes = parseBrushes(brushParam.value);
  const data: ParallelData = {
    axes: measures.map(getMeasure),
    lines: rows.map((row) => ({ rule: row.index, label: row.text, values: row[scale] })),
    scale,
  };
  const brushedIndexes = new Set(findBrushedRules(data, brushes));
  const brushedRows = rows.filter(({ index }) => brushedIndexes.has(index));
  const columns = measures.map((id, index): Column<TopRuleUnion['rules'][number]> => {
    const column = createMeasureColumn(id, (row: TopRuleUnion['rules'][number]) => row[scale][index]);
    const header = (
      <span class={id === leader ? 'leader' : undefined}>
        <MeasureName id={id} />
      </span>
    );
    const renderCell: typeof column.renderCell =
      scale === 'rank' ? (row) => formatCount(row.rank[index]) : column.renderCell;
    return { ...column, header, renderCell, getCellClass: (row) => row.rank[index] <= k && 'strong' };
  });
  return (
    <>
      <ExcludedNotice count={excludedCount} />
      <Figure
        title="Parallel coordinates"
        caption="Drag along an axis to keep the rules in that range, and click the axis to clear the range."
        draw={(width) => drawParallelChart(data, { width, brushes, selected })}
        dependencies={[rows, scale, brushParam.value, selected]}
        onMarkClick={openDetail}
        onDrag={({ axis }, from, width) => {
          if (axis === undefined) return undefined;
          setBrush(axis, undefined);
          return (to) => setBrush(axis, getBrushRange(data, { width }, axis, from, to));
        }}
        actions={
          <button
            type="button"
            class="quiet"
            disabled={!measures.some((id) => brushes.has(id))}
            onClick={() => (brushParam.value = '')}
          >
            Clear brushes
          </button>
        }
      />
      <TablePanel
        title={scale === 'rank' ? 'Ranks of the best rules' : 'Values of the best rules'}
        caption={`${brushedRows.length < rows.length ? `${brushedRows.length} of ` : ''}${pluralize(rows.length, 'rule')}. A shaded cell has a rank of ${k} or better. ★\u00a0${getMeasure(leader).name} gives them the lowest ranks overall.`}
        columns={[ruleColumn, ...columns]}
        rows={brushedRows}
        isSelected={isSelectedRule}
      />
      <ItemGraph rules={brushedRows} />
    </>
  );
}

export function BestRules() {
  const choices = listMeasureGroups();
  const selectedGroup = choices.find(({ key }) => key === groupParam.value) ?? choices[0];
  const k = Math.floor(topKParam.value ?? DEFAULT_TOP_K);
  const query = useQuery('findTopRuleUnion', { measures: selectedGroup.members, k });

  return (
    <>
      <div class="controls">
        <Select
          label="Measures"
          choices={choices.map(({ key, text }) => [key, text] as const)}
          value={selectedGroup.key}
          onChange={(key) => (groupParam.value = key)}
        />
        <Slider
          label="Best rules of each"
          min={1}
          max={MAX_TOP_K}
          step={1}
          value={k}
          onChange={(value) => (topKParam.value = value)}
        />
        <SegmentedControl
          label="Show"
          choices={[
            ['rank', 'Ranks'],
            ['value', 'Values'],
          ]}
          value={scaleParam.value}
          onChange={(scale) => (scaleParam.value = scale)}
        />
      </div>
      <QueryResult query={query}>{(union) => <LinkedViews union={union} k={k} />}</QueryResult>
    </>
  );
}
