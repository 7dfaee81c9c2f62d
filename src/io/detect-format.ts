// Detects a file's format from its first bytes. This module is on the start-up path, so it imports no parser.

import { InputError } from '../core/errors.js';
import { LAST_CELL } from '../data/steps/options.js';
import { countNumberingCells } from './inference/row-numbers.js';
import type { ReadOptions } from './options.js';
import type { TextFile } from './text.js';

const PREFIX_LENGTH = 4096;

const UNSUPPORTED_FORMATS: [signature: string, format: string, advice: string][] = [
  ['\xd0\xcf\x11\xe0', 'an old .xls workbook, or one with a password', 'Save it as .xlsx or CSV'],
  ['BZh91AY', 'compressed with bzip2', 'Decompress it first'],
  ['\xfd7zXZ', 'compressed with xz', 'Decompress it first'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd', 'Decompress it first'],
  ['%PDF-', 'a PDF document', 'Export its data as CSV'],
  ['SQLite format', 'an SQLite database', 'Export a table as CSV'],
  ['\x80\x04\x95', 'a Python pickle', 'Save the data as CSV or Parquet'],
  ['\x80\x05\x95', 'a Python pickle', 'Save the data as CSV or Parquet'],
  ['X\n\0\0\0', 'an RDS file', 'Save the data with write.csv'],
  ['RDX3\nX', 'an R workspace', 'Save the data with write.csv'],
  ['$FL2', 'an SPSS file', 'Export it as CSV'],
  ['<stata_dta>', 'a Stata file', 'Export it as CSV'],
  ['version https://git-lfs', 'a Git LFS pointer', 'Download the file that it points to'],
  ['FEA1\0', 'a Feather file of version 1', 'Write it again as version 2'],
];

/** Returns the first `PREFIX_LENGTH` bytes as one character each. */
export const decodeLatin1Prefix = (bytes: Uint8Array): string =>
  Reflect.apply(String.fromCharCode, null, bytes.subarray(0, PREFIX_LENGTH));

/** Returns the binary format that `prefix` identifies, or undefined for text. Throws on an unsupported format. */
export function detectBinaryFormat(prefix: string, name: string): 'arrow' | 'gzip' | 'parquet' | 'xlsx' | undefined {
  if (prefix.startsWith('\x1f\x8b')) return 'gzip';
  if (prefix.startsWith('PK\x03\x04')) return 'xlsx';
  if (prefix.startsWith('PAR1') && !/^PAR1[\t -~]/.test(prefix)) return 'parquet';
  if (prefix.startsWith('ARROW1\0\0') || prefix.startsWith('\xff\xff\xff\xff')) return 'arrow';
  const unsupported = UNSUPPORTED_FORMATS.find(([signature]) => prefix.startsWith(signature));
  if (unsupported) {
    const [, format, advice] = unsupported;
    throw new InputError('unsupported-format', 'The file is {format}. {advice}.', {
      format: { literal: format },
      advice: { literal: advice },
    });
  }
  if (prefix.length < 4 && /\.(?:arrows?|feather|gz|ipc|parquet|xlsx)$/i.test(name)) {
    throw new InputError('truncated-file', 'The file is truncated. Copy or write it again.');
  }
  return undefined;
}

/** Options that force lines to be parsed as delimited cells. */
const COLUMN_OPTIONS = [
  ...(['delimiter', 'header', 'target', 'id', 'item', 'itemSeparator', 'quantity'] as const),
  ...(['ignoreColumns', 'keepColumns', 'categorical', 'missing', 'decimal'] as const),
];

/** Whether `head` contains only item numbers and comments, or SPMF directives. */
export function isFimi(head: string, options: ReadOptions): boolean {
  const prefix = head.slice(0, PREFIX_LENGTH);
  if (prefix.startsWith('@CONVERTED_FROM_') || prefix.startsWith('@ITEM=') || prefix.includes('\n@ITEM=')) return true;
  if ((options.shape ?? 'basket') !== 'basket' || COLUMN_OPTIONS.some((name) => options[name] !== undefined))
    return false;
  if (options.weight === LAST_CELL) return false;
  const numbers = prefix.replace(/^[#%@].*| -[12]\b|:(?=\d)/gm, '').trim();
  if (numbers === '' || /[^\d\s]/.test(numbers)) return false;
  return countNumberingCells(numbers.split(/[\r\n]+/, 8).map((line) => line.trim().split(/\s+/))) === 0;
}

export const isMarkup = (head: string): boolean => /^\s*<(?:\?xml|!doctype|html)/i.test(head);

export const isArff = ({ name, head }: TextFile): boolean =>
  /\.arff$/i.test(name) || (head.includes('@') && /^[ \t]*@relation\s/im.test(head));

export const isJson = ({ name, head }: TextFile): boolean =>
  /\.(?:json|jsonl|ndjson)$/i.test(name) || /^\s*(?:\{\s*"[^"]*"\s*:|\[\s*["[{])/.test(head);
