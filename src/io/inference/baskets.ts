import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import type { Transactions } from '../../data/dataset.js';
import { findColumnIndex } from '../../data/names.js';
import { createItemConditions, TransactionsBuilder } from '../../data/transactions-builder.js';
import { correctLabels, verifyBaskets } from './basket-checks.js';
import { ID_PREFIX, type KeyLayout, KeyVerifier } from './basket-keys.js';
import { CellIndex } from './cell-index.js';
import { CACHE_MISS, CodeCache } from './code-cache.js';
import {
  createDuplicateItemNotes,
  createNoteIfNonzero,
  createSkippedLineNotes,
  type ParsedDataset,
} from './finalize-dataset.js';
import { createSeparatorNotes, splitItems } from './item-lists.js';
import { BLANK_ID, createLabelNotes, LabelDictionary } from './label-dictionary.js';
import { EMPTY_PREAMBLE, isSameRow, type Preamble } from './preamble.js';
import { type Cell, isBlankRow, type RecordsInfo, type RowSink } from './records.js';
import { relabelItems } from './relabel.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';
import type { BasketWeights } from './weight-cells.js';

export interface BasketLayout extends KeyLayout {
  weights?: BasketWeights;
  /** The column names that options can refer to. */
  names: readonly string[];
  itemSeparator?: string;
  /** Skips blank and comment lines, which text files can contain. */
  skipsNonDataLines?: boolean;
  preamble?: Preamble;
  /** Set if the sink receives a whole input, whose layout it then verifies. */
  info?: RecordsInfo;
}

/** The codes of `#` and of the backtick. */
const COMMENT_BYTES = [35, 96];

