// Handles table cells that list several values, as the answers to a multiple-choice question do.
import { createDiagnostic, type Diagnostic, type Note } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import type { CategoricalColumn, Column } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';
import { splitItems } from './item-lists.js';

/** Expands a multi-value column into one column per value, which is `yes` where it is listed and otherwise missing. */
function expandMultiValueColumn(
  { name, categories, codes }: CategoricalColumn,
  separator: string,
): CategoricalColumn[] {
  const lists = categories.map((text) =>
    splitItems(text, separator)
      .map((part) => part.trim())
      .filter((part) => part !== ''),
  );
  const choices = [...new Set(lists.flat())];
  checkLimit('columns', choices.length);
  checkLimit('cells', choices.length * codes.length);
  const codesByChoice = new Map(choices.map((choice) => [choice, new Int32Array(codes.length).fill(-1)]));
  codes.forEach((code, row) => {
    for (const choice of lists[code] ?? []) codesByChoice.get(choice)?.fill(0, row, row + 1);
  });
  return Array.from(codesByChoice, ([choice, codes]) => ({
    kind: 'categorical',
    name: `${name}: ${choice}`,
    categories: ['yes'],
    codes,
  }));
}

/** Returns a note on the first column whose cells look like lists, because their parts also occur as whole cells. */
function createMultiValueNotes(columns: readonly Column[]): Diagnostic[] {
  for (const column of columns) {
    if (column.kind === 'numeric') continue;
    const texts = new Set(column.categories.slice(0, 500));
    for (const separator of [';', '|', ',']) {
      const lists = [...texts].filter((text) => text.includes(separator));
      const confirmedLists = lists.filter((text) => text.split(separator).every((part) => texts.has(part.trim())));
      if (confirmedLists.length < Math.max(2, lists.length / 2)) continue;
      return [
        createDiagnostic(
          'multi-value-cells',
          'Read lists such as {example} in {column} as single values. {@itemSeparator=$separator} splits them.',
          {
            example: confirmedLists[0],
            column: column.name,
            separator,
          },
        ),
      ];
    }
  }
  return [];
}

/** Expands each column but `target` whose cells contain `separator`. */
export function splitMultiValueColumns(
  columns: Column[],
  separator?: string,
  target?: string,
): { columns: Column[]; notes: Note[] } {
  if (separator === undefined) return { columns, notes: createMultiValueNotes(columns) };
  const names: string[] = [];
  const split = columns.flatMap((column): Column[] => {
    if (column.name === target || column.kind === 'numeric') return [column];
    if (!column.categories.some((text) => text.includes(separator))) return [column];
    names.push(column.name);
    return expandMultiValueColumn(column, separator);
  });
  if (names.length === 0) {
    throw new UsageError(
      'item-separator-unused',
      '{@itemSeparator} must occur in a column of the table; got {separator}.',
      { separator },
    );
  }
  const note = createDiagnostic(
    'multi-value-columns-split',
    'Split {columns} at {separator} into a column for each value.',
    { columns: names, separator },
  );
  return { columns: split, notes: [note] };
}
