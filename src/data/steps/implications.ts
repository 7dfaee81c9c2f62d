import type { CategoricalColumn } from '../dataset.js';
import { getDatePart, parseColumnRef } from './date-parts.js';

/** By the text of a condition, the texts of its ancestors. */
export type Ancestors = Map<string, string[]>;

/** Returns the item that category `code` of `column` becomes. */
export const formatCell = ({ name, categories }: CategoricalColumn, code: number): string =>
  `${name}=${categories[code]}`;

export function addAncestor(ancestors: Ancestors, item: string, ancestor: string): void {
  const names = ancestors.getOrInsert(item, []);
  if (!names.includes(ancestor)) names.push(ancestor);
}

/** Records each cell of `parent` as an ancestor of the cell of `child` in its row. `child` must determine `parent`. */
export function addColumnAncestors(ancestors: Ancestors, child: CategoricalColumn, parent: CategoricalColumn): void {
  const parentCodes = new Int32Array(child.categories.length).fill(-1);
  for (let row = 0; row < child.codes.length; row++) {
    if (child.codes[row] >= 0) parentCodes[child.codes[row]] = parent.codes[row];
  }
  for (const [code, parentCode] of parentCodes.entries()) {
    if (parentCode >= 0) addAncestor(ancestors, formatCell(child, code), formatCell(parent, parentCode));
  }
}

/** Records what the calendar implies among `columns`: a date implies its parts, and a month its quarter. */
export function addCalendarAncestors(ancestors: Ancestors, columns: readonly CategoricalColumn[]): void {
  for (const child of columns.filter(({ isNearlyUnique }) => !isNearlyUnique)) {
    const { column, part } = parseColumnRef(child.name);
    for (const parent of columns) {
      const ref = parseColumnRef(parent.name);
      if (ref.part && ref.column === column && (!part || getDatePart(part).implies === ref.part)) {
        addColumnAncestors(ancestors, child, parent);
      }
    }
  }
}
