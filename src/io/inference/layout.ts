// Scores the four layouts of a file that declares none: columns or baskets, each with or without a header.

import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isWholeNumber } from '../../core/parse-number.js';
import { findMatchingNames } from '../../data/names.js';
import { LAST_CELL } from '../../data/steps/options.js';
import { createTargetOnBasketsError } from '../../data/target.js';
import { classifyLeadingKey } from './basket-keys.js';
import { isIdColumnName, isItemColumnName } from './column-names.js';
import { classifyFirstRow, containsRequestedColumns, findNumberedSeries, isBasketHeader } from './header.js';
import { findItemSeparator } from './item-lists.js';
import {
  computeFraction,
  computeSampleStatistics,
  getTrimmedLength,
  isBasketLike,
  type Sample,
  type SampleStatistics,
} from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';
import { endsWithNumber } from './weight-cells.js';

export interface Layout {
  kind: 'baskets' | 'columns';
  hasHeader: boolean;
  /** The header was inferred only from the absence of its cells below, which later rows can contradict. */
  isHeaderTentative?: boolean;
  /** A note on an alternative interpretation that is unlikely but possible. */
  ambiguityWarning?: Diagnostic;
}

const LAYOUTS: readonly Layout[] = [
  { kind: 'columns', hasHeader: true },
  { kind: 'columns', hasHeader: false },
  { kind: 'baskets', hasHeader: true },
  { kind: 'baskets', hasHeader: false },
];

/** A score for each of `LAYOUTS`. */
type Scores = [number, number, number, number];

const PRIOR_SCORES: Scores = [0, -12, -12, 0];
/** The best layout must lead by this much. */
const MIN_MARGIN = 2;

const areRagged = ({ modalWidthRate, gapRate, numberKind }: SampleStatistics) =>
  modalWidthRate < 0.8 && gapRate < 0.1 && numberKind !== 'measurement';

/** Returns whether numbered columns such as `Item 1, Item 2` or `0, 1, 2` contain the items of baskets. */
export function hasNumberedItemColumns([header, ...body]: Sample): boolean {
  const series = findNumberedSeries(header);
  if (!series) return false;
  const statistics = computeSampleStatistics(body.map((row) => row.slice(series.start)));
  const isNamed =
    isItemColumnName(series.prefix) && statistics.numberKind !== 'measurement' && statistics.duplicateRowRate < 0.3;
  return isNamed || (areRagged(statistics) && isBasketLike(statistics));
}

/** Returns whether `rows` could be an id and an item each, and not an id and a list of items. */
function areIdItemPairs(rows: Sample, { crossColumnRate }: SampleStatistics): boolean {
  if (rows[0].length !== 2 || crossColumnRate > 0 || new Set(rows.map(([id]) => id)).size <= 3) return false;
  return classifyLeadingKey(rows) !== 'distinct' || !findItemSeparator(rows.map((row) => row[1] ?? ''));
}

/** Returns the observations on `rows` that favour some layouts, each with its scores. */
function collectEvidence(rows: Sample, options: ShapeRequest) {
  const [firstRow] = rows;
  const observedKind = classifyFirstRow(rows);
  const isDeclared = options.header === 'yes' || containsRequestedColumns(firstRow, options);
  const firstRowKind = options.header === 'no' ? 'data' : isDeclared ? 'typed' : observedKind;
  const [isTyped, isNovel, isData] = ['typed', 'novel', 'data'].map((kind) => kind === firstRowKind);
  const series = isData ? undefined : findNumberedSeries(firstRow);
  const body = isData ? rows : rows.slice(1);
  const statistics = computeSampleStatistics(series ? body.map((row) => row.slice(series.start)) : body);
  const { crossColumnRate, recurrenceRate, duplicateRowRate, gapRate, modalWidthRate, numberKind } = statistics;

  const width = firstRow.length;
  const [isText, hasGaps, isRagged] = [numberKind === 'none', gapRate >= 0.1, areRagged(statistics)];
  const hasItems = isBasketLike(statistics);
  const hasStableColumns = recurrenceRate >= 0.5 && crossColumnRate < 0.2;
  const hasRowNames = body.every((row) => row.length === width + 1);
  const isRectangle = hasRowNames || computeFraction(body, (row) => row.length === width) >= 0.9;
  const isUneven = !isRectangle && !(hasStableColumns && body.length >= 8) && duplicateRowRate < 0.3;
  const overflowRate = computeFraction(body, (row) => getTrimmedLength(row) > getTrimmedLength(firstRow));
  const overflows = !hasRowNames && overflowRate > 0.1 && (isRagged || hasItems);
  const isNarrow = overflows || (width === 1 && !isTyped && !(hasRowNames && !isText));
  const cellsBelow = new Set(rows.slice(1).flat());
  const isUnseen = (cell: string) => cell !== '' && !cellsBelow.has(cell);
  const names = new Set(firstRow.filter((cell) => cell !== ''));
  /** The probability that a data row has only values that occur nowhere else. */
  const novelty = [...names].every(isUnseen)
    ? Math.min(1, 1 - recurrenceRate + 1 / (body.length || 1)) ** names.size
    : 1;
  const isAscending = (row: readonly string[]) =>
    row.every((cell, index) => isWholeNumber(cell) && (index === 0 || Number(cell) > Number(row[index - 1])));
  const isHeaderlessGrid = isData && isRectangle && width > 1 && (modalWidthRate >= 0.8 || hasGaps);
  const isPairs = isHeaderlessGrid && areIdItemPairs(rows, statistics);

  const evidence: [isObserved: boolean, scores: Scores][] = [
    // The first row.
    [isTyped, [20, 0, 20, 0]],
    [isData, [-100, 0, -100, 0]],
    [isNovel && isRectangle && novelty < 0.002 && !series && !isRagged, [4, 0, 0, 0]],
    [isNovel && isRectangle && firstRow.some(isIdColumnName) && firstRow.some(isItemColumnName), [4, 0, 0, 0]],
    [isNovel && novelty === 1 && isRagged && hasItems && isText, [-8, -8, 0, 0]],
    [!isData && isNarrow && isBasketHeader(rows), [0, 0, 16, 0]],
    [!isData && hasNumberedItemColumns(rows), [0, 0, 60, 0]],
    // The rows below it.
    [isNarrow, [-40, -40, 0, 0]],
    [isUneven && isText && !hasGaps, [-4, -4, 0, 0]],
    [!isData && (!isText || hasGaps), [4, 4, 0, 0]],
    [!isData && isRectangle && !hasItems && (!isRagged || hasStableColumns) && recurrenceRate > 0.1, [4, 4, 0, 0]],
    // Rows of equal length with no header. Text without duplicates in a row gives the same counts in both shapes.
    [isHeaderlessGrid && (isText ? duplicateRowRate >= 0.3 : width <= 2 || !rows.every(isAscending)), [0, 20, 0, 0]],
    [isHeaderlessGrid && hasStableColumns && recurrenceRate > 0.8 && firstRow.some(isUnseen), [0, 20, 0, 0]],
    [isPairs, [0, 20, 0, 0]],
  ];
  const scores = evidence.reduce(
    (sums, [isObserved, addends]) => (isObserved ? sums.map((sum, index) => sum + addends[index]) : sums),
    PRIOR_SCORES as number[],
  );
  return { scores, isNovel, isData, isPairs, novelty };
}

