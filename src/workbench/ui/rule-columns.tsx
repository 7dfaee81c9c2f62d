import { formatScore } from '../../api/views/formatting.js';
import type { ListedRule } from '../../api/views/top-rules.js';
import { formatPercent } from '../../core/text.js';
import { getMeasure, selectedRule } from '../study-state.js';
import { MeasureName, RuleLink } from './names.js';
import type { Column } from './table.js';

export const ruleColumn: Column<ListedRule> = {
  heading: 'Rule',
  getValue: ({ text }) => text,
  renderCell: (rule) => <RuleLink rule={rule} />,
};

export const countColumn: Column<ListedRule> = { heading: 'Support count', getValue: ({ nab }) => nab };

/** Formats the value of measure `id`. Support and confidence are percentages. */
export const formatMeasureValue = (id: string, value: number): string =>
  (id === 'support' || id === 'confidence') && Number.isFinite(value)
    ? formatPercent(value)
    : formatScore({ id }, value).replace(/^-/, '−');

export function createMeasureColumn<Row>(id: string, getValue: (row: Row) => number): Column<Row> {
  return {
    heading: getMeasure(id).name,
    header: <MeasureName id={id} />,
    getValue,
    renderCell: (row) => formatMeasureValue(id, getValue(row)),
  };
}

export const createBasicColumns = (): Column<ListedRule>[] => [
  ruleColumn,
  countColumn,
  createMeasureColumn('confidence', ({ confidence }) => confidence),
  createMeasureColumn('lift', ({ lift }) => lift),
];

export const isSelectedRule = ({ index }: ListedRule): boolean => index === selectedRule.value;
