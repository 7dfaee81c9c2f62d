import { UsageError } from '../../core/errors.js';
import type { CategoricalColumn } from '../dataset.js';
import { foldLabel } from '../names.js';
import { type ColumnRef, parseColumnRef, parseDatePart } from './date-parts.js';
import { listExpressionColumns, parseExpression } from './expression.js';
import { type Comparison, parseComparison } from './filter.js';
import { type AppliedSteps, type StepOptions, type TaxonomyEdge, toEntries } from './options.js';
import { Taxonomy } from './taxonomy.js';

/** The step options, with the reading options that affect them. */
export interface StepRequest extends StepOptions {
  item?: string | readonly string[];
  target?: string;
  ignoreItems?: readonly string[];
  keepCase?: boolean;
  dateFormat?: CategoricalColumn['dateFormat'];
  rowLabels?: readonly string[];
  recordedSteps?: AppliedSteps;
  keepsZeroWeights?: boolean;
}

/** The steps of a request, parsed. */
export interface StepPlan
  extends Pick<StepRequest, 'weight' | 'keepsZeroWeights' | 'value' | 'level' | 'target' | 'dateFormat'> {
  filter: Comparison[];
  derive: ColumnRef[];
  /** The columns of `item` after the first. */
  itemColumns: ColumnRef[];
  category: string[];
  edges?: readonly TaxonomyEdge[];
  taxonomy?: Taxonomy;
  /** In a table, the columns to generalise. Default: those with a value in the taxonomy. */
  taxonomyColumns?: readonly string[];
  rowLabels: ColumnRef[];
  /** The entries of `ignoreItems` that name an item which a step adds, and which the reader therefore lacks. */
  ignoredItems: string[];
  /** The entry of `derive` that `target` names, and that the reader therefore lacks. */
  derivedTarget?: ColumnRef;
  /** The options whose values came from `recordedSteps`. */
  recordedOptions: string[];
}

/** Parses the steps of `request`, with its `recordedSteps` as defaults. Throws if one is malformed. */
export function planSteps(request: StepRequest): StepPlan {
  const { recordedSteps = {}, target } = request;
  const requestsHierarchy = request.taxonomy !== undefined || request.category !== undefined;
  const recorded = requestsHierarchy ? { ...recordedSteps, taxonomy: undefined, category: undefined } : recordedSteps;
  const { filter = recorded.filter, derive = recorded.derive, value = recorded.value } = request;
  const { taxonomy = recorded.taxonomy, category = recorded.category, level = recorded.level } = request;
  if (typeof taxonomy === 'string') {
    const template = '{@taxonomy} can be a path only where files can be read; got {path}. Pass [item, parent] pairs.';
    throw new UsageError('taxonomy-path-unsupported', template, { path: taxonomy });
  }
  const edges = taxonomy as readonly TaxonomyEdge[] | undefined;
  const requestedItemColumns = toEntries(request.item).slice(1);
  const itemColumns = requestedItemColumns.length > 0 ? requestedItemColumns : toEntries(recorded.item).slice(1);
  const prefixes = [itemColumns, toEntries(derive), toEntries(category)]
    .flat()
    .map((column) => foldLabel(`${column}=`));
  const isAdded = (name: string) =>
    prefixes.some((prefix) => foldLabel(name).startsWith(prefix)) || edges?.some(([, parent]) => parent === name);
  const dateParts = toEntries(derive).map(parseDatePart);
  const targetRef = parseColumnRef(target ?? '');
  return {
    derivedTarget: dateParts.find(
      ({ column, part }) => part === targetRef.part && foldLabel(column) === foldLabel(targetRef.column),
    ),
    ignoredItems: toEntries(request.ignoreItems).filter(isAdded),
    filter: toEntries(filter).map((text) => parseComparison(text)),
    derive: dateParts,
    itemColumns: itemColumns.map(parseColumnRef),
    weight: (request.weight ?? recorded.weight) || undefined,
    keepsZeroWeights: request.keepsZeroWeights,
    value: value || undefined,
    category: toEntries(category),
    edges,
    taxonomy: edges && new Taxonomy(edges, request.keepCase),
    taxonomyColumns: recorded.taxonomyColumns,
    level,
    rowLabels: toEntries(request.rowLabels).map(parseColumnRef),
    target,
    dateFormat: request.dateFormat ?? recorded.dateFormat,
    recordedOptions: [
      ...(['filter', 'derive', 'weight', 'value', 'taxonomy', 'category'] as const).filter(
        (name) => request[name] === undefined && recorded[name] !== undefined,
      ),
      ...(itemColumns.length > requestedItemColumns.length ? ['item'] : []),
    ],
  };
}

/** Returns the names of the columns that `plan` may read. */
export function listSourceColumns({
  filter,
  derive,
  itemColumns,
  rowLabels,
  category,
  weight,
  value,
}: StepPlan): string[] {
  const refs = [...filter.map(({ ref }) => ref), ...derive, ...itemColumns, ...rowLabels];
  const valueColumns = value === undefined ? [] : [value, ...listExpressionColumns(parseExpression(value))];
  const refColumns = refs.flatMap(({ column, part }) => (part ? [column, `${part}(${column})`] : column));
  return [...new Set([...refColumns, ...category, ...toEntries(weight), ...valueColumns])];
}
