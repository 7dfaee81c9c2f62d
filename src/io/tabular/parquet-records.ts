import { parquetSchema, type SchemaTree } from 'hyparquet';
import type { SourceType } from '../../data/dataset.js';
import type { Cell } from '../inference/records.js';
import type { ReadOptions } from '../options.js';
import { type ArrowType, readArrowTypes } from './arrow-schema.js';
import type { ParquetFile } from './parquet.js';
import { createValueConverter, getLeafType } from './parquet-types.js';
import { createNestedListError, readTypedRecords, type TypedPart } from './typed-records.js';

/** One file of a data set, with the values that its directory gives to the partition columns. */
export interface ParquetPart {
  file: ParquetFile;
  partition: ReadonlyMap<string, Cell>;
}

const isScalar = ({ element, children }: SchemaTree) =>
  children.length === 0 && (element.logical_type?.type ?? element.converted_type) !== 'JSON';

/** Returns the type of each leaf of `node` that is not in a list, by its flattened name. */
function getSourceTypes({ element, children, path }: SchemaTree, arrowType?: ArrowType): [string, SourceType][] {
  if (element.repetition_type === 'REPEATED') return [];
  if (children.length > 0) return children.flatMap((child) => getSourceTypes(child));
  const { sourceType } = getLeafType(element, arrowType);
  return sourceType ? [[path.join('.'), sourceType]] : [];
}

/** Throws InputError, for `column`, if a value of `node` would be a list of lists. */
function rejectNestedLists(node: SchemaTree, column: string, isInList = false): void {
  const { element, children } = node;
  const isList = element.repetition_type === 'REPEATED';
  if (isList && isInList) throw createNestedListError(column);
  if (children.length === 1) rejectNestedLists(children[0], column, isInList || isList);
}

function toTypedPart({ file, partition }: ParquetPart): TypedPart {
  const fields = new Map(parquetSchema(file.metadata).children.map((node) => [node.element.name ?? '', node]));
  const getField = (column: string) => fields.get(column) as SchemaTree;
  const arrowTypes = readArrowTypes(file.metadata);
  return {
    name: file.name,
    format: 'parquet',
    columnNames: file.columnNames,
    partition,
    isFlat: fields.values().every(isScalar),
    getSourceTypes(column) {
      rejectNestedLists(getField(column), column);
      return getSourceTypes(getField(column), arrowTypes.get(column));
    },
    async *readRowGroups(names) {
      const converters = names.map((column) => createValueConverter(getField(column), arrowTypes.get(column)));
      for await (const { size, columns } of file.readRowGroups(names, false)) {
        const getters = converters.map((convert, index) => {
          const values = columns[index];
          return convert ? (row: number) => convert(values[row]) : (row: number) => values[row];
        });
        yield { size, getters };
      }
    },
  };
}

/** Returns the rows of `first`, and then of `remainingParts`, as cells. */
export function readParquetRecords(
  first: ParquetPart,
  options: ReadOptions,
  remainingParts: AsyncIterable<ParquetPart> | readonly ParquetPart[] = [],
): ReturnType<typeof readTypedRecords> {
  async function* convertParts(): AsyncGenerator<TypedPart> {
    for await (const part of remainingParts) yield toTypedPart(part);
  }
  return readTypedRecords(toTypedPart(first), options, convertParts());
}
