// The workbooks of contrasts and predictions.
import type { Contrast, Difference } from '../../contrast/result.js';
import { formatCount, pluralize } from '../../core/text.js';
import type { Predictions } from '../../models/predictions.js';
import { formatRuleText } from '../../rules/sides.js';
import type { RowTable } from '../tabular/row-table.js';
import {
  type ColumnSpec,
  createHeading,
  createMetricsBlocks,
  createSettingsSheet,
  createTable,
  createText,
  type WorkbookContext,
} from './blocks.js';
import {
  type Block,
  checkRowCount,
  collectRows,
  createReportSheet,
  createTableSheet,
  encodeSheets,
} from './write-sheets.js';

const SUMMARY_SIZE = 10;

function createDifferenceBlocks(heading: string, legend: string, list: Difference[], { groups }: Contrast): Block[] {
  const formatDifference = ({ antecedent, consequent }: Difference) =>
    antecedent.length > 0 ? formatRuleText(antecedent, consequent) : consequent.join(' and ');
  const table = createTable(list.slice(0, SUMMARY_SIZE), [
    ['Difference', 'text', formatDifference],
    ...groups.map(
      ({ name }): ColumnSpec<Difference> => [
        name,
        'fraction',
        (entry) => entry.groups[name].nab / entry.groups[name].na,
      ],
    ),
    ['Adjusted p', 'pValue', ({ pAdjusted }) => pAdjusted],
  ]);
  return [createHeading(heading), ...table, createText(list.length > 0 ? legend : 'None differs beyond chance.')];
}

export function encodeContrastWorkbook(contrast: Contrast, table: RowTable, context: WorkbookContext) {
  const { groups, differences, itemChanges, alpha, testedRules, notes } = contrast;
  const rows = collectRows(table);
  checkRowCount(rows.length, 'differences');
  const summary: Block[] = [
    { style: 'title', text: 'What differs between groups' },
    createText(
      `${pluralize(differences.length, 'rule')} and ${pluralize(itemChanges.length, 'item')} differ. The sheet "Differences" lists them all, with a row for each group.`,
    ),
    ...createDifferenceBlocks('Rules', 'For A → B, how often rows with A have B in each group.', differences, contrast),
    ...createDifferenceBlocks('Items', 'How often rows have the item in each group.', itemChanges, contrast),
    createHeading('Groups'),
    ...createTable(groups, [
      ['Group', 'text', ({ name }) => name],
      ['Rows', 'count', ({ n }) => n],
      ['Mean size', 'real', ({ meanBasketSize }) => meanBasketSize],
    ]),
  ];
  return encodeSheets([
    createReportSheet('Summary', summary),
    createTableSheet('Differences', { ...table, rows }, rows.length),
    createSettingsSheet({ alpha, testedRules }, table.columns, { notes, ...context }),
  ]);
}

/** Returns the most frequent values of the column `name`, with their numbers of rows. */
function createFrequencyBlocks(heading: string, name: string, { columns }: RowTable, rows: unknown[][]): Block[] {
  const index = columns.findIndex((column) => column.name === name && column.type === 'text');
  if (index < 0) return [];
  const groups = Map.groupBy(rows, (row) => row[index] as string | null);
  groups.delete(null);
  const table = createTable([...groups].sort(([, a], [, b]) => b.length - a.length).slice(0, SUMMARY_SIZE), [
    [name === 'item' ? 'Item' : 'Prediction', 'text', ([value]) => value],
    ['Rows', 'count', ([, members]) => members.length],
  ]);
  return [createHeading(heading), ...table];
}

export function encodePredictionWorkbook(predictions: Predictions, table: RowTable, context: WorkbookContext) {
  const { size, undecided, notes } = predictions;
  checkRowCount(size, 'predictions');
  const rows = collectRows(table);
  checkRowCount(rows.length, 'predictions');
  const target = predictions.kind === 'items' ? undefined : predictions.target;
  const accuracy = predictions.kind === 'classes' && predictions.accuracy ? [predictions.accuracy] : [];
  const summary: Block[] = [
    { style: 'title', text: target === undefined ? 'Suggested items' : `Predictions of ${target}` },
    createText(
      `${pluralize(size, target === undefined ? 'basket' : 'row')}, of which ${formatCount(undecided)} met no rule. The sheet "Predictions" lists them all.`,
    ),
    ...createFrequencyBlocks('Most frequent', target === undefined ? 'item' : 'prediction', table, rows),
    ...createMetricsBlocks('On the labelled rows', predictions.kind === 'scores' ? predictions.metrics : undefined),
    ...accuracy.map(() => createHeading('On the labelled rows')),
    ...createTable(accuracy, [
      ['Figure', 'text', () => 'accuracy'],
      ['Rules', 'fraction', (figures) => figures.accuracy],
      ['Baseline', 'fraction', ({ baseline }) => baseline],
    ]),
  ];
  return encodeSheets([
    createReportSheet('Summary', summary),
    createTableSheet('Predictions', { ...table, rows }, rows.length),
    createSettingsSheet({ target, rows: size }, table.columns, { notes, ...context }),
  ]);
}