/** Returns whether `cell` starts a comment or a Markdown fence. `#1` and `#tag` are items. */
const isComment = (cell: Cell | undefined): boolean =>
  typeof cell === 'string' && (cell[0] === '#' || cell[0] === '`') && /^(?:#+ |#+$|```)/.test(cell);

/** Reads rows that each list the items of one basket. */
export class BasketSink implements RowSink<ParsedDataset> {
  readonly #builder = new TransactionsBuilder();
  readonly #labels = new LabelDictionary();
  readonly #firstRows: number[] = [];
  readonly #layout: BasketLayout;
  readonly #options: ShapeRequest;
  readonly #ignoredIndexes: number[];
  readonly #keys?: KeyVerifier;
  /** Whether each cell after the keys is one item. */
  readonly #areCellsItems: boolean;
  readonly #cache = new CodeCache();
  #cells?: CellIndex;
  readonly #skipped = { blank: 0, comment: 0, header: 0 };
  #emptyCellCount = 0;
  /** The number of cells in each row: 0 before the first, and -1 once two rows differ. */
  #width = 0;

  constructor(layout: BasketLayout, options: ShapeRequest) {
    checkApplicability(options, shapeRequestSpecs, 'basketRows');
    checkApplicability(options, shapeRequestSpecs, 'baskets');
    for (const name of options.keepColumns ?? []) findColumnIndex(layout.names, name, 'keepColumns');
    this.#layout = layout;
    this.#options = options;
    this.#ignoredIndexes = (options.ignoreColumns ?? []).map((name) =>
      findColumnIndex(layout.names, name, 'ignoreColumns'),
    );
    this.#areCellsItems = this.#ignoredIndexes.length === 0 && !layout.itemSeparator && layout.keyKind !== 'prefix';
    if (layout.keyKind && layout.keyKind !== 'length') this.#keys = new KeyVerifier(layout);
  }

  add(rows: readonly Cell[][], firstRow = 1): void {
    const { keyCellCount, skipsNonDataLines, preamble, weights } = this.#layout;
    const header = preamble?.headerRows[0];
    const [builder, labels, areCellsItems] = [this.#builder, this.#labels, this.#areCellsItems];
    const start = areCellsItems ? keyCellCount : 0;
    for (let rowIndex = 0; rowIndex < rows.length; rowIndex++) {
      const row = rows[rowIndex];
      if (skipsNonDataLines && isComment(row[0])) {
        this.#skipped.comment++;
        continue;
      }
      if (header && isSameRow(row, header)) {
        this.#skipped.header++;
        continue;
      }
      const rowItems = weights ? weights.removeCell(row) : row;
      const cells = areCellsItems ? rowItems : this.#extractItems(rowItems);
      let itemCount = 0;
      for (let index = start; index < cells.length; index++) {
        const cell = cells[index];
        const item = typeof cell === 'string' ? labels.internText(cell) : labels.internNumber(cell);
        if (item === BLANK_ID) continue;
        builder.add(item);
        itemCount++;
      }
      if (itemCount === 0 && skipsNonDataLines && isBlankRow(row)) {
        this.#skipped.blank++;
        continue;
      }
      weights?.add(row);
      this.#endBasket(row, cells.length, start, itemCount, firstRow + rowIndex);
    }
    builder.checkSize();
  }

  get addLines(): RowSink<ParsedDataset>['addLines'] {
    return this.#areCellsItems && !this.#layout.weights ? this.#addLines : undefined;
  }

  #addLines(text: string, firstRow: number): number {
    const { info, preamble, keyCellCount } = this.#layout;
    this.#cells ??= new CellIndex(info?.delimiter as string);
    const cells = this.#cells;
    const headerStart = preamble?.headerRows[0] && new TextEncoder().encode(String(preamble.headerRows[0][0]));
    cells.loadText(text);
    for (let line = 0; line < cells.lineCount; line++) {
      const start = cells.firstCells[line];
      const end = cells.firstCells[line + 1];
      const firstByte = cells.view.getUint8(cells.starts[start]);
      const mayBeSkipped = COMMENT_BYTES.includes(firstByte) || (headerStart && cells.equalsBytes(start, headerStart));
      if (mayBeSkipped || end - start <= keyCellCount || !cells.hasVisibleText(start, end)) {
        this.add([cells.getRow(line)], firstRow + line);
        continue;
      }
      const itemCount = this.#addItemCells(cells, start + keyCellCount, end);
      this.#endBasket(cells.getRow(line, keyCellCount), end - start, keyCellCount, itemCount, firstRow + line);
    }
    this.#builder.checkSize();
    return cells.lineCount;
  }

  /** Adds the cells [`firstCell`, `endCell`) to the current basket. Returns the number that are not blank. */
  #addItemCells(cells: CellIndex, firstCell: number, endCell: number): number {
    const { hashes } = cells;
    const count = endCell - firstCell;
    cells.hashCells({ firstCell, stride: 1, count });
    let itemCount = 0;
    for (let index = 0, item = BLANK_ID; index < count; index++) {
      if (hashes[2 * index] === 0) item = this.#cache.getCode(cells, firstCell + index, hashes[2 * index + 1]);
      if (item === CACHE_MISS) {
        item = this.#labels.internText(cells.getText(firstCell + index));
        this.#cache.setCode(cells, firstCell + index, item);
      }
      if (item === BLANK_ID) continue;
      this.#builder.add(item);
      itemCount++;
    }
    return itemCount;
  }

  /** Ends the basket of `row`, which starts with `keyCells`. Of its `cellCount` cells, those from `start` hold the items. */
  #endBasket(keyCells: readonly Cell[], cellCount: number, start: number, itemCount: number, row: number): void {
    if (this.#layout.keyKind) this.#addKey(keyCells, itemCount, row);
    while (this.#firstRows.length < this.#labels.texts.length) this.#firstRows.push(row);
    if (cellCount !== this.#width) this.#width = this.#width === 0 && cellCount > 0 ? cellCount : -1;
    if (cellCount > start) this.#emptyCellCount += cellCount - start - itemCount;
    this.#builder.endBasket();
  }

  #extractItems(row: Cell[]): Cell[] {
    const { keyCellCount, keyKind, itemSeparator } = this.#layout;
    const cells = row.filter((_, index) => index >= keyCellCount && !this.#ignoredIndexes.includes(index));
    if (keyKind === 'prefix' && cells.length > 0) cells[0] = String(cells[0]).replace(ID_PREFIX, '');
    return itemSeparator ? cells.flatMap((cell) => splitItems(String(cell).trim(), itemSeparator)) : cells;
  }

  #addKey(cells: readonly Cell[], itemCount: number, row: number): void {
    const { keyCellCount, keyKind } = this.#layout;
    const firstCell = typeof cells[0] === 'string' ? cells[0] : String(cells[0]);
    if (this.#keys)
      this.#keys.add(keyKind === 'prefix' ? (ID_PREFIX.exec(firstCell)?.[1] ?? '') : firstCell.trim(), row);
    else if (Number(cells[keyCellCount - 1]) !== itemCount) {
      throw new InputError(
        'inconsistent-item-count',
        'The first rows start with their number of items, but row {row} has {example} there and {itemCount|item}. Correct it, or add {@ignoreColumns} or {@keepColumns} with the positions of the leading cells.',
        { row, example: String(cells[keyCellCount - 1]), itemCount },
      );
    }
  }

  /** Returns the baskets with the first cell of each row as a further item. */
  #restoreKeys({ offsets, items }: Transactions, keys: KeyVerifier): Transactions {
    const builder = new TransactionsBuilder();
    let basket = 0;
    for (const [key, row] of keys.entries()) {
      const item = this.#labels.internText(key);
      if (item === this.#firstRows.length) this.#firstRows.push(row);
      if (item !== BLANK_ID) builder.add(item);
      for (const other of items.subarray(offsets[basket], offsets[++basket])) builder.add(other);
      builder.endBasket();
    }
    return builder.build(createItemConditions(this.#labels.texts));
  }

  finish(): ParsedDataset {
    const { info, preamble = EMPTY_PREAMBLE } = this.#layout;
    const [labels, keys, { duplicateCount }] = [this.#labels, this.#keys, this.#builder];
    let data = this.#builder.build(createItemConditions(labels.texts));
    const areKeysItems = keys !== undefined && !keys.verify(labels, this.#options);
    if (areKeysItems) data = this.#restoreKeys(data, keys);
    const notes = this.#createNotes(areKeysItems ? 0 : this.#layout.keyCellCount);
    const width = this.#width > 0 ? this.#width : undefined;
    const baskets = { data, labels, firstRows: this.#firstRows, width, duplicateCount };
    if (info) verifyBaskets(baskets, preamble, info, this.#options);
    const correction =
      info && !info.declaredLayout && !(info.names && info.getColumnType) ? correctLabels(baskets, info) : undefined;
    if (correction?.notes.length) data = relabelItems(data, correction.labels);
    const isPadded = correction?.notes.some((note) => note.code === 'padding-ignored');
    notes.push(
      ...(correction?.notes ?? []),
      ...createDuplicateItemNotes(isPadded ? 0 : duplicateCount),
      ...createLabelNotes([labels]),
    );
    return { data, shape: 'basket', notes, source: this.#layout.weights?.toSourceRows() };
  }

  #createNotes(keyCellCount: number): Note[] {
    const { names, keyKind, itemSeparator } = this.#layout;
    return [
      ...createNoteIfNonzero(
        keyCellCount,
        'key-cells-excluded',
        'Excluded {count|leading cell} of each row as an id ({@keepColumns=$position}).',
        { position: { literal: '1' } },
      ),
      ...createNoteIfNonzero(this.#ignoredIndexes.length, 'columns-ignored', 'Ignored {columns}.', {
        columns: this.#ignoredIndexes.map((index) => names[index]),
      }),
      ...(keyKind === 'prefix'
        ? [createDiagnostic('id-prefixes-excluded', 'Excluded the id before the colon at the start of each row.')]
        : []),
      ...createSeparatorNotes(itemSeparator),
      ...createSkippedLineNotes(this.#skipped),
      ...createNoteIfNonzero(this.#emptyCellCount, 'empty-cells-ignored', 'Ignored {count|empty cell}.'),
    ];
  }
}
