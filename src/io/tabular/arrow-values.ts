// Reads values from the buffers of Arrow's columnar format, so that they do not depend on a library's conversions.
import { InputError } from '../../core/errors.js';
import { viewBytes } from '../../core/typed-arrays.js';
import type { SourceType } from '../../data/dataset.js';
import { createRecord } from './json.js';
import { createInstantFormatter, DAY_SECONDS, formatDate, formatTime, formatTimestamp } from './temporal.js';
import {
  cacheResults,
  convertBytes,
  convertDecimal,
  convertFloat32,
  convertInterval,
  createDurationConverter,
  createTickConverter,
  formatHex,
} from './typed-cells.js';
import type { ValueGetter } from './typed-records.js';

/** The members of a data type that Flechette and apache-arrow have in common. */
export interface ArrowDataType {
  typeId: number;
  unit?: number;
  precision?: number;
  scale?: number;
  bitWidth?: number;
  timezone?: string | null;
  dictionary?: ArrowDataType;
  children?: readonly { name: string; type: ArrowDataType }[] | null;
}

type Integers = ArrayLike<number | bigint>;

/** One column of one record batch, in the layout of Flechette's `Batch`. */
export interface ArrowBatch {
  type: ArrowDataType;
  length: number;
  nullCount: number;
  values: Integers & ArrayBufferView;
  offsets: Integers;
  sizes?: Integers;
  stride: number;
  children: ArrowBatch[];
  dictionary: { data: ArrowBatch[] };
  isValid(index: number): boolean;
  at(index: number): unknown;
}

/** The `Type` union of Arrow's Schema.fbs. Both libraries give a dictionary the id -1. */
const TYPE_NAMES = `none null int float binary string bool decimal date time timestamp interval list struct union
  fixedBinary fixedList map duration binary string list runs binary stringView list list`.split(/\s+/);

const getTypeName = ({ typeId }: ArrowDataType): string => TYPE_NAMES[typeId] ?? 'dictionary';

/** Returns the type of the values that a dictionary or run-end encoding stands for. */
function getValueType(type: ArrowDataType): ArrowDataType {
  const name = getTypeName(type);
  const valueType = name === 'dictionary' ? type.dictionary : name === 'runs' ? type.children?.[1].type : undefined;
  return valueType ? getValueType(valueType) : type;
}

export const isListType = (type: ArrowDataType) => ['list', 'fixedList'].includes(getTypeName(getValueType(type)));

export const hasNestedLists = (type: ArrowDataType): boolean =>
  isListType(type) && getValueType(type).children?.some((child) => isListType(child.type)) === true;

/** Whether a value of `type` is or contains a record. */
export const hasRecords = (type: ArrowDataType): boolean =>
  getTypeName(getValueType(type)) === 'struct' ||
  getValueType(type).children?.some((child) => hasRecords(child.type)) === true;

const SOURCE_TYPES: Record<string, SourceType> = {
  int: 'integer',
  binary: 'binary',
  fixedBinary: 'binary',
  string: 'string',
  stringView: 'string',
  bool: 'boolean',
  decimal: 'decimal',
  date: 'date',
  time: 'time',
  interval: 'duration',
  duration: 'duration',
};

/** Returns the type of each leaf of the column `path` that is not in a list, by its flattened name. */
export function getSourceTypes(path: string, columnType: ArrowDataType): [string, SourceType][] {
  const type = getValueType(columnType);
  const name = getTypeName(type);
  if (name === 'struct')
    return (type.children ?? []).flatMap((child) => getSourceTypes(`${path}.${child.name}`, child.type));
  if (name === 'float') return [[path, type.precision === 1 ? 'float32' : 'float64']];
  if (name === 'timestamp') return [[path, type.timezone ? 'timestamptz' : 'timestamp']];
  return name in SOURCE_TYPES ? [[path, SOURCE_TYPES[name]]] : [];
}

const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** Below the longest string of any engine. */
const MAX_DECODED_BYTES = 2 ** 28;

/** One call of the decoder serves a batch of ASCII, in which byte offsets are character offsets. */
function createStringGetter({ values, offsets, length }: ArrowBatch): ValueGetter {
  const base = Number(offsets[0]);
  const bytes = viewBytes(values).subarray(base, Number(offsets[length]));
  const text = bytes.length < MAX_DECODED_BYTES ? utf8Decoder.decode(bytes) : '';
  return text.length === bytes.length
    ? (row) => text.slice(Number(offsets[row]) - base, Number(offsets[row + 1]) - base)
    : (row) => utf8Decoder.decode(bytes.subarray(Number(offsets[row]) - base, Number(offsets[row + 1]) - base));
}

