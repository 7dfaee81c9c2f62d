// Converts Parquet's logical types (LogicalTypes.md of parquet-format) to cells. hyparquet rounds decimals and
// timestamps, and decodes any bytes as UTF-8, so such columns are read as their physical type and converted here.
import type { SchemaElement, SchemaTree } from 'hyparquet';
import type { SourceType } from '../../data/dataset.js';
import { type Cell, isRecord } from '../inference/records.js';
import type { ArrowType } from './arrow-schema.js';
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

type Converter = (value: never) => Cell;

export interface LeafType {
  sourceType?: SourceType;
  /** Converts a non-null value of the physical type. If it is absent, hyparquet's conversion applies. */
  convert?: Converter;
}

const TICKS_PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
const JULIAN_DAY_OF_1970 = 2_440_588;

/** Returns an INTERVAL in hours. It is three little-endian integers: months, days and milliseconds. */
function convertIntervalBytes({ buffer, byteOffset }: Uint8Array): number {
  const view = new DataView(buffer, byteOffset, 12);
  return convertInterval(view.getUint32(0, true), view.getUint32(4, true), view.getUint32(8, true));
}

function getTimestampType({ type, logical_type, converted_type }: SchemaElement, timeZone?: string): LeafType {
  const logicalType = logical_type?.type === 'TIMESTAMP' ? logical_type : undefined;
  const isInstant = type === 'INT96' ? timeZone !== undefined : (logicalType?.isAdjustedToUTC ?? true);
  const sourceType = isInstant ? 'timestamptz' : 'timestamp';
  const format = isInstant ? createInstantFormatter(timeZone) : formatTimestamp;
  if (type !== 'INT96') {
    const unit = logicalType?.unit ?? (converted_type === 'TIMESTAMP_MILLIS' ? 'MILLIS' : 'MICROS');
    return { sourceType, convert: createTickConverter(TICKS_PER_SECOND[unit], format) };
  }
  // A Julian day is above 64 bits of nanoseconds.
  const convertInt96 = (value: bigint) => {
    const nanoseconds = Number(BigInt.asIntN(64, value));
    const seconds = Math.floor(nanoseconds / 1e9);
    return format((Number(value >> 64n) - JULIAN_DAY_OF_1970) * DAY_SECONDS + seconds, nanoseconds - 1e9 * seconds);
  };
  return { sourceType, convert: cacheResults(convertInt96) };
}

export function getLeafType(element: SchemaElement, { timeZone, durationTicks }: ArrowType = {}): LeafType {
  const { type, logical_type: logicalType, converted_type: convertedType } = element;
  switch (type === 'INT96' ? 'TIMESTAMP' : (logicalType?.type ?? convertedType)) {
    case 'STRING':
    case 'UTF8':
    case 'ENUM':
    case 'UUID':
      return { sourceType: 'string' };
    case 'JSON':
    case 'NULL':
      return {};
    case 'FLOAT16':
      return { sourceType: 'float64' };
    case 'DECIMAL': {
      const scale = (logicalType?.type === 'DECIMAL' ? logicalType.scale : element.scale) ?? 0;
      return { sourceType: 'decimal', convert: (value) => convertDecimal(value, scale) };
    }
    case 'DATE':
      return { sourceType: 'date', convert: cacheResults(formatDate) };
    case 'TIME':
    case 'TIME_MILLIS':
    case 'TIME_MICROS': {
      const unit = logicalType?.type === 'TIME' ? logicalType.unit : type === 'INT32' ? 'MILLIS' : 'MICROS';
      return { sourceType: 'time', convert: createTickConverter(TICKS_PER_SECOND[unit], formatTime) };
    }
    case 'TIMESTAMP':
    case 'TIMESTAMP_MILLIS':
    case 'TIMESTAMP_MICROS':
      return getTimestampType(element, timeZone);
    case 'INTERVAL':
      return { sourceType: 'duration', convert: convertIntervalBytes };
  }
  if (type === 'BYTE_ARRAY') return { sourceType: 'binary', convert: cacheResults(convertBytes) };
  if (type === 'FIXED_LEN_BYTE_ARRAY') return { sourceType: 'binary', convert: formatHex };
  if (type === 'FLOAT') return { sourceType: 'float32', convert: convertFloat32 };
  if (durationTicks) return { sourceType: 'duration', convert: createDurationConverter(durationTicks) };
  return { sourceType: type === 'BOOLEAN' ? 'boolean' : type === 'DOUBLE' ? 'float64' : 'integer' };
}

/** Removes the annotations of `element`, in place, so that hyparquet returns its physical values. */
function stripAnnotations(element: SchemaElement): void {
  element.logical_type = undefined;
  // hyparquet converts INT96 unless it has a converted type, and any BYTE_ARRAY unless `utf8` is false.
  element.converted_type = element.type === 'INT96' ? 'INT_64' : undefined;
}

/**
 * Returns a function that converts the leaves of a value of `node`, or undefined if none needs it. The elements of
 * those leaves lose their annotations, and must be read with `utf8: false`.
 */
export function createValueConverter(
  node: SchemaTree,
  arrowType?: ArrowType,
): ((value: unknown) => unknown) | undefined {
  const { element, children } = node;
  const annotation = element.logical_type?.type ?? element.converted_type;
  if (annotation === 'VARIANT') return undefined;
  if (children.length === 0) {
    const { convert } = getLeafType(element, arrowType);
    if (annotation === 'ENUM') element.converted_type = 'UTF8';
    if (convert) stripAnnotations(element);
    return convert && mapLists(convert);
  }
  if (annotation === 'MAP' && children[0].children.length === 2) {
    const [key, entry] = children[0].children;
    if (key.element.type === 'BYTE_ARRAY') key.element.converted_type ??= 'UTF8';
    const convertEntry = createValueConverter(entry);
    return convertEntry && mapLists((map) => mapFields(map, () => convertEntry));
  }
  const converters = new Map(children.map((child) => [child.element.name, createValueConverter(child)]));
  if (!converters.values().some(Boolean)) return undefined;
  const [[firstName, convertFirst]] = converters;
  // hyparquet omits the groups that wrap the element of a list.
  const isOmitted = (value: unknown) => converters.size === 1 && !(isRecord(value) && Object.hasOwn(value, firstName));
  return mapLists((value) =>
    isOmitted(value) ? convertFirst?.(value) : mapFields(value, (name) => converters.get(name)),
  );
}

/** Extends `convert` to nulls and to lists of any depth. */
function mapLists(convert: (value: never) => unknown): (value: unknown) => unknown {
  const convertValue = (value: unknown): unknown =>
    value === null || value === undefined
      ? null
      : Array.isArray(value)
        ? value.map(convertValue)
        : convert(value as never);
  return convertValue;
}

function mapFields(
  record: Record<string, unknown>,
  getConverter: (name: string) => ((value: unknown) => unknown) | undefined,
): Record<string, unknown> {
  for (const name of Object.keys(record)) record[name] = getConverter(name)?.(record[name]) ?? record[name];
  return record;
}
