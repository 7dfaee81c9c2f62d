import { InputError } from '../core/errors.js';
import { checkApplicability, createArgumentError, validateOptions } from '../core/options.js';
import { reportProgress, runSpecs } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import type { RuleSet } from '../rules/rule-set.js';
import { decodeLatin1Prefix, detectBinaryFormat, isArff, isFimi, isJson, isMarkup } from './detect-format.js';
import { DatasetReader } from './inference/dataset-reader.js';
import type { Cell, Records } from './inference/records.js';
import { shapeRequestSpecs } from './inference/shape-options.js';
import type { ArrowTable } from './inference/to-dataset.js';
import { inputSpecs, type ReadOptions } from './options.js';
import { readAndPrepare } from './preparation.js';
import { concatBytes, peekChunks, type Source } from './source.js';
import type { ArrowPart } from './tabular/arrow-table.js';
import { detectBomEncoding, getXmlEncoding, openText, type TextFile } from './text.js';

export const readSpecs = { ...inputSpecs, ...shapeRequestSpecs, ...runSpecs };

type ReadResult = Promise<Dataset | RuleSet>;

/** Whether to read the file as rules: `shape` decides if it is set, otherwise `detectRules`. */
export const isRuleFile = ({ shape }: ReadOptions, detectRules: () => boolean) =>
  shape ? shape === 'rules' : detectRules();

/** Imports the rule file readers. Throws UsageError if `options` contains one that applies only to data. */
export function loadRuleReader(options: ReadOptions) {
  checkApplicability(options, inputSpecs, 'ruleFile');
  return import('./rules/read.js');
}

export async function readRecords(records: Records<Cell>, options: ReadOptions): ReadResult {
  checkApplicability(options, inputSpecs, 'dataFile');
  const reader = new DatasetReader(records, options);
  for await (const rows of records.batches) {
    await reader.add(rows);
    await reportProgress({ signal: options.signal }, 'Reading', 0, 0);
  }
  return reader.finish();
}

async function readFimi(source: Source, options: ReadOptions): ReadResult {
  return (await import('./tabular/fimi.js')).readFimi(source, options);
}

async function* encodeUtf8Chunks(chunks: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield new TextEncoder().encode(chunk);
}

async function readText(text: TextFile, options: ReadOptions): ReadResult {
  const { name, head } = text;
  const { isRuleText } = await import('./rules/detect-rules.js');
  if (isRuleFile(options, () => isRuleText(text))) return (await loadRuleReader(options)).readRuleText(text, options);
  if (isFimi(head, options)) return readFimi({ name, chunks: encodeUtf8Chunks(text.chunks) }, options);
  if (isMarkup(head)) {
    throw new InputError(
      'markup-file',
      'The file is XML or a web page, not data. If it was downloaded, fetch the raw file.',
    );
  }
  if (isArff(text)) {
    checkApplicability(options, inputSpecs, 'arff');
    return readRecords(await (await import('./tabular/arff.js')).readArffRecords(text, options), options);
  }
  if (isJson(text)) {
    checkApplicability(options, inputSpecs, 'json');
    return readRecords(await (await import('./tabular/json.js')).readJsonRecords(text, options), options);
  }
  return readRecords((await import('./tabular/delimited.js')).readDelimitedRecords(text, options), options);
}

async function readParquet(source: Source, options: ReadOptions): ReadResult {
  checkApplicability(options, inputSpecs, 'parquet');
  const [{ openParquet }, { readParquetRecords }, { hasRuleColumns }] = await Promise.all([
    import('./tabular/parquet.js'),
    import('./tabular/parquet-records.js'),
    import('./rules/detect-rules.js'),
  ]);
  const file = await openParquet(source);
  if (!isRuleFile(options, () => hasRuleColumns(file.columnNames)))
    return readRecords(readParquetRecords({ file, partition: new Map() }, options), options);
  return (await loadRuleReader(options)).readColumnarRules([file], options);
}

