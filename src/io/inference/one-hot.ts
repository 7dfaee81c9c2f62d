import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import { isNumeric } from '../../core/parse-number.js';
import type { Condition } from '../../data/condition.js';
import type { CategoricalColumn, Dataset } from '../../data/dataset.js';
import { buildTransactionsFromColumns, type CodedColumn } from '../../data/transactions-builder.js';
import type { ColumnParser } from './column-parser.js';
import { createColumnNotes, type ParsedDataset } from './finalize-dataset.js';
import type { Grid } from './grid.js';
import type { RawColumn } from './raw-column.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';

const PRESENT = /^(?:1(?:[.,]0+)?(?:e\+00)?|true|t|yes|y|x|wahr|vrai|verdadero|[✓✔])$/i;
const ABSENT = /^(?:0(?:[.,]0+)?(?:e\+00)?|false|f|no|n|falsch|faux|falso)$/i;
/** These values often belong to a binary attribute, both of whose values are informative. */
const BINARY_ATTRIBUTE_VALUE = /^(?:f|no|n)$/i;

/**
 * `mark`: present or blank. `flag`: 0/1 or true/false. `answer`: yes/no. `count` and `amount`: integers and decimals,
 * with zeros or blanks.
 */
type ColumnKind = 'mark' | 'flag' | 'answer' | 'count' | 'amount' | 'other';

function classifyColumn(column: RawColumn, parser: ColumnParser): ColumnKind {
  const texts = column.labels.texts.filter((text) => !parser.isMissingNumber(text));
  if (texts.every((text) => PRESENT.test(text))) return 'mark';
  if (texts.every((text) => PRESENT.test(text) || ABSENT.test(text))) {
    return texts.some((text) => BINARY_ATTRIBUTE_VALUE.test(text)) ? 'answer' : 'flag';
  }
  if (column.isNominal || !(column.blankCount > 0 || texts.some((text) => ABSENT.test(text)))) return 'other';
  if (texts.every((text) => /^\d+(?:[.,]0)?$/.test(text))) return 'count';
  return texts.every((text) => /^-?\d+(?:[.,]\d+)?$/.test(text)) ? 'amount' : 'other';
}

/** Returns a note if all `columns` are yes/no, since such a table could also be one-hot data. */
export function createYesNoNotes(columns: readonly RawColumn[], parser: ColumnParser): Diagnostic[] {
  if (columns.length <= 2 || columns.some((column) => classifyColumn(column, parser) !== 'answer')) return [];
  return [
    createDiagnostic(
      'yes-no-table',
      'Created an item for each yes and each no. {@shape=onehot} creates items only for yes.',
    ),
  ];
}

/** Returns the fractions of all cells that are positive, and that are greater than 3. */
function computeDensity(columns: readonly RawColumn[], rowCount: number): { density: number; largeFraction: number } {
  let [positiveCount, largeCount] = [0, 0];
  for (const column of columns) {
    const zeroCount = column.numbers.filter((value) => value === 0).length;
    positiveCount += column.numbers.length - zeroCount;
    for (const [code, count] of column.counts.entries()) {
      const value = Number.parseFloat(column.labels.texts[code].replace(',', '.'));
      if (value > 0) positiveCount += count;
      if (value > 3) largeCount += count;
    }
  }
  const cellCount = rowCount * columns.length;
  return { density: positiveCount / cellCount, largeFraction: largeCount / cellCount };
}

/** Returns whether each of `columns` is an item. Throws if they could equally be a table, in which 0 is a value. */
export function isOneHot(grid: Grid, columns: readonly RawColumn[], parser: ColumnParser): boolean {
  const kinds = columns.map((column) =>
    column.isNominal && grid.retainedColumns.has(column) ? 'other' : classifyColumn(column, parser),
  );
  const countKinds = (...selectedKinds: ColumnKind[]) => kinds.filter((kind) => selectedKinds.includes(kind)).length;
  const flagColumnCount = countKinds('mark', 'flag');
  if (columns.length < 2) return false;
  if (flagColumnCount === columns.length) return true;
  const otherColumns = columns.filter((_, index) => kinds[index] !== 'mark' && kinds[index] !== 'flag');
  const areOthersCategorical = otherColumns.every(
    ({ isNominal, labels }) => isNominal || !labels.texts.some(isNumeric),
  );
  const isMajority = (count: number) => count >= 2 && count > columns.length / 2;
  if (
    areOthersCategorical &&
    (isMajority(countKinds('mark')) || (grid.info.declaredLayout === 'sparse' && isMajority(flagColumnCount)))
  )
    return true;

  if (flagColumnCount + countKinds('count') === columns.length) {
    const { density, largeFraction } = computeDensity(columns, grid.size);
    if (density <= 0.5 && largeFraction <= density / 2) return true;
    if (density > 0.7) return false;
  } else if (flagColumnCount + countKinds('count', 'amount') === columns.length) {
    if (columns.length < 4 || computeDensity(columns, grid.size).density > 0.4) return false;
  } else if (flagColumnCount < 4 || flagColumnCount < 0.75 * columns.length) {
    return false;
  }
  const { name, labels, firstRows } = otherColumns[0];
  const nonFlagCode = Math.max(
    0,
    labels.texts.findIndex((text) => !PRESENT.test(text) && !ABSENT.test(text) && !parser.isMissing(text)),
  );
  throw new InputError(
    'one-hot-or-table',
    'Most columns look one-hot, but {column} has {value} in row {row}. Add {@shape=onehot} if 0 means that an item is absent, or {@shape=table} if it is an ordinary value.',
    { column: name, value: labels.texts[nonFlagCode], row: firstRows[nonFlagCode] },
  );
}

