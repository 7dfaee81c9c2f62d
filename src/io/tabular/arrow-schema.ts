// Parquet has no time zones or durations. Arrow-based writers record them in `ARROW:schema`, a FlatBuffers message
// (Message.fbs and Schema.fbs of Apache Arrow), of which only these few fields are read.
import type { FileMetaData } from 'hyparquet';

export interface ArrowType {
  timeZone?: string;
  /** For a duration, the number of its units in a second. */
  durationTicks?: number;
}

/** Members of the `Type` union. */
const [TIMESTAMP_TYPE, DURATION_TYPE] = [10, 18];
/** Field indexes in the tables `Message`, `Schema`, `Field`, `Timestamp` and `Duration`. */
const FIELDS = { header: 2, fields: 1, name: 0, typeId: 2, type: 3, timeZone: 1, unit: 0 };
const DEFAULT_DURATION_UNIT = 1;

export function openFlatBuffer(bytes: Uint8Array) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const dereference = (offset: number) => offset + view.getUint32(offset, true);
  /** Returns the offset of field `index` of `table`, or 0 if it is absent. */
  const findField = (table: number, index: number) => {
    const vtable = table - view.getInt32(table, true);
    const offset = 4 + 2 * index < view.getUint16(vtable, true) ? view.getUint16(vtable + 4 + 2 * index, true) : 0;
    return offset && table + offset;
  };
  return { view, dereference, findField };
}

function parseArrowTypes(bytes: Uint8Array): Map<string, ArrowType> {
  const { view, dereference, findField } = openFlatBuffer(bytes);
  const readString = (field: number) => {
    if (field === 0) return undefined;
    const start = dereference(field) + 4;
    return new TextDecoder().decode(bytes.subarray(start, start + view.getUint32(start - 4, true)));
  };
  // The message follows its length and, since Arrow 0.15, a continuation marker.
  const message = dereference(view.getInt32(0, true) === -1 ? 8 : 4);
  const vector = dereference(findField(dereference(findField(message, FIELDS.header)), FIELDS.fields));
  const types = new Map<string, ArrowType>();
  for (let index = 0; index < view.getUint32(vector, true); index++) {
    const field = dereference(vector + 4 + 4 * index);
    const typeId = view.getUint8(findField(field, FIELDS.typeId));
    if (typeId !== TIMESTAMP_TYPE && typeId !== DURATION_TYPE) continue;
    const type = dereference(findField(field, FIELDS.type));
    const unitField = findField(type, FIELDS.unit);
    types.set(
      readString(findField(field, FIELDS.name)) ?? '',
      typeId === TIMESTAMP_TYPE
        ? { timeZone: readString(findField(type, FIELDS.timeZone)) }
        : { durationTicks: 1000 ** (unitField ? view.getInt16(unitField, true) : DEFAULT_DURATION_UNIT) },
    );
  }
  return types;
}

/** Returns the Arrow types of the top-level timestamp and duration columns, by name. The schema is optional. */
export function readArrowTypes({ key_value_metadata }: FileMetaData): Map<string, ArrowType> {
  const base64 = key_value_metadata?.find(({ key }) => key === 'ARROW:schema')?.value;
  try {
    return base64 ? parseArrowTypes(Uint8Array.fromBase64(base64)) : new Map();
  } catch {
    return new Map();
  }
}