function createHeaderlessError(cells: readonly string[], isPairs: boolean): InputError {
  return isPairs
    ? new InputError(
        'headerless-pairs',
        "The first row ({cells:3}) looks like data, not like column names. Add {@shape=long} if each row is a basket's id and one item, {@shape=basket}, or {@shape=table} and {@header=no} for a table with no header.",
        { cells },
      )
    : new InputError(
        'headerless-columns',
        'The first row ({cells:3}) looks like data, not like column names. Add {@shape=table} and {@header=no} for a table with no header, {@header=yes} if these are its names, {@shape=basket}, or {@id} and {@item} with positions for long form.',
        { cells },
      );
}

/** Infers the layout from `rows`, the first rows after any title. Throws InputError if it is ambiguous. */
export function inferLayout(rows: Sample, options: ShapeRequest): Layout {
  const { shape, header, target, id, item, weight } = options;
  const [weightIndex] = weight === undefined || isWholeNumber(weight) ? [] : findMatchingNames(rows[0], weight);
  if (weightIndex !== undefined && header !== 'no' && rows[0].length > 1) {
    const otherCells = rows.map((row) => row.toSpliced(weightIndex, 1));
    return inferLayout(otherCells, { ...options, header: 'yes', weight: undefined });
  }
  if (shape === 'basket') return { kind: 'baskets', hasHeader: header ? header === 'yes' : isBasketHeader(rows) };
  const requiresColumns = (shape ?? target ?? id ?? item) !== undefined;
  if (!requiresColumns && weight === LAST_CELL && rows.slice(1).every(endsWithNumber))
    return { kind: 'baskets', hasHeader: header ? header === 'yes' : rows.length > 1 && !endsWithNumber(rows[0]) };
  const { scores, isNovel, isData, isPairs, novelty } = collectEvidence(rows, options);
  const [best, runnerUp] = LAYOUTS.map((layout, index) => ({ ...layout, score: scores[index] }))
    .filter(({ kind }) => kind === 'columns' || !requiresColumns)
    .filter(({ hasHeader }) => header === undefined || hasHeader === (header === 'yes'))
    .sort((a, b) => b.score - a.score);
  const cells = rows[0].slice(0, getTrimmedLength(rows[0]));
  if (best.score - runnerUp?.score < MIN_MARGIN) {
    throw new InputError(
      'header-or-basket',
      'The first row ({cells:3}) could be a header or a basket. Add {@shape=table}, or {@shape=basket} (with {@header=yes} if that row is not a basket).',
      { cells },
    );
  }
  if (best.kind === 'columns' && !best.hasHeader && !requiresColumns) throw createHeaderlessError(cells, isPairs);
  const isRagged = computeFraction(rows, (row) => row.length === rows[0].length) < 0.8;
  if (target !== undefined && !header && isData && isRagged) throw createTargetOnBasketsError();
  const mayHaveHeader = isNovel && !best.hasHeader && novelty < 0.05;
  const template =
    'Read the first row ({cells:3}) as a basket, although no other row has its items. {@header=yes} skips it.';
  const ambiguityWarning = mayHaveHeader ? createDiagnostic('possible-header', template, { cells }) : undefined;
  return { ...best, isHeaderTentative: isNovel, ambiguityWarning };
}
