import { createDiagnostic, type Note, publishNotes } from '../../core/diagnostics.js';
import { InputError, UsageError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import type { Column, Dataset } from '../dataset.js';
import { listExpressionColumns, parseExpression } from './expression.js';
import { type AppliedSteps, stepSpecs } from './options.js';
import type { StepPlan } from './plan.js';
import { prepareBaskets } from './prepare-baskets.js';
import { dropUnusedCategories, prepareTable } from './prepare-table.js';
import { computeRowInputs, type RowInputs } from './row-inputs.js';
import { SourceColumns } from './source-columns.js';

export { listSourceColumns, planSteps } from './plan.js';

const getNames = (columns: readonly Column[]): string[] => columns.map(({ name }) => name);

/**
 * Removes the recorded steps that the data cannot take and the rules can do without: weight, value, the category columns,
 * whose pairs are recorded too, and in baskets without columns the items from columns, which they may list themselves.
 */
function dropOptionalSteps(plan: StepPlan, source: SourceColumns): StepPlan {
  const { weight = '', value = '', category, recordedOptions } = plan;
  const lacks = (option: string, columns: readonly string[]) =>
    recordedOptions.includes(option) && !columns.every((column) => source.hasColumn(column));
  const hasNoColumns = source.rows.columnNames.length === 0;
  const valueColumns = source.hasColumn(value) ? [] : listExpressionColumns(parseExpression(value) ?? value);
  return {
    ...plan,
    ...(lacks('weight', [weight]) && { weight: undefined }),
    ...(lacks('value', valueColumns) && { value: undefined }),
    ...(lacks('category', category) && { category: [] }),
    ...(hasNoColumns && recordedOptions.includes('derive') && { derive: [] }),
    ...(hasNoColumns && recordedOptions.includes('item') && { itemColumns: [] }),
  };
}

/** Returns the record of the steps, with columns as the data spells them, or undefined if only labels were requested. */
function recordSteps(data: Dataset, prepared: Dataset, plan: StepPlan, inputs: RowInputs): AppliedSteps | undefined {
  const omitEmpty = (record: AppliedSteps): AppliedSteps =>
    Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined && value.length !== 0));
  const steps = omitEmpty({
    filter: plan.filter.map(({ text }) => text),
    derive: getNames(inputs.derived),
    weight: inputs.weights?.column,
    value: plan.value,
    category: getNames(inputs.categoryColumns),
    level: plan.level,
    ...prepared.steps,
  });
  if (Object.keys(steps).length + inputs.itemColumns.length === 0) return undefined;
  const itemColumn = data.source?.lines?.itemColumn;
  const layout = itemColumn && { id: getNames(data.ids ?? []), item: [itemColumn, ...getNames(inputs.itemColumns)] };
  return omitEmpty({ ...layout, ...steps, dateFormat: plan.dateFormat });
}

function describeSteps(
  { recordedOptions, level, weight, ignoredItems }: StepPlan,
  { derived, itemColumns, weights }: RowInputs,
): Note[] {
  const columns = getNames([...itemColumns, ...derived]);
  const notes: Note[] = [];
  if (recordedOptions.includes('filter')) {
    notes.push(
      createDiagnostic('recorded-filter', "That is the filter of the rules. {@filter} replaces it, and '' removes it."),
    );
  }
  if (weight !== undefined && !weights) {
    const template = 'The data lacks {weight}, the {@weight} of the rules, so each row counts once.';
    notes.push(createDiagnostic('recorded-weight-missing', template, { weight }));
  }
  if (columns.length > 0) notes.push(createDiagnostic('columns-added', 'Added {columns}.', { columns }));
  if (ignoredItems.length > 0)
    notes.push(createDiagnostic('items-ignored', 'Ignored {items}.', { items: ignoredItems }));
  if (level)
    notes.push(
      createDiagnostic('items-generalised', 'Replaced each item by its category at level {level}.', { level }),
    );
  return notes;
}

/** Returns `data` after the steps of `requestedPlan`, with their record in `steps` and their notes in `load`. */
export function applySteps(data: Dataset, requestedPlan: StepPlan): Dataset {
  const source = new SourceColumns(data, requestedPlan.dateFormat, requestedPlan.recordedOptions);
  const plan = dropOptionalSteps(requestedPlan, source);
  if (plan.category.length > 0 && data.load?.shape !== 'long') {
    checkApplicability({ category: plan.category }, stepSpecs, data.kind === 'table' ? 'table' : 'baskets');
  }
  if (data.kind === 'table' && plan.ignoredItems.length > 0) {
    const template =
      'In a table, {@ignoreItems} cannot name the derived values {items}. Use {@antecedentLacks} and {@consequentLacks}.';
    throw new UsageError('derived-items-ignored', template, { items: plan.ignoredItems });
  }
  const inputs = computeRowInputs(plan, source);
  const result = data.kind === 'table' ? prepareTable(data, plan, inputs) : prepareBaskets(data, plan, inputs);
  const prepared: Dataset = result.data;
  if (prepared.size === 0) {
    throw new InputError(
      'filter-excludes-all',
      'The rows that pass {@filter} have no id, or a quantity of 0 or less. To include such quantities, name their column in {@ignoreColumns}.',
    );
  }
  const notes = [
    ...(data.load?.diagnostics ?? []),
    ...inputs.notes,
    ...describeSteps(requestedPlan, inputs),
    ...result.notes,
  ];
  const width =
    prepared.kind === 'table' ? { columns: prepared.columns.length } : { items: prepared.conditions.length };
  return {
    ...prepared,
    steps: recordSteps(data, prepared, plan, inputs),
    ...(inputs.filterTests && { filterTests: inputs.filterTests }),
    rowLabels: prepared.rowLabels?.map(dropUnusedCategories),
    load: data.load && { ...data.load, rows: prepared.size, ...width, ...publishNotes(notes) },
  };
}
