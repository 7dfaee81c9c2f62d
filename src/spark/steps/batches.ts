import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { Condition } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { findNameIndex, normalizeLabel } from '../../data/names.js';
import { TransactionsBuilder } from '../../data/transactions-builder.js';
import { BasketSink } from '../../io/inference/baskets.js';
import { createNoRowsError, createNoteIfNonzero } from '../../io/inference/finalize-dataset.js';
import { BLANK_ID, createLabelNotes, LabelDictionary } from '../../io/inference/label-dictionary.js';
import { isBlankRow } from '../../io/inference/records.js';
import { DEFAULT_MISSING } from '../../io/inference/sample-statistics.js';
import { sourceOf } from '../../io/source.js';
import { readDelimitedRecords } from '../../io/tabular/delimited.js';
import { readFimi } from '../../io/tabular/fimi.js';
import { openText } from '../../io/text.js';
import { readLineBlocks, splitLines } from '../lines.js';
import { isLineInput, type WorkerSettings } from '../options.js';
import { createItemReader, type LineRun } from './long-form.js';
import { listPaddingPatterns, type RowSummary } from './padding.js';
import {
  createLabelConverter,
  getElementType,
  MIN_BATCH_BYTES,
  type RecordBatch,
  readRecordBatches,
} from './records.js';

export interface Batch {
  data: Transactions;
  notes: Note[];
  /** Set for delimited text. */
  rowSummary?: RowSummary;
  /** In long form, whether an id has several rows. */
  hasRepeatedId?: boolean;
}

const createBasketSink = (skipsNonDataLines: boolean, itemSeparator?: string) =>
  new BasketSink({ names: [], keyCellCount: 0, skipsNonDataLines, itemSeparator }, {});

async function parseFimiBatch(block: Buffer): Promise<Batch | undefined> {
  if (block.includes('@ITEM=')) {
    throw new InputError('spark-item-names', 'Spark does not support @ITEM names. Remove those lines.');
  }
  try {
    const data = (await readFimi(sourceOf('input', block), { shape: 'basket' })) as Transactions;
    return { data, notes: [...(data.load?.diagnostics ?? [])] };
  } catch (error) {
    if (error instanceof InputError && error.code === createNoRowsError().code) return undefined;
    throw error;
  }
}

async function parseDelimitedBatch(block: Buffer, delimiter: string): Promise<Batch> {
  const sink = createBasketSink(true);
  const { batches } = readDelimitedRecords(await openText(sourceOf('input', block), 'utf-8'), { delimiter });
  const widths = new Set<number>();
  for await (const rows of batches) {
    sink.add(rows);
    for (const row of rows) if (!isBlankRow(row) && !row[0].startsWith('# ')) widths.add(row.length);
  }
  const { data, notes } = sink.finish() as Batch;
  const duplicateCount = Number(
    notes.some((note) => typeof note !== 'string' && note.code === 'duplicate-items-merged'),
  );
  return { data, notes, rowSummary: { patterns: listPaddingPatterns(data), widths: [...widths], duplicateCount } };
}

/** Parses JSON lines, each with whether the id is present and the runs of its rows. */
function parseLongFormBatch(lines: string[], { itemSeparator }: WorkerSettings): Batch {
  const sink = createBasketSink(false, itemSeparator);
  let [blankIdCount, returnCount, hasRepeatedId] = [0, 0, false];
  for (const line of lines) {
    const [hasId, ...runs]: [boolean, ...LineRun[]] = JSON.parse(line);
    const [rows, returns] = ([0, 1] as const).map((index) => runs.reduce((sum, run) => sum + run[index], 0));
    returnCount += returns;
    if (hasId) hasRepeatedId ||= rows > 1;
    else blankIdCount += rows;
    if (hasId && rows > returns) sink.add([runs.flatMap((run) => run.slice(2))]);
  }
  const { data, notes } = sink.finish() as Batch;
  const returnTemplate = 'Excluded {count|row} with a quantity of 0 or less. {@ignoreColumns} includes them.';
  notes.push(
    ...createNoteIfNonzero(blankIdCount, 'spark-rows-without-id', 'Excluded {count|row} with no id.'),
    ...createNoteIfNonzero(returnCount, 'spark-returns-excluded', returnTemplate),
  );
  return { data, notes, hasRepeatedId };
}

