import { formatCount, pluralize } from '../../core/text.js';
import { conditionText } from '../../data/condition.js';
import type { Measure } from '../../measures/measure.js';
import { getExtraSpec } from '../../rules/extras.js';
import type { Itemsets } from '../../rules/itemsets.js';
import type { RuleSet, RuleSetInfo } from '../../rules/rule-set.js';
import { getConditionIds } from '../../rules/sides.js';
import type { Study } from '../../study/study.js';
import type { Recommendations } from '../../summary/recommendations.js';
import { computeNumberColumns, createItemsetTable, createRuleTable, type OutputTable } from '../rules/output-table.js';
import type { RowColumn, RowTable, RowValue } from '../tabular/row-table.js';
import { createSettingsSheet, createText, type WorkbookContext } from './blocks.js';
import { createRuleSummary } from './rule-summary.js';
import { type Block, checkRowCount, createReportSheet, createTableSheet, encodeSheets } from './write-sheets.js';

const BATCH_ROWS = 8192;

function getColumnType(name: string): RowColumn['type'] {
  if (['n', 'na', 'nb', 'nab', 'count'].includes(name)) return 'count';
  if (['support', 'confidence', 'coverage'].includes(name)) return 'fraction';
  if (name === 'fisherP') return 'pValue';
  return /^weight\d*$/.test(name) ? 'any' : getExtraSpec(name).valueType;
}

/** Returns the columns of a rule file, with the sides as display text and without the box. */
function toRowTable(table: OutputTable): RowTable {
  const { sides, header } = table;
  const labels = sides.conditions.map(conditionText);
  const sideColumns = table.sideColumns.filter(({ name }) => name !== 'box');
  function* iterateRows(): Generator<RowValue[]> {
    for (let start = 0; start < header.size; start += BATCH_ROWS) {
      const end = Math.min(header.size, start + BATCH_ROWS);
      const numberColumns = computeNumberColumns(table, start, end);
      for (let row = start; row < end; row++) {
        const texts = sideColumns.map(({ values }) =>
          getConditionIds(sides, values[row])
            .map((id) => labels[id])
            .join(' and '),
        );
        yield [...texts, ...numberColumns.map(({ values }) => values[row - start])];
      }
    }
  }
  const columns = [
    ...sideColumns.map(({ name }): RowColumn => ({ name, type: 'text' })),
    ...computeNumberColumns(table, 0, 0).map(({ name }) => ({ name, type: getColumnType(name) })),
  ];
  return { columns, rows: iterateRows() };
}

function encodeWorkbook(
  summary: Block[],
  name: string,
  table: OutputTable,
  info: RuleSetInfo,
  context: WorkbookContext,
) {
  const { n, size } = table.header;
  const { target, thresholds, steps, reading, complete, load } = info;
  const { taxonomy, ...otherSteps } = steps ?? {};
  const settings = {
    n,
    complete: complete ? 'yes' : 'no',
    target,
    ...thresholds,
    ...otherSteps,
    taxonomyPairs: taxonomy?.length,
    missing: reading?.missing,
  };
  const rows = toRowTable(table);
  return encodeSheets([
    createReportSheet('Summary', summary),
    createTableSheet(name, rows, size),
    createSettingsSheet(settings, rows.columns, { notes: [...(load?.notes ?? []), ...info.notes], ...context }),
  ]);
}

/** Yields a workbook with a summary of `rules`, or that of their `analysis`, then the rules and their settings. */
export function encodeRuleWorkbook(
  rules: RuleSet,
  measures: readonly Measure[],
  analysis: (Study & Recommendations) | undefined,
  context: WorkbookContext,
): AsyncIterable<Uint8Array> {
  checkRowCount(rules.size, 'rules');
  const summary = createRuleSummary(rules, analysis, context.isOrdered);
  const notes = analysis && [rules.info.load, rules.info, analysis.summaryInfo].flatMap((part) => part?.notes ?? []);
  return encodeWorkbook(summary, 'Rules', createRuleTable(rules, measures), rules.info, {
    ...(notes && { notes }),
    ...context,
  });
}

export function encodeItemsetWorkbook(itemsets: Itemsets, context: WorkbookContext): AsyncIterable<Uint8Array> {
  checkRowCount(itemsets.size, 'itemsets');
  const text = `${pluralize(itemsets.size, 'itemset')} from ${formatCount(itemsets.n)} rows or baskets. The sheet "Itemsets" lists them all.`;
  const summary: Block[] = [{ style: 'title', text: 'Itemsets' }, createText(text)];
  return encodeWorkbook(summary, 'Itemsets', createItemsetTable(itemsets), itemsets.info, context);
}
