import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { getConditionColumn } from '../../data/condition.js';
import { getConditions } from '../../rules/sides.js';
import { createLocation } from '../source.js';
import type { ParsedRules } from './assemble.js';
import { type FileHeader, parseHeader } from './header.js';
import { hasTarget, isHeaderColumn, isTag, needsHeader, restoreHeader } from './header-column.js';
import { type Row, type RowFile, RuleRowParser } from './row-parser.js';

export type RowParser = Pick<RuleRowParser, 'getUsedKeys' | 'addRow' | 'finish'>;

/** Parses a file with a header column. The header can be in any row, so the rows before it are buffered. */
class TaggedRowParser implements RowParser {
  readonly #file: RowFile;
  readonly #key: string | number;
  #pendingRows: [row: Row, rowNumber: number][] = [];
  #parser?: RuleRowParser;
  #json?: string;
  #tag?: string;

  constructor(file: RowFile, key: string | number) {
    this.#file = file;
    this.#key = key;
  }

  getUsedKeys(): (string | number)[] {
    return this.#file.columns.map(([key]) => key);
  }

  addRow(row: Row, rowNumber: number): void {
    const value = row[this.#key];
    const cell = value === this.#tag ? '' : String(value ?? '').trim();
    // A row that was added by hand has an empty cell.
    if (cell !== '' && this.#readCell(cell, rowNumber)?.placeholder) return;
    if (this.#parser) this.#parser.addRow(row, rowNumber);
    else this.#pendingRows.push([row, rowNumber]);
  }

  /** Returns the header, if `cell` is its first copy. Throws InputError if `cell` belongs to another file. */
  #readCell(cell: string, rowNumber: number): FileHeader | undefined {
    if (cell === this.#json && needsHeader(this.#tag ?? '')) return undefined;
    const location = createLocation(this.#file.unit, rowNumber);
    if (!isTag(cell) && !cell.startsWith('{')) {
      const template =
        '{location} has {cell} in the column "rulescope", which is no header or tag. The file may be truncated.';
      throw new InputError('invalid-rule-tag', template, { location, cell });
    }
    const header = isTag(cell) ? undefined : parseHeader(cell);
    const tag = header ? header.tag : cell;
    this.#tag ??= tag;
    if (tag !== this.#tag || (header && this.#json !== undefined)) {
      const template = '{location} comes from a second rule file. Keep rule sets in separate files.';
      throw new InputError('concatenated-rule-files', template, { location });
    }
    if (!header) return undefined;
    this.#json = cell;
    this.#startParser(header.placeholder ? { ...header, size: 0 } : header);
    return header;
  }

  #startParser(header: FileHeader | undefined): RuleRowParser {
    this.#parser = new RuleRowParser({ ...this.#file, header });
    for (const [row, rowNumber] of this.#pendingRows) this.#parser.addRow(row, rowNumber);
    this.#pendingRows = [];
    return this.#parser;
  }

  finish(): ParsedRules {
    if (this.#parser) return this.#parser.finish();
    const isEmpty = this.#pendingRows.length === 0;
    const tag = isEmpty ? 'v3' : this.#tag;
    if (tag === undefined) return this.#startParser(undefined).finish();
    const header = restoreHeader(
      tag,
      this.#file.columns.map(([, name]) => name.trim()),
    );
    const parsed = this.#startParser(header).finish();
    header.size = parsed.statistics.size;
    if (isEmpty) {
      const template = 'The file has no rules, so it records neither n nor whether their search was complete.';
      return { ...parsed, notes: [createDiagnostic('empty-rule-file', template)] };
    }
    if (hasTarget(tag))
      header.info.target = getConditionColumn(getConditions(parsed.sides.build(), parsed.consequent[0])[0]);
    const note = createDiagnostic(
      'rule-header-restored',
      'The row with the header was deleted. The rules apply as before, but their thresholds, search space, notes and column types are lost.',
    );
    return { ...parsed, statistics: { ...parsed.statistics, n: undefined }, notes: [...parsed.notes, note] };
  }
}

/** Returns the parser for the rows of `file`, which may have a header column. */
export function createRowParser(file: RowFile): RowParser {
  const column = file.header ? undefined : file.columns.find(([, name]) => isHeaderColumn(name));
  return column ? new TaggedRowParser(file, column[0]) : new RuleRowParser(file);
}