/** Parses records whose only column holds a basket. */
function parseListBatch({ columns: [column], records }: RecordBatch, settings: WorkerSettings): Batch {
  if (settings.itemSeparator === undefined && !getElementType(column)) {
    const template = 'Column {column} does not hold arrays. Add {@id} for long form, or {@itemSeparator}.';
    throw new InputError('spark-item-not-array', template, { column: column.name });
  }
  const sink = createBasketSink(false, settings.itemSeparator);
  sink.add(records.map(createItemReader(column, settings)));
  return sink.finish() as Batch;
}

/** Parses the rows of a table. A cell becomes the item `column=value`. In a typed source, `NA` is a label. */
function parseTableBatch({ columns: sparkColumns, records }: RecordBatch, settings: WorkerSettings): Batch {
  const { from, target, ignoreColumns = [], missing = from === 'csv' ? DEFAULT_MISSING : [] } = settings;
  const names = sparkColumns.map(({ name }) => name);
  const ignoredIndexes = ignoreColumns.map((name) => findNameIndex(names, name, 'ignoreColumns'));
  const targetIndex = target === undefined ? -1 : findNameIndex(names, target, 'target');
  const missingTexts = new Set(missing.map(normalizeLabel));
  const columns = names.map(() => ({ labels: new LabelDictionary(), items: [] as number[] }));
  const converters = sparkColumns.map((column, index) =>
    ignoredIndexes.includes(index) ? () => '' : createLabelConverter(column, settings),
  );
  const conditions: Condition[] = [];
  const getItemId = (cell: string, columnIndex: number): number => {
    const { labels, items } = columns[columnIndex];
    const code = labels.internText(cell);
    if (code === BLANK_ID) return BLANK_ID;
    const value = labels.texts[code];
    items[code] ??= missingTexts.has(value)
      ? BLANK_ID
      : conditions.push({ kind: 'equals', column: names[columnIndex], value }) - 1;
    return items[code];
  };

  const builder = new TransactionsBuilder();
  let unlabelledCount = 0;
  for (const record of records) {
    if (from === 'csv' && sparkColumns.every(({ key }) => !String(record[key] ?? '').trim())) continue;
    const cells = sparkColumns.map(({ key }, index) => converters[index](record[key]));
    if (targetIndex >= 0 && getItemId(cells[targetIndex], targetIndex) === BLANK_ID) {
      unlabelledCount++;
      continue;
    }
    for (const item of cells.map(getItemId)) if (item !== BLANK_ID) builder.add(item);
    builder.endBasket();
  }
  const notes: Note[] = createLabelNotes(columns.map(({ labels }) => labels));
  if (unlabelledCount > 0) {
    const template = 'Excluded {count|row} with no value in the target.';
    notes.push(createDiagnostic('spark-unlabelled-rows', template, { count: unlabelledCount }));
  }
  return { data: builder.build(conditions), notes };
}

/** Parses a block of complete input rows. Returns undefined for a FIMI block with no baskets. */
async function parseBlock(block: Buffer, settings: WorkerSettings): Promise<Batch | undefined> {
  const { shape, delimiter } = settings;
  if (shape === 'long') return parseLongFormBatch(splitLines(block), settings);
  try {
    return await (delimiter === undefined ? parseFimiBatch(block) : parseDelimitedBatch(block, delimiter));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError('spark-input-part', 'In one part of the input: {error}', { error }, { cause: error });
  }
}

/** Yields the baskets of the partition `input`, in batches. */
export async function* readBatches(input: AsyncIterable<Buffer>, settings: WorkerSettings): AsyncGenerator<Batch> {
  if (isLineInput(settings) || settings.shape === 'long') {
    for await (const block of readLineBlocks(input, MIN_BATCH_BYTES)) {
      const batch = await parseBlock(block, settings);
      if (batch) yield batch;
    }
    return;
  }
  const parseBatch = settings.shape === 'table' ? parseTableBatch : parseListBatch;
  for await (const batch of readRecordBatches(input)) yield parseBatch(batch, settings);
}