/** Returns a code per row and whether each code means present, or undefined if `column` is categorical. */
function parsePresence(column: RawColumn, grid: Grid, parser: ColumnParser) {
  if (column === grid.target || (column.isNominal && grid.retainedColumns.has(column))) return undefined;
  const { texts } = column.labels;
  const kind = classifyColumn(column, parser);
  if (kind === 'mark' || kind === 'flag' || kind === 'answer') {
    return { codes: column.codes, isPresent: texts.map((text) => PRESENT.test(text)), isQuantity: false };
  }
  const parsedColumn = parser.parseColumn(column);
  if (parsedColumn.kind === 'categorical') return undefined;
  const codes = new Int8Array(parsedColumn.values.length).map((_, row) => (parsedColumn.values[row] > 0 ? 0 : -1));
  return { codes, isPresent: [true], isQuantity: true };
}

/** Returns whether a column has both explicit absent values and missing values. */
function hasMissingFlags({ labels: { texts }, blankCount }: RawColumn, parser: ColumnParser): boolean {
  return (
    texts.some((text) => ABSENT.test(text)) && (blankCount > 0 || texts.some((text) => parser.isMissingNumber(text)))
  );
}

/** Reads one-hot columns as baskets. With a target it returns a table, in which an absent item is a missing value. */
export function readOneHot(
  grid: Grid,
  rawColumns: RawColumn[],
  parser: ColumnParser,
  options: ShapeRequest,
): ParsedDataset {
  checkApplicability(options, shapeRequestSpecs, 'oneHot');
  const conditions: Condition[] = [];
  const codedColumns: CodedColumn[] = [];
  const columns: CategoricalColumn[] = [];
  const [categoricals, quantities, unused, incomplete]: RawColumn[][] = [[], [], [], []];
  for (const column of rawColumns) {
    const { name } = column;
    const presence = parsePresence(column, grid, parser);
    if (!presence) {
      const categorical = parser.parseCategorical(column);
      const itemIdByCode = categorical.categories.map(
        (value) => conditions.push({ kind: 'equals', column: name, value }) - 1,
      );
      codedColumns.push({ codes: categorical.codes, itemIdByCode });
      columns.push(categorical);
      if (column !== grid.target) categoricals.push(column);
    } else if (!presence.codes.some((code) => code >= 0 && presence.isPresent[code])) {
      unused.push(column);
    } else {
      const { codes, isPresent, isQuantity } = presence;
      const item = conditions.push({ kind: 'item', name }) - 1;
      codedColumns.push({ codes, itemIdByCode: isPresent.map((present) => (present ? item : -1)) });
      if (isQuantity) quantities.push(column);
      if (hasMissingFlags(column, parser)) incomplete.push(column);
      if (grid.target) {
        const present = Int32Array.from(codes, (code) => (code >= 0 && isPresent[code] ? 0 : -1));
        const value = (!isQuantity && column.labels.texts[isPresent.indexOf(true)]) || 'present';
        columns.push({ kind: 'categorical', name, categories: [value], codes: present });
      }
    }
  }
  const data: Dataset = grid.target
    ? { kind: 'table', size: grid.size, columns }
    : buildTransactionsFromColumns(grid.size, codedColumns, conditions);
  const notes = [
    ...parser.notes,
    ...createColumnNotes(
      quantities,
      'quantities-as-presence',
      'Treated any quantity above 0 as present, in {columns}.',
    ),
    ...createColumnNotes(incomplete, 'missing-as-absent', 'Treated missing values as absent, in {columns}.'),
    ...createColumnNotes(categoricals, 'categories-as-items', 'Created an item for each value of {columns}.'),
    ...createColumnNotes(unused, 'unused-items-excluded', 'Excluded {count|item} in no basket: {columns}.'),
  ];
  return { data, shape: 'onehot', notes };
}
