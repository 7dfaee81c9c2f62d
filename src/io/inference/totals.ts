// Finds total and subtotal rows by their sums. A label can support such a match, but never replaces it.
import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isNumeric } from '../../core/parse-number.js';
import { isTotalLabel } from './column-names.js';
import {
  addRows,
  ColumnValues,
  EMPTY_SUM,
  findCandidates,
  MAX_TOTAL_LEVELS,
  type Match,
  matchSum,
  type Step,
  type Sum,
} from './column-sums.js';
import { createNoteIfNonzero } from './finalize-dataset.js';
import { BLANK_ID } from './label-dictionary.js';
import type { RawColumn } from './raw-column.js';
import { computeFraction } from './sample-statistics.js';

const MAX_SUMMED_COLUMNS = 8;
/** Evidence is in bits, and estimates how unlikely the matching sums are by chance. */
const MIN_EVIDENCE = { labelled: 5.5, unlabelled: 10 };
/** The evidence of a label such as "Total", and the cost of a number that is not a sum, such as a mean. */
const [LABEL_EVIDENCE, MISMATCH_COST] = [4, 2];
/** Up to about this many rows, a match with any evidence is tested on all columns. Later, a weak one must recur. */
const WEAK_MATCH_ROWS = 512;
/** Totals that do not cover the whole table could be at any row. They need this much more, plus log2 of the row count. */
const POSITION_COST = 10;

type RowPredicate = (row: number) => boolean;

/** The values of the summed columns, and the codes of the first column, by which rows are usually grouped. */
interface Scan {
  values: readonly ColumnValues[];
  groups: ArrayLike<number>;
  step: Step;
}

/**
 * Tests the hypothesis that `candidate` and the rows that satisfy `isMarked` are totals. Each must sum the other rows
 * since an earlier total, or those of its group in `groups`. Returns the rows and the evidence, or undefined.
 */
function testTotals({ values, groups, step }: Scan, candidate: number, isMarked?: RowPredicate) {
  const [firstRow, lastRow] = step > 0 ? [0, groups.length - 1] : [groups.length - 1, 0];
  const emptySums = values.map(() => EMPTY_SUM);
  /** The sums of the rows since the start, and since each total that no later total covers. */
  let blocks = [emptySums];
  const rows: number[] = [];
  let [start, evidence, skipsRows] = [firstRow, 0, false];
  for (let row = isMarked ? firstRow : candidate; row !== (isMarked ? lastRow : candidate) + step; row += step) {
    if (row !== candidate && !isMarked?.(row)) continue;
    const addSince = (from: number, sums: Sum[]) =>
      sums.map((sum, column) => addRows(sum, values[column], from, row, step));
    const matchSums = (sums: Sum[]) => sums.map((sum, column) => matchSum(values[column].getValue(row), sum));
    const hasMatch = (sums: Sum[]) => matchSums(sums).some((bits) => bits !== undefined);
    blocks = blocks.map((sums) => addSince(start, sums));
    const depth = blocks.findLastIndex(hasMatch);
    const sums = blocks[depth] ?? addSince(findGroupStart(groups, start, row, step), emptySums);
    if (!hasMatch(sums)) return undefined;
    skipsRows ||= depth < 0;
    const repeatsTotal = depth === blocks.length - 2 && row === start;
    for (const [column, bits] of repeatsTotal ? [] : matchSums(sums).entries())
      evidence += bits ?? (values[column].getValue(row) ? -MISMATCH_COST : 0);
    blocks.splice(depth < 0 ? Math.max(1, blocks.length - 1) : depth + 1, Infinity, emptySums);
    rows.push(row);
    start = row + step;
  }
  return { rows, evidence, coversTable: !skipsRows && rows.at(-1) === lastRow };
}

/** Returns the first row from `start` on of the group that ends before the row `end`. A blank continues a group. */
function findGroupStart(groups: ArrayLike<number>, start: number, end: number, step: Step): number {
  let groupStart = end;
  for (let row = end - step; row !== start - step; row -= step) {
    if (groups[row] < 0) continue;
    if (groupStart !== end && groups[row] !== groups[groupStart]) break;
    groupStart = row;
  }
  return groupStart;
}

/** Yields a test for each feature of `rows` that could mark subtotals: a blank cell, or a word of several labels. */
function* listMarks(textColumns: readonly RawColumn[], rows: readonly number[]): Generator<RowPredicate> {
  const words = new Set<string>();
  for (const { codes, labels } of textColumns) {
    if (rows.some((row) => codes[row] < 0)) yield (row) => codes[row] < 0;
    for (const row of rows) {
      const parts = labels.texts[codes[row]]?.toLowerCase().split(' ') ?? [];
      for (const word of [parts[0], parts.at(-1)]) if (word && !/\d/.test(word)) words.add(word);
    }
  }
  for (const word of words) {
    const pattern = new RegExp(`${RegExp.escape(word)}(?: |$)`, 'i');
    const columns = textColumns.map(({ codes, labels }) => ({ codes, texts: labels.texts }));
    yield (row) => columns.some(({ codes, texts }) => codes[row] >= 0 && pattern.test(texts[codes[row]]));
  }
}

