// Adapts the tables of Flechette and apache-arrow by their structure, so that neither library is loaded.
import { checkLimit } from '../../data/limits.js';
import { BATCH_ROW_COUNT, type Cell, type Records, toCell } from '../inference/records.js';
import type { ArrowTable } from '../inference/to-dataset.js';
import type { ReadOptions } from '../options.js';
import type { ColumnarRuleFile } from '../rules/read.js';
import {
  type ArrowBatch,
  type ArrowDataType,
  createValueGetter,
  getSourceTypes,
  hasNestedLists,
  hasRecords,
  isListType,
} from './arrow-values.js';
import { createNestedListError, readTypedRecords, rejectDuplicateColumns, type TypedPart } from './typed-records.js';

export interface ArrowPart extends TypedPart, ColumnarRuleFile {
  /** Whether the only column is a list of scalars. */
  isBasketList: boolean;
}

/** apache-arrow's counterpart of a batch. */
interface ApacheData extends Pick<ArrowBatch, 'type' | 'length' | 'nullCount' | 'values' | 'stride'> {
  valueOffsets: ArrowBatch['offsets'];
  children: ApacheData[];
  dictionary?: ApacheVector;
  getValid(index: number): boolean;
}

interface ApacheVector {
  data: ApacheData[];
  get(index: number): unknown;
  unmemoize(): ApacheVector;
}

/** Batches share their dictionary, and so do the adapted ones. */
const adaptedVectors = new WeakMap<ApacheVector, { data: ArrowBatch[] }>();

function adaptApacheVector(vector: ApacheVector): { data: ArrowBatch[] } {
  const Vector = vector.unmemoize().constructor as new (data: ApacheData[]) => ApacheVector;
  const adaptData = (data: ApacheData): ArrowBatch => {
    const { type, length, nullCount, values, stride, valueOffsets, children, dictionary } = data;
    const chunk = new Vector([data]);
    return {
      ...{ type, length, nullCount, values, stride },
      offsets: valueOffsets,
      children: children.map(adaptData),
      dictionary: dictionary ? adaptedVectors.getOrInsertComputed(dictionary, adaptApacheVector) : { data: [] },
      isValid: (index) => data.getValid(index),
      at: (index) => chunk.get(index),
    };
  };
  return { data: vector.data.map(adaptData) };
}

function getBatches(table: ArrowTable, index: number): ArrowBatch[] {
  const column = table.getChildAt(index) as { data: object[] };
  const isApache = column.data.some((batch) => 'getValid' in batch);
  return isApache ? adaptApacheVector(column as ApacheVector).data : (column.data as ArrowBatch[]);
}

/** Yields the row ranges in which no column changes its batch. The columns of a table in memory need not be aligned. */
function* alignBatches(columns: ArrowBatch[][], rowCount: number) {
  const cursors = columns.map((batches) => ({
    batches,
    index: -1,
    start: 0,
    end: 0,
    getValue: (_: number): unknown => null,
  }));
  for (let row = 0, size = 0; row < rowCount; row += size) {
    for (const cursor of cursors) {
      while (cursor.end <= row) {
        const batch = cursor.batches[++cursor.index];
        Object.assign(cursor, {
          start: cursor.end,
          end: cursor.end + batch.length,
          getValue: createValueGetter(batch),
        });
      }
    }
    size = cursors.reduce((minEnd, { end }) => Math.min(minEnd, end), rowCount) - row;
    const getters = cursors.map(({ getValue, start }) => {
      const offset = row - start;
      return offset === 0 ? getValue : (index: number) => getValue(offset + index);
    });
    yield { size, getters };
  }
}

export function toArrowPart(table: ArrowTable, name: string): ArrowPart {
  const { fields, metadata } = table.schema;
  const columnNames = fields.map((field) => field.name ?? '');
  checkLimit('columns', fields.length);
  checkLimit('cells', table.numRows * fields.length);
  rejectDuplicateColumns(columnNames);
  const indexByName = new Map(columnNames.map((column, index) => [column, index]));
  const getIndex = (column: string) => indexByName.get(column) as number;
  const alignColumns = (names: string[]) =>
    alignBatches(
      names.map((column) => getBatches(table, getIndex(column))),
      table.numRows,
    );
  const types = fields.map(({ type }) => type as ArrowDataType);
  const isFlat = !types.some(hasRecords);
  return {
    name,
    format: 'arrow',
    columnNames,
    header: metadata?.get('rulescope'),
    isFlat,
    isBasketList: isFlat && types.length === 1 && isListType(types[0]) && !hasNestedLists(types[0]),
    getSourceTypes(column) {
      const type = types[getIndex(column)];
      if (hasNestedLists(type)) throw createNestedListError(column);
      return getSourceTypes(column, type);
    },
    async *readRowGroups(names) {
      yield* alignColumns(names);
    },
    async *readBatches(names) {
      for (const { size, getters } of alignColumns(names)) {
        for (let start = 0; start < size; start += BATCH_ROW_COUNT) {
          const length = Math.min(BATCH_ROW_COUNT, size - start);
          yield Array.from({ length }, (_, row) => getters.map((getValue) => getValue(start + row)));
        }
      }
    },
  };
}

const COLUMN_OPTIONS = ['id', 'item', 'target', 'keepColumns', 'ignoreColumns', 'weight', 'itemSeparator'] as const;

/** Returns the rows of `part`. A list of baskets is passed on as items, without a cell that joins them. */
export function readArrowRecords(part: ArrowPart, options: ReadOptions): Records<Cell> {
  const usesColumns = (options.shape ?? 'basket') !== 'basket' || COLUMN_OPTIONS.some((name) => options[name]?.length);
  if (!part.isBasketList || usesColumns) return readTypedRecords(part, options);
  async function* readBaskets(): AsyncGenerator<Cell[][]> {
    for await (const rows of part.readBatches(part.columnNames)) {
      yield rows.map(([list]) => {
        const items = (list ?? []) as unknown[];
        for (let index = 0; index < items.length; index++) items[index] = toCell(items[index]);
        return items as Cell[];
      });
    }
  }
  return { name: part.name, format: part.format, declaredLayout: 'baskets', batches: readBaskets() };
}