/** Reads data or rules from an Arrow table. */
async function readArrow(table: ArrowPart, options: ReadOptions): ReadResult {
  const [{ readArrowRecords }, { hasRuleColumns }] = await Promise.all([
    import('./tabular/arrow-table.js'),
    import('./rules/detect-rules.js'),
  ]);
  if (!isRuleFile(options, () => hasRuleColumns(table.columnNames)))
    return readRecords(readArrowRecords(table, options), options);
  return (await loadRuleReader(options)).readColumnarRules([table], options);
}

/** Reads data or rules from an Arrow table in memory. `options` must be valid. */
export async function readArrowTable(table: ArrowTable, options: ReadOptions): ReadResult {
  const part = (await import('./tabular/arrow-table.js')).toArrowPart(table, 'table');
  return readAndPrepare(options, (request) => readArrow(part, request));
}

async function readWorkbook(source: Source, options: ReadOptions): ReadResult {
  checkApplicability(options, inputSpecs, 'workbook');
  const [{ openSheet }, { hasRuleColumns, MAX_HEADER_ROW }] = await Promise.all([
    import('./tabular/xlsx-sheet.js'),
    import('./rules/detect-rules.js'),
  ]);
  const { head, records } = await openSheet(source, options.sheet);
  const hasRuleHeader = () => head.slice(0, MAX_HEADER_ROW).some((row) => hasRuleColumns(row.map(String)));
  if (!isRuleFile(options, hasRuleHeader)) return readRecords(records, options);
  async function* stringifyBatches(): AsyncGenerator<string[][]> {
    for await (const rows of records.batches) yield rows.map((row) => row.map(String));
  }
  return (await loadRuleReader(options)).readRuleRecords({ ...records, batches: stringifyBatches() }, options);
}

async function readBytes(rawSource: Source, options: ReadOptions, allowGzip = true): ReadResult {
  const { head, chunks } = await peekChunks(rawSource.chunks, concatBytes);
  const source = { ...rawSource, chunks };
  const prefix = decodeLatin1Prefix(head);
  const format = detectBinaryFormat(prefix, source.name);
  if (format === 'gzip' && allowGzip)
    return readBytes((await import('./gzip.js')).decompressGzip(source), options, false);
  if (format === 'parquet') return readParquet(source, options);
  if (format === 'arrow') {
    checkApplicability(options, inputSpecs, 'arrow');
    return readArrow(await (await import('./tabular/arrow.js')).openArrow(source), options);
  }
  if (format === 'xlsx') return readWorkbook(source, options);
  checkApplicability(options, inputSpecs, 'textFile');
  const encoding = detectBomEncoding(head) ?? options.encoding ?? getXmlEncoding(prefix) ?? 'utf-8';
  if (encoding === 'utf-8' && isFimi(prefix, options)) return readFimi(source, options);
  return readText(await openText(source, encoding), options);
}

async function* reportReadProgress({ chunks, size = 0 }: Source, options: ReadOptions): AsyncGenerator<Uint8Array> {
  let bytesRead = 0;
  for await (const chunk of chunks) {
    if (!ArrayBuffer.isView(chunk)) throw createArgumentError('each of source.chunks', 'a Uint8Array', chunk);
    await reportProgress(options, 'Reading', bytesRead, size);
    bytesRead += chunk.length;
    yield chunk;
  }
}

/** Reads data or rules from `source`. The format is detected from the content. */
export async function readSource(source: Source, options: ReadOptions = {}): Promise<Dataset | RuleSet> {
  if (
    typeof source?.name !== 'string' ||
    !(Symbol.asyncIterator in Object(source.chunks) || Symbol.iterator in Object(source.chunks))
  ) {
    throw createArgumentError('source', 'a Source, such as sourceOf(name, content) returns', source);
  }
  const validatedOptions = validateOptions(options, readSpecs);
  const chunks = reportReadProgress(source, validatedOptions);
  try {
    return await readAndPrepare(validatedOptions, (request) => readBytes({ ...source, chunks }, request));
  } finally {
    chunks.return(undefined).catch(() => {});
  }
}