/** Returns the rows of `column` that are worth testing as totals on all columns, each with its direction. */
function listCandidates(column: RawColumn, textColumns: readonly RawColumn[], groups: Scan['groups']) {
  const values = new ColumnValues(column);
  const minEvidence = 2 * Math.log2(values.length / WEAK_MATCH_ROWS);
  const candidates = ([1, -1] as const).flatMap((step) => {
    const matches = findCandidates(values, step);
    const isOneOfSeveral = ({ row }: Match) =>
      listMarks(textColumns, [row, row - step]).some(
        (isMarked) => (testTotals({ values: [values], groups, step }, row, isMarked)?.rows.length ?? 0) > 2,
      );
    const weakMatch = matches.find((match) => match.evidence < minEvidence && isOneOfSeveral(match));
    return matches
      .filter((match) => match.evidence >= minEvidence || match === weakMatch)
      .map(({ row }) => ({ row, step }));
  });
  values.release();
  return candidates;
}

/** Returns the indexes of the rows of `columns` that sum the rows above or below them. */
function findTotalRows(columns: readonly RawColumn[]): number[] {
  const [{ size, codes: groups }] = columns;
  const isNumericColumn = ({ labels }: RawColumn) => computeFraction(labels.texts.slice(0, 20), isNumeric) >= 0.5;
  const textColumns = columns.filter((column) => !isNumericColumn(column));
  const summedColumns = columns
    .filter((column) => size > 2 && (!column.retainsLabels || column !== columns[0]) && isNumericColumn(column))
    .slice(-MAX_SUMMED_COLUMNS);
  const candidates = summedColumns.flatMap((column) => listCandidates(column, textColumns, groups));
  const values = candidates.length > 0 ? summedColumns.map((column) => new ColumnValues(column)) : [];
  let best = { rows: [] as number[], margin: 0 };
  for (const { row, step } of new Map(candidates.map((entry) => [entry.step * (entry.row + 1), entry])).values()) {
    if (best.rows.length > 1 && best.rows.includes(row)) continue;
    const cells = columns.map(({ codes, labels }) => labels.texts[codes[row]] ?? '');
    const isLabelled =
      textColumns.some(({ codes, counts }) => codes[row] < 0 || counts[codes[row]] === 1) ||
      (cells[0] !== '' && !isNumeric(cells[0]) && !textColumns.includes(columns[0]));
    for (const isMarked of [undefined, ...listMarks(textColumns, [row, row - step])]) {
      const totals = testTotals({ values, groups, step }, row, isMarked);
      if (!totals) continue;
      const areSeveral = totals.rows.length > 1;
      const hasTotalLabel = (areSeveral ? cells.flatMap((cell) => cell.split(' ')) : cells).some(isTotalLabel);
      const prior = hasTotalLabel ? LABEL_EVIDENCE : totals.coversTable ? 0 : -POSITION_COST - Math.log2(size);
      const margin = totals.evidence + prior - MIN_EVIDENCE[isLabelled || areSeveral ? 'labelled' : 'unlabelled'];
      if (margin >= best.margin) best = { rows: totals.rows, margin };
    }
  }
  return best.rows;
}

/**
 * Handles a last row that is not a sum, but whose only label is a word such as "Total". Returns its index if it has no
 * other value, and otherwise throws, since it is neither data nor a verified total.
 */
function findEmptyTotalRow([first, ...others]: readonly RawColumn[]): number[] {
  const row = (first?.size ?? 0) - 1;
  const code = first?.codes[row];
  if (row < 2 || first.counts[code] !== 1 || !isTotalLabel(first.labels.texts[code])) return [];
  const filledColumns = others.filter(({ codes }) => codes[row] !== BLANK_ID);
  if (others.length > 0 && filledColumns.length === 0) return [row];
  const containsText = ({ labels }: RawColumn) => !isNumeric(labels.texts[0] ?? '0');
  const hasLabel = ({ codes, labels }: RawColumn) => !isNumeric(labels.texts[codes[row]] ?? '0');
  if (filledColumns.some(hasLabel) || !others.some(containsText)) return [];
  throw new InputError(
    'unverified-totals',
    'Row {row} is labelled {label}, but its numbers are not the sums of the rows above. Remove the row, or fill its other cells if it is data.',
    { row: first.firstRows[code], label: first.labels.texts[code] },
  );
}

/** Removes the rows of `columns` that sum other rows. A total that also sums the subtotals hides them until it is removed. */
export function removeTotals(columns: readonly RawColumn[]): { count: number; notes: Diagnostic[] } {
  const filledColumns = columns.filter(({ labels }) => labels.texts.length > 0);
  let [count, example] = [0, 0];
  for (let level = 0; level <= MAX_TOTAL_LEVELS && filledColumns.length > 0; level++) {
    const totalRows = findTotalRows(filledColumns);
    const rows = new Set(totalRows.length > 0 || level > 0 ? totalRows : findEmptyTotalRow(filledColumns));
    if (rows.size === 0) break;
    for (const column of columns) column.removeRows(rows);
    example ||= [...rows][0] + 1;
    count += rows.size;
  }
  const template = 'Excluded {count|row} of totals, such as data row {row}.';
  return { count, notes: createNoteIfNonzero(count, 'totals-row-skipped', template, { row: example }) };
}
