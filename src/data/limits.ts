import { LimitError } from '../core/errors.js';

/** Input size limits. docs/input.md lists them. */
export const LIMITS = {
  lineLength: 16_000_000,
  columns: 100_000,
  distinctLabels: 10_000_000,
  cells: 1_000_000_000,
  /** Counts are 32-bit integers. */
  totalWeight: 2_000_000_000,
  unpackedBytes: 16_000_000_000,
  /** The maximum compression ratio of a gzip file whose decompressed size exceeds `documentBytes`. */
  unpackedRatio: 500,
  documentBytes: 500_000_000,
  wholeFileBytes: 2_000_000_000,
};

const LIMIT_DESCRIPTIONS: Record<keyof typeof LIMITS, string> = {
  lineLength: 'characters in one line. Check that the file has line terminators and that every quote is closed',
  columns: 'columns. Save it as baskets or in long form',
  distinctLabels: 'distinct items or values of one column. Exclude id columns with {@ignoreColumns}',
  cells: 'cells or items in total. Read a subset, or use rulescope spark',
  totalWeight: 'for the sum of {@weight}. Divide the weights by a common factor',
  unpackedBytes: 'decompressed bytes. Read a subset, or use rulescope spark',
  unpackedRatio: 'for the compression ratio. If the file is valid, decompress it first',
  documentBytes: 'bytes in a decompressed workbook or one JSON array. Save it as CSV or JSON Lines',
  wholeFileBytes: 'bytes in a Parquet file. Save it as CSV, which is streamed',
};

/** Throws LimitError if `amount` exceeds `LIMITS[limit]`. */
export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[limit]) return;
  throw new LimitError('input-limit-exceeded', 'The input exceeds the limit of {max} {description}.', {
    max: LIMITS[limit],
    description: { code: limit, template: LIMIT_DESCRIPTIONS[limit], params: {} },
  });
}
