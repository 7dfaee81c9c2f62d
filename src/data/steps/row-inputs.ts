import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import type { CategoricalColumn, RowTest } from '../dataset.js';
import type { ColumnRef } from './date-parts.js';
import { compileExpression, createExpressionError, parseExpression } from './expression.js';
import { filterRows } from './filter.js';
import { ALL_DATE_COLUMNS } from './options.js';
import type { StepPlan } from './plan.js';
import { type RowWeights, readRowWeights } from './row-weights.js';
import type { SourceColumns } from './source-columns.js';

/** What the steps compute for each source row, before rows are selected or grouped. */
export interface RowInputs {
  /** 1 for a row that passes the filter and has a positive weight. */
  rowMask?: Uint8Array;
  filterTests?: RowTest[];
  derived: CategoricalColumn[];
  itemColumns: CategoricalColumn[];
  categoryColumns: CategoricalColumn[];
  weights?: RowWeights;
  values?: Float64Array;
  rowLabels: CategoricalColumn[];
  notes: Diagnostic[];
}

/** Evaluates the expression `text` on the rows of `rowMask`. A result that is not a finite number becomes 0. */
function computeValues(text: string, source: SourceColumns, rowMask: Uint8Array | undefined) {
  const expression = source.hasColumn(text) ? text : parseExpression(text);
  if (expression === undefined) throw createExpressionError(text);
  const getValue = compileExpression(expression, (column) => source.createNumberGetter({ column }, 'value'));
  const values = new Float64Array(source.rows.size);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const value = rowMask?.[row] === 0 ? 0 : getValue(row);
    if (Number.isFinite(value)) values[row] = value;
    else count++;
  }
  const template = 'Gave the value 0 to {count|row} where {text} has a missing operand or is not finite.';
  return { values, notes: count > 0 ? [createDiagnostic('values-missing', template, { count, text })] : [] };
}

export function computeRowInputs(plan: StepPlan, source: SourceColumns): RowInputs {
  const getColumns = (refs: readonly ColumnRef[], option: string) => [
    ...new Map(refs.map((ref) => source.getLabels(ref, option)).map((column) => [column.name, column])).values(),
  ];
  const filtered = plan.filter.length > 0 ? filterRows(plan.filter, source) : undefined;
  const weights = plan.weight === undefined ? undefined : readRowWeights(plan.weight, source, filtered?.rowMask);
  const dropsRows = weights?.values.includes(0) && !plan.keepsZeroWeights;
  const rowMask = weights && dropsRows ? Uint8Array.from(weights.values, Math.sign) : filtered?.rowMask;
  const valued = plan.value === undefined ? undefined : computeValues(plan.value, source, rowMask);
  source.releaseNumbers();
  return {
    rowMask,
    filterTests: filtered?.tests,
    weights,
    derived: getColumns(plan.derive, 'derive'),
    itemColumns: getColumns(plan.itemColumns, 'item'),
    categoryColumns: getColumns(
      plan.category.map((column) => ({ column })),
      'category',
    ),
    values: valued?.values,
    rowLabels:
      plan.rowLabels[0]?.column === ALL_DATE_COLUMNS ? source.listDateColumns() : getColumns(plan.rowLabels, 'group'),
    notes: [...(filtered?.notes ?? []), ...(weights ? [weights.note] : []), ...(valued?.notes ?? [])],
  };
}
