import { createDiagnostic, type Diagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import {
  type DecimalMark,
  hasFractionalPart,
  inferDecimalMark,
  isInfinite,
  isNumeric,
  isWholeNumber,
  parseNumber,
  splitUnit,
} from '../../core/parse-number.js';
import type { CategoricalColumn, Column } from '../../data/dataset.js';
import { normalizeLabel } from '../../data/names.js';
import { isCodeColumnName } from './column-names.js';
import type { Grid } from './grid.js';
import type { RawColumn } from './raw-column.js';
import { composeSpellings } from './relabel.js';
import { DEFAULT_MISSING, UNIT_TEXT } from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';

const MAX_ORDINAL_LEVELS = 20;
const RANGE =
  /^(?:[<>≤≥]=? ?\d+|\d+ ?(?:\+|(?:[-–]|to) ?\d+)|(?:\d+ ?(?:or )?)?(?:more|less|fewer|older|younger|over|under))$/i;
const ALPHANUMERIC_CODE =
  /^(?:[A-Z][A-Z\d./][\w./ -]*\d[A-Z]?|[A-Za-z]{1,3}[-_]?\d+|[A-Z] \d+|\d+-?[A-Za-z]|\d{3,}-?[A-Z]{2})$/;
const COMMA_NOTE = createDiagnostic('decimal-comma', 'Read commas in numbers as decimal marks.');

/** Returns whether `texts` are too long for a double, or padded with zeros to one length. One `050` is a typing habit. */
function areNumericCodes(texts: readonly string[]): boolean {
  if (texts.some((text) => text.length >= 17 && isWholeNumber(text))) return true;
  const paddedTexts = texts.filter((text) => text[0] === '0' && /^0\d+$/.test(text));
  const isLong = paddedTexts.some((text) => text.length >= 5) && !texts.some((text) => /^\d{1,4}$/.test(text));
  return isLong || paddedTexts.length >= Math.max(Math.min(2, texts.length / 2), 0.05 * texts.length);
}

/** Returns whether the points in `texts` could group thousands, as in `950` and `1.200`, rather than mark decimals. */
function suggestsThousandsPoint(texts: readonly string[]): boolean {
  const numbers = texts.map((text) => splitUnit(text)[0].replace(/^-/, ''));
  const integers = numbers.filter((text) => isWholeNumber(text) && text !== '0');
  if (integers.length === 0 || integers.some((text) => text.length > 3)) return false;
  return integers.some((text) => text.length === 3) || numbers.some((text) => /\.\d\d0$/.test(text));
}

/** Infers the type of each column of a grid, and parses its cells as numbers, categories or missing values. */
export class ColumnParser {
  readonly notes: Note[] = [];
  readonly #grid: Grid;
  readonly missingMarkers: ReadonlySet<string>;
  readonly #hasCustomMissing: boolean;
  readonly #dateFormat: ShapeRequest['dateFormat'];
  #fileDecimalMark?: { mark: DecimalMark | undefined };

  constructor(grid: Grid, { missing, dateFormat }: ShapeRequest) {
    this.#dateFormat = dateFormat;
    this.#grid = grid;
    this.#hasCustomMissing = missing !== undefined || grid.info.hasMissingMarker === true;
    this.missingMarkers = new Set(missing?.map(normalizeLabel) ?? (this.#hasCustomMissing ? [] : DEFAULT_MISSING));
  }

  isMissing(text: string, column?: RawColumn): boolean {
    return this.missingMarkers.has(text) && (this.#hasCustomMissing || !column?.hasLiteralLabels);
  }

  /** Like `isMissing`, plus markers such as `nan` and `#N/A`, which are unambiguous in a numeric column. */
  isMissingNumber(text: string): boolean {
    return this.isMissing(text) || (!this.#hasCustomMissing && /^(?:nan|#?n\/?a|null|[.~])$/i.test(text));
  }

  countMissing(column: RawColumn): number {
    const { blankCount, counts, labels } = column;
    return labels.texts.reduce(
      (sum, text, code) => sum + (this.isMissing(text, column) ? counts[code] : 0),
      blankCount,
    );
  }

  /** Returns the fractions of the cells, and of the distinct values, of `column` that are numeric. */
  #computeNumericFractions(column: RawColumn): { cellFraction: number; valueFraction: number } {
    const { counts } = column;
    const numberCount = column.numbers.length;
    let [cellCount, numericCellCount, valueCount, numericValueCount] = [numberCount, numberCount, 0, 0];
    column.labels.texts.forEach((text, code) => {
      if (this.isMissingNumber(text)) return;
      const isNumber = Number(isNumeric(text) || isInfinite(text));
      cellCount += counts[code];
      numericCellCount += isNumber * counts[code];
      valueCount++;
      numericValueCount += isNumber;
    });
    return { cellFraction: numericCellCount / (cellCount || 1), valueFraction: numericValueCount / (valueCount || 1) };
  }

  /** Returns whether `column` has numbers beside codes such as `LT 234885` or `85123A`, as ticket numbers do. */
  hasMixedCodes({ labels: { texts }, numbers }: RawColumn): boolean {
    const otherTexts = texts.filter((text) => !isNumeric(text) && !this.isMissingNumber(text));
    const codes = otherTexts.filter((text) => ALPHANUMERIC_CODE.test(text));
    const isEvident = codes.length > 1 || /\d{3}/.test(codes[0] ?? '');
    return (
      isEvident &&
      codes.length > otherTexts.length / 2 &&
      !texts.some(hasFractionalPart) &&
      numbers.every(Number.isInteger)
    );
  }

  /** Returns a note on why `column`, which has numbers, is categorical. Returns undefined if it is numeric. */
  #explainCategorical(column: RawColumn, isMostlyText: boolean, hasText: boolean): Diagnostic | undefined {
    const { name, labels, numbers } = column;
    const explain = (code: string, cause: string) =>
      createDiagnostic(code, 'Read {column} as categorical, since {cause}.', {
        column: name,
        cause: { literal: cause },
      });
    if (isMostlyText) return explain('mixed-column', 'it contains more text than numbers');
    const areCodes =
      numbers.length === 0 &&
      (areNumericCodes(labels.texts) || isCodeColumnName(name)) &&
      !labels.texts.some(hasFractionalPart);
    if (areCodes || (hasText && this.hasMixedCodes(column)))
      return explain('code-column', 'its numbers look like codes');
    const example = this.#findOrdinalRange(column);
    const template = 'Read {column} as categorical, since it has ranges such as {example}.';
    return example === undefined ? undefined : createDiagnostic('ordinal-column', template, { column: name, example });
  }

  /** Returns `column` as numeric or categorical. Throws if it is mostly numbers but contains text. */
  parseColumn(column: RawColumn): Column {
    if (column.sourceType === 'string') this.#checkNumbersAsText(column);
    if (column.isNominal) return this.parseCategorical(column);
    const { cellFraction, valueFraction } = this.#computeNumericFractions(column);
    if (cellFraction === 0) return this.parseCategorical(column);
    if (column === this.#grid.target) {
      const isClass = column.numbers.length === 0 && (valueFraction < 1 || areNumericCodes(column.labels.texts));
      if (isClass) return this.parseCategorical(column);
    } else {
      const note = this.#explainCategorical(column, cellFraction < 0.5 && valueFraction < 0.75, valueFraction < 1);
      if (note) {
        this.notes.push(note);
        return this.parseCategorical(column);
      }
    }
    const values = this.parseNumbers(column);
    const { name, unit, sourceType } = column;
    return { kind: 'numeric', name, values, ...(unit && { unit }), ...(sourceType && { sourceType }) };
  }

  /** Adds a note if `column` stores numbers as text. Throws if its only other text is directly below a sheet's header. */
  #checkNumbersAsText(column: RawColumn): void {
    const { name, labels, codes, counts, firstRows } = column;
    const [first = '0', ...others] = labels.texts;
    if (!others.every((text) => isNumeric(text) || this.isMissingNumber(text))) return;
    if (labels.texts.every(isNumeric)) {
      const template =
        'Read {column} as categorical, since its numbers are stored as text. {@decimal=point} reads them as numbers.';
      this.notes.push(createDiagnostic('numbers-as-text', template, { column: name }));
    }
    const isBelowHeader =
      !this.#grid.info.names && codes[0] === 0 && counts[0] === 1 && others.filter(isNumeric).length > 1;
    const isUnit = UNIT_TEXT.test(first) && !isNumeric(first) && !this.isMissingNumber(first);
    if (!isBelowHeader || !isUnit || this.#grid.retainedColumns.has(column)) return;
    throw new InputError(
      'possible-units-row',
      'Column {column} has {value} in row {row} and numbers below it. Delete that row if it holds units, or add {@categorical=$column} if it is data.',
      { column: name, value: first, row: firstRows[0] },
    );
  }

  /** Returns the first range, such as `3+` in `0, 1, 2, 3+`, if a column has few values and all are numbers or ranges. */
  #findOrdinalRange({ labels: { texts } }: RawColumn): string | undefined {
    if (texts.length > MAX_ORDINAL_LEVELS) return undefined;
    const nonNumericTexts = texts.filter((text) => !this.isMissingNumber(text) && !isNumeric(text));
    return nonNumericTexts.every((text) => RANGE.test(text)) ? nonNumericTexts[0] : undefined;
  }

  parseCategorical(column: RawColumn): CategoricalColumn {
    const { name, labels, codes: rawCodes, sourceType } = column.withLabelsOnly();
    const categories: string[] = [];
    const categoryByLabel = labels.texts.map((text) => (this.isMissing(text, column) ? -1 : categories.push(text) - 1));
    const codes = new Int32Array(rawCodes);
    if (categories.length < categoryByLabel.length) {
      for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = categoryByLabel[codes[row]];
    }
    const dateFormat = this.#dateFormat;
    const markers = labels.texts.filter((_, code) => categoryByLabel[code] < 0);
    const spellings = composeSpellings(
      labels.listSpellings(),
      markers.map((marker) => [marker, '']),
    );
    return {
      kind: 'categorical',
      name,
      categories,
      codes,
      ...(spellings.length > 0 && { spellings }),
      ...(dateFormat && { dateFormat }),
      ...(sourceType && { sourceType }),
    };
  }

  /** Returns the value of each cell of `column`, with NaN for a missing one. */
  parseNumbers(column: RawColumn): Float64Array {
    const values = column.decodeNumbers(this.#parseLabels(column));
    const missingValues = [...this.missingMarkers].filter(isNumeric).map(Number);
    return missingValues.length > 0
      ? values.map((value) => (missingValues.includes(value) ? Number.NaN : value))
      : values;
  }

  #parseLabels(column: RawColumn): number[] {
    const { name, labels, firstRows } = column;
    const mark = this.#resolveDecimalMark(column);
    const units = new Set<string>();
    const values = labels.texts.map((text, code) => {
      if (this.isMissingNumber(text)) return Number.NaN;
      const [number, unit] = splitUnit(text);
      const value = parseNumber(number, mark);
      if (value !== 0) units.add(unit);
      if (value !== undefined && Number.isFinite(value) && units.size <= 1) return value;
      const params = { column: name, row: firstRows[code], value: text };
      if (isInfinite(text) || (value !== undefined && !Number.isFinite(value))) {
        throw new InputError(
          'infinite-cell',
          'Column {column} is numeric, but row {row} has the infinite value {value}. Correct it, or list it in {@missing}.',
          params,
        );
      }
      throw new InputError(
        'non-numeric-cell',
        'Column {column} is numeric, but row {row} has {value}{detail}. Correct it, list it in {@missing}, or name the column in {@categorical} or {@ignoreColumns}.',
        { ...params, detail: { literal: isNumeric(text) ? ', which has a different unit or number format' : '' } },
      );
    });
    const [unit] = units;
    column.unit ||= unit;
    if (unit)
      this.notes.push(
        createDiagnostic('unit-removed', 'Read {column} as numeric, without the unit {unit}.', { column: name, unit }),
      );
    if (mark === ',' && !this.notes.includes(COMMA_NOTE)) this.notes.push(COMMA_NOTE);
    return values;
  }

  /** Infers the decimal mark from `column`, or else from the other columns. Throws if a value such as `1,234` stays ambiguous. */
  #resolveDecimalMark(column: RawColumn): DecimalMark {
    const { texts } = column.labels;
    const columnMark = column.decimalMark ?? inferDecimalMark(texts);
    if (columnMark) return columnMark;
    const ambiguousCode = texts.findIndex((text) => /\d[.,]\d/.test(text) && isNumeric(text));
    if (ambiguousCode < 0) return '.';
    const { columns, info } = this.#grid;
    const isNumericCandidate = ({ isNominal, labels }: RawColumn) =>
      !isNominal && labels.texts.slice(0, 9).some(isNumeric);
    this.#fileDecimalMark ??= {
      mark: inferDecimalMark(columns.filter(isNumericCandidate).flatMap(({ labels }) => labels.texts)),
    };
    if (this.#fileDecimalMark.mark) return this.#fileDecimalMark.mark;
    if (info.delimiter !== ';' && !texts.some((text) => text.includes(',')) && !suggestsThousandsPoint(texts))
      return '.';
    throw new InputError(
      'ambiguous-decimal-mark',
      'In column {column}, {value} in row {row} could have a decimal mark or a thousands separator. Add {@decimal=point} or {@decimal=comma}.',
      { column: column.name, value: texts[ambiguousCode], row: column.firstRows[ambiguousCode] },
    );
  }
}
