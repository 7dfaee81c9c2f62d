import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { isJson } from '../detect-format.js';
import type { Records } from '../inference/records.js';
import { inputSpecs, type ReadOptions } from '../options.js';
import { createRecord, readJsonValues } from '../tabular/json.js';
import type { TextFile } from '../text.js';
import { assembleRules, type ParsedRules } from './assemble.js';
import { detectRuleDelimiter, detectRuleListing, hasRuleColumns, isPmml } from './detect-rules.js';
import { type FileHeader, parseHeader } from './header.js';
import { HEADER_COLUMN } from './header-column.js';
import { createMissingColumnsError, parseCsvRules, parseRecordRules } from './read-records.js';
import type { Row } from './row-parser.js';
import { createRowParser, type RowParser } from './tagged-rows.js';

async function parseTextRules(text: TextFile, options: ReadOptions): Promise<ParsedRules> {
  if (isPmml(text.head) || isJson(text)) checkApplicability(options, inputSpecs, isJson(text) ? 'json' : 'pmml');
  if (isPmml(text.head)) return (await import('./read-pmml.js')).parsePmmlRules(text);
  if (isJson(text) || text.head === '') return parseJsonRules(text);
  const listingFormat = detectRuleDelimiter(text.head) ? undefined : detectRuleListing(text.head);
  if (listingFormat) return (await import('./read-listing.js')).parseListedRules(text, listingFormat, options.rows);
  return parseCsvRules(text, options.delimiter);
}

/** Reads rules from CSV, JSON Lines, PMML, or the output of SPMF or Weka. */
export async function readRuleText(text: TextFile, options: ReadOptions): Promise<RuleSet> {
  return assembleRules(await parseTextRules(text, options), options.rows);
}

/** Reads rules from the rows of a sheet. */
export async function readRuleRecords(records: Records, options: ReadOptions): Promise<RuleSet> {
  return assembleRules(await parseRecordRules(records), options.rows);
}

/** A Parquet or Arrow file. */
export interface ColumnarRuleFile {
  name: string;
  format: string;
  columnNames: string[];
  /** The JSON file header. */
  header?: string;
  /** Yields batches of rows, each with one value for each of `columns`. */
  readBatches(columns: string[]): AsyncIterable<unknown[][]>;
}

type ColumnarParts = Iterable<ColumnarRuleFile> | AsyncIterable<ColumnarRuleFile>;

/** Reads rules from one Parquet or Arrow file, or from the parts that Spark writes. */
export async function readColumnarRules(parts: ColumnarParts, options: ReadOptions): Promise<RuleSet> {
  return assembleRules(await parseColumnarRules(parts), options.rows);
}

async function parseColumnarRules(parts: ColumnarParts): Promise<ParsedRules> {
  let parser: RowParser | undefined;
  let names: string[] = [];
  let rowNumber = 0;
  for await (const part of parts) {
    const header = part.header === undefined ? undefined : parseHeader(part.header);
    if (!parser) {
      names = [...part.columnNames];
      if (!hasRuleColumns(names)) throw createMissingColumnsError();
      parser = createRowParser({ format: part.format, unit: 'Row', header, columns: names.map((key) => [key, key]) });
    } else if (header || names.join() !== part.columnNames.join()) {
      throw new InputError(
        'mismatched-rule-part',
        '{name} is not part of the same rule set as the other files. Move it out of the directory.',
        { name: { literal: part.name } },
      );
    }
    const usedKeys = parser.getUsedKeys().map(String);
    for await (const batch of part.readBatches(usedKeys)) {
      for (const row of batch) parser.addRow(createRecord(usedKeys, row), ++rowNumber);
    }
  }
  if (!parser) throw createMissingColumnsError();
  return { ...parser.finish(), labelsAreItems: !names.includes('box') };
}

/** Parses the rules in JSON Lines or a JSON array. Lines that are neither a rule nor the header are skipped. */
async function parseJsonRules(text: TextFile): Promise<ParsedRules> {
  let header: FileHeader | undefined;
  let parser: RowParser | undefined;
  let skippedCount = 0;
  const createParser = (keys: string[]) =>
    createRowParser({ format: 'jsonl', unit: 'Line', header, columns: keys.map((key) => [key, key]) });

  const addLine = (value: unknown, line: number): void => {
    if (typeof value !== 'object' || value === null)
      throw new InputError('invalid-rule-line', 'Line {line} must be a JSON object.', { line });
    const row = value as Row;
    if (!parser && row.support instanceof Object) {
      throw new InputError(
        'column-oriented-json',
        'The file has one object per column. In pandas, write it with orient="records".',
      );
    }
    // Before format version 3, the header is a line of its own.
    if (row.rulescope !== undefined && typeof row.rulescope !== 'string') {
      if (header || parser) {
        throw new InputError(
          'concatenated-rule-files',
          'Line {line} starts a second rule file. Keep rule sets in separate files.',
          { line },
        );
      }
      header = parseHeader(row);
    } else if (row.antecedent !== undefined || hasRuleColumns(Object.keys(row))) {
      parser ??= createParser(Object.keys(row));
      parser.addRow(row, line);
    } else {
      skippedCount++;
    }
  };
  for await (const batch of readJsonValues(text)) for (const { line, value } of batch) addLine(value, line);
  if (!parser && !header && skippedCount > 0) throw createMissingColumnsError();
  const parsed = (parser ?? createParser([HEADER_COLUMN])).finish();
  if (skippedCount > 0)
    parsed.notes.push(
      createDiagnostic('non-rule-lines-skipped', 'Skipped {count|line} with no rule.', { count: skippedCount }),
    );
  return parsed;
}