/** The units are months; days and milliseconds; and months, days and nanoseconds. */
function createIntervalGetter({ type, values }: ArrowBatch): ValueGetter {
  const view = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const getInteger = (offset: number) => view.getInt32(offset, true);
  if (type.unit === 0) return (row) => convertInterval(getInteger(4 * row), 0, 0);
  if (type.unit === 1) return (row) => convertInterval(0, getInteger(8 * row), getInteger(8 * row + 4));
  return (row) =>
    convertInterval(getInteger(16 * row), getInteger(16 * row + 4), Number(view.getBigInt64(16 * row + 8, true)) / 1e6);
}

function createListGetter(
  { offsets, sizes, stride, children, type }: ArrowBatch,
  getItem = createValueGetter(children[0]),
) {
  const isFixed = getTypeName(type) === 'fixedList';
  return (row: number): unknown[] => {
    const start = isFixed ? row * stride : Number(offsets[row]);
    const end = isFixed ? start + stride : sizes ? start + Number(sizes[row]) : Number(offsets[row + 1]);
    if (!(start >= 0 && end <= children[0].length)) throw new RangeError('List offsets are out of range.');
    const items = [];
    for (let index = start; index < end; index++) items.push(getItem(index));
    return items;
  };
}

/** Batches share their dictionary, which is converted once. */
const dictionaryCache = new WeakMap<object, unknown[]>();

function convertDictionary({ data }: ArrowBatch['dictionary']): unknown[] {
  return data.flatMap((batch) => {
    const getValue = createValueGetter(batch);
    return Array.from({ length: batch.length }, (_, index) => getValue(index));
  });
}

function createRunGetter({ children: [runEnds, runValues] }: ArrowBatch): ValueGetter {
  const getValue = createValueGetter(runValues);
  let run = 0;
  return (row) => {
    while (run > 0 && runEnds.values[run - 1] > row) run--;
    while (runEnds.values[run] <= row) run++;
    return getValue(run);
  };
}

/** Returns a getter for the rows of `batch` that are not null. */
function createNonNullGetter(batch: ArrowBatch): ValueGetter {
  const { type, values, children } = batch;
  const mapValues = (convert: (value: never) => unknown) => (row: number) => convert(values[row] as never);
  const ticksPerSecond = 1000 ** (type.unit ?? 0);
  switch (getTypeName(type)) {
    case 'null':
      return () => null;
    case 'int':
      return (row) => values[row];
    case 'float':
      return type.precision === 1 ? mapValues(convertFloat32) : (row) => batch.at(row);
    case 'string':
      return createStringGetter(batch);
    case 'bool':
    case 'stringView':
      return (row) => batch.at(row);
    case 'binary':
      return (row) => convertBytes(batch.at(row) as Uint8Array);
    case 'fixedBinary':
      return (row) => formatHex(batch.at(row) as Uint8Array);
    case 'decimal': {
      const [bytes, width] = [viewBytes(values), (type.bitWidth ?? 128) / 8];
      return (row) => convertDecimal(bytes.subarray(row * width, (row + 1) * width).toReversed(), type.scale ?? 0);
    }
    case 'date': {
      const ticksPerDay = type.unit === 0 ? 1 : 1000 * DAY_SECONDS;
      return mapValues(cacheResults((ticks: bigint) => formatDate(Math.floor(Number(ticks) / ticksPerDay))));
    }
    case 'time':
      return mapValues(createTickConverter(ticksPerSecond, formatTime));
    case 'timestamp':
      return mapValues(
        createTickConverter(ticksPerSecond, type.timezone ? createInstantFormatter(type.timezone) : formatTimestamp),
      );
    case 'duration':
      return mapValues(createDurationConverter(ticksPerSecond));
    case 'interval':
      return createIntervalGetter(batch);
    case 'list':
    case 'fixedList':
      return createListGetter(batch);
    case 'struct': {
      const [names, getters] = [(type.children ?? []).map(({ name }) => name), children.map(createValueGetter)];
      return (row) =>
        createRecord(
          names,
          getters.map((getField) => getField(row)),
        );
    }
    case 'map': {
      const [getKey, getValue] = children[0].children.map(createValueGetter);
      const getEntries = createListGetter(batch, (index) => [getKey(index), getValue(index)]);
      return (row) => Object.fromEntries(getEntries(row) as [string, unknown][]);
    }
    case 'runs':
      return createRunGetter(batch);
    case 'dictionary': {
      const entries = dictionaryCache.getOrInsertComputed(batch.dictionary, () => convertDictionary(batch.dictionary));
      return (row) => entries[Number(values[row])];
    }
  }
  return () => {
    throw new InputError('union-type', 'It has a union type.');
  };
}

export function createValueGetter(batch: ArrowBatch): ValueGetter {
  const getValue = createNonNullGetter(batch);
  if (batch.nullCount === 0 || getTypeName(batch.type) === 'null') return getValue;
  return (row) => (batch.isValid(row) ? getValue(row) : null);
}
