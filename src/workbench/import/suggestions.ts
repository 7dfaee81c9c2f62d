// The values from a file that each option's picker offers.
import type { ColumnSummary } from '../../api/views/describe-columns.js';
import type { FileDescription } from '../../api/views/describe-file.js';
import { formatExpressionColumn, formatFilterTest } from '../../api/views/option-syntax.js';
import type { OptionSpec } from '../../core/options.js';
import { pluralize } from '../../core/text.js';
import type { FormOptions } from '../option-text.js';
import type { Suggestion } from '../ui/combobox.js';

/** `contrast` takes at most this many groups. */
const MAX_GROUP_COUNT = 100;
/** With more numeric columns than this, their products are not listed. */
const MAX_FACTOR_COUNT = 12;

type Lister = (description: FileDescription, options: FormOptions) => readonly Suggestion[];

export function suggestColumn({ name, kind, distinctCount, range }: ColumnSummary): Suggestion {
  if (range) return [name, range.join(' to ')];
  if (kind === 'date' || kind === 'time') return [name, `${kind}s`];
  return [name, distinctCount === undefined ? undefined : pluralize(distinctCount, 'value')];
}

const selectColumns = ({ columns }: FileDescription, ...kinds: ColumnSummary['kind'][]) =>
  columns.filter(({ kind }) => kinds.includes(kind));

const createColumnLister =
  (...kinds: ColumnSummary['kind'][]): Lister =>
  (description) =>
    selectColumns(description, ...kinds).map(suggestColumn);

const listColumns = createColumnLister('label', 'number', 'date', 'time');

/** Lists the items of baskets or, for a table, each label as `column=value`. */
const listItems: Lister = (description) =>
  description.items.length > 0
    ? description.items
    : selectColumns(description, 'label').flatMap(({ name, values }) =>
        values.map(([value, count]): Suggestion => [`${name}=${value}`, count]),
      );

/** Lists the columns and date parts that give a valid number of groups, then each value against the rest. */
function listGroups({ columns, layout }: FileDescription): Suggestion[] {
  const isGrouping = ({ kind, distinctCount = kind === 'datePart' ? 2 : 0 }: ColumnSummary) =>
    distinctCount >= 2 && distinctCount <= MAX_GROUP_COUNT;
  const comparisons = columns
    .filter(({ name, values, kind }) => values.length > 2 && kind !== 'number' && !layout?.item.includes(name))
    .sort((a, b) => a.values.length - b.values.length)
    .flatMap(({ name, values }) =>
      values
        .slice(0, MAX_GROUP_COUNT)
        .map(([value]): Suggestion => [formatFilterTest({ column: name, operator: '=', operands: [value] }), 'or not']),
    );
  return [...columns.filter(isGrouping).map(suggestColumn), ...comparisons];
}

/** Lists the numeric columns, then the product of each pair. */
function listExpressions(description: FileDescription): Suggestion[] {
  const idColumns = description.layout?.id ?? [];
  const columns = selectColumns(description, 'number').filter(({ name }) => !idColumns.includes(name));
  const operands = columns.map(({ name }) => formatExpressionColumn(name));
  const factors = operands.length <= MAX_FACTOR_COUNT ? operands : [];
  return [
    ...columns.map((column, index): Suggestion => [operands[index], suggestColumn(column)[1]]),
    ...factors.flatMap((left, index) => factors.slice(index + 1).map((right): Suggestion => [`${left}*${right}`])),
  ];
}

const LISTER_BY_OPTION: Record<string, Lister> = {
  positive: ({ columns }, { target }) => columns.find(({ name }) => name === target)?.values ?? [],
  target: createColumnLister('label', 'number'),
  weight: createColumnLister('number'),
  quantity: createColumnLister('number'),
  categorical: createColumnLister('number'),
  derive: createColumnLister('datePart'),
  group: listGroups,
  value: listExpressions,
  ignoreItems: listItems,
};

const LISTER_BY_PLACEHOLDER: Record<string, Lister> = {
  COL: listColumns,
  COLS: listColumns,
  ITEMS: (description, options) =>
    description.items.length > 0
      ? description.items
      : [...listColumns(description, options), ...listItems(description, options)],
};

/** Returns the function that lists the suggestions for the option `name`, or undefined if it has no picker. */
export const findLister = (name: string, { placeholder = '' }: OptionSpec<unknown>): Lister | undefined =>
  LISTER_BY_OPTION[name] ?? LISTER_BY_PLACEHOLDER[placeholder];
