import type { Note } from '../../core/diagnostics.js';
import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { IntList } from '../../core/typed-arrays.js';
import { findMatchingNames, normalizeLabel } from '../../data/names.js';
import { allMeasures } from '../../measures/catalogue.js';
import { EMPTY_SIDE, SidesBuilder } from '../../rules/sides.js';
import { createLocation, prefixDiagnostic } from '../source.js';
import type { ParsedRules } from './assemble.js';
import { parseBoxEntries } from './box-entries.js';
import { type ColumnRole, getColumnRole } from './detect-rules.js';
import { type FileHeader, getExtraColumnName } from './header.js';
import { parseListLabel, parseSetLabel, splitSet } from './labels.js';
import { splitRule, splitSides } from './split-sides.js';
import {
  COUNT_STATISTICS,
  endsInThreeZeros,
  parseCountCell,
  parseNumberCell,
  RATIO_STATISTICS,
  type Statistic,
} from './statistics.js';

/** A row's cells, by position or by name. */
export type Row = Readonly<Record<string | number, unknown>>;
type Key = string | number;

export interface RowFile {
  format: string;
  /** The name of a row in error messages. */
  unit: 'Row' | 'Line';
  header?: FileHeader;
  /** The column names, each with the key of its cell in a row. */
  columns: [key: Key, name: string][];
  decimalMark?: string;
}

interface NumberColumn {
  key: Key;
  name: string;
  values: number[];
}

const NATIVE_COLUMNS = ['antecedent', 'consequent', 'n', 'na', 'nb', 'nab'];
const isBlank = (cell: unknown) =>
  typeof cell === 'string' ? cell.trim() === '' : cell === undefined || cell === null;
const isCount = (role: ColumnRole) => COUNT_STATISTICS.some((statistic) => statistic === role);

/** Returns the first column for each role. In files with a header, measures and extras have no role. */
function findRoles({ header, columns }: RowFile): Map<ColumnRole, RowFile['columns'][number]> {
  const roles = new Map<ColumnRole, RowFile['columns'][number]>();
  for (const column of columns) {
    const role = getColumnRole(column[1]);
    if (!role || (header && !NATIVE_COLUMNS.includes(column[1].trim().toLowerCase()))) continue;
    const previousColumn = roles.get(role);
    if (previousColumn && isCount(role) && !header) {
      throw new InputError(
        'duplicate-count-column',
        'Columns {first} and {second} contain the same count. Remove one.',
        { first: previousColumn[1], second: column[1] },
      );
    }
    roles.set(role, previousColumn ?? column);
  }
  // With all four counts present, measures are ignored, since they may be rounded or stale.
  if (roles.has('na') && roles.has('nb') && (roles.has('nab') || roles.has('counterExamples')) && roles.has('n')) {
    for (const statistic of RATIO_STATISTICS) roles.delete(statistic);
  }
  return roles;
}

/** Returns a note if the lower-case `names` are Rulescope's columns, which have lost their header. Throws for those of a model. */
function checkMissingHeader(names: readonly string[]): Note[] {
  const hasMeasure = allMeasures.some(({ id }) => names.includes(id.toLowerCase()));
  if (!hasMeasure || !NATIVE_COLUMNS.every((name) => names.includes(name))) return [];
  if (names.includes('weight')) {
    throw new InputError(
      'model-header-missing',
      'The file has the weights of a model, but not the header with its intercept. Use the file that fit wrote, or remove the column "weight" to read plain rules.',
    );
  }
  const template =
    'The file has no Rulescope header. If the rules were mined with preparation steps, units or {@missing}, these are not applied.';
  return [createDiagnostic('rule-header-missing', template)];
}

/** Accumulates the rules of a file with one row per rule, in any format. */
export class RuleRowParser {
  private readonly file: RowFile;
  private readonly keys: Partial<Record<ColumnRole | 'box', Key>> = {};
  private readonly counts: [Statistic, NumberColumn][];
  private readonly ratios: [Statistic, NumberColumn][];
  private readonly extras: NumberColumn[];
  private readonly sides = new SidesBuilder();
  private readonly conditionIds = new Map<string, number>();
  /** Sides written by other tools can be split only when all are known. Until then, text `t` is stored as side `~t`. */
  private readonly sideTexts = new Map<string, number>();
  private readonly antecedent = new IntList();
  private readonly consequent = new IntList();
  private readonly box = new IntList();
  private readonly rowNumbers = new IntList();
  private unnamedCount = 0;

  constructor(file: RowFile) {
    this.file = file;
    const roles = findRoles(file);
    for (const [role, [key]] of roles) this.keys[role] = key;
    const names = file.columns.map(([, name]) => name.trim());
    const findColumn = (name: string) => file.columns.at(findMatchingNames(names, name)[0] ?? names.length);
    // The entries of a box in JSON Lines mean nothing without the attributes.
    if (file.header && (file.format !== 'jsonl' || file.header.info.attributes)) this.keys.box = findColumn('box')?.[0];
    const createColumn = ([key, name]: [Key, string]): NumberColumn => ({ key, name, values: [] });
    const createStatisticColumns = (statistics: readonly Statistic[]) =>
      statistics.flatMap((statistic): [Statistic, NumberColumn][] => {
        const column = roles.get(statistic);
        return column ? [[statistic, createColumn(column)]] : [];
      });
    this.counts = createStatisticColumns(COUNT_STATISTICS);
    this.ratios = createStatisticColumns(RATIO_STATISTICS);
    this.extras = (file.header?.extras ?? []).flatMap((name) => {
      const column = findColumn(getExtraColumnName(name)) ?? findColumn(name);
      return column ? [createColumn([column[0], name])] : [];
    });
  }

  /** Returns the keys of the cells that `addRow` reads. */
  getUsedKeys(): Key[] {
    return [...Object.values(this.keys), ...this.extras.map(({ key }) => key)].filter((key) => key !== undefined);
  }

  /** Parses `row` as a rule. `rowNumber` starts at 1 and locates errors. */
  addRow(row: Row, rowNumber: number): void {
    const { keys, counts, file } = this;
    const { antecedent, consequent, box } = keys;
    this.rowNumbers.push(rowNumber);
    const [antecedentCell, consequentCell] =
      antecedent === undefined || consequent === undefined
        ? this.splitRuleCell(row)
        : [row[antecedent], row[consequent]];
    if (isBlank(consequentCell))
      this.throwRowError(
        createDiagnostic(
          'missing-consequent',
          'it has no consequent. Correct the row, or remove it if it is a total or a comment.',
        ),
      );
    const decimalMark = counts.every(([, { key }]) => endsInThreeZeros(row[key])) ? file.decimalMark : undefined;
    for (const [, column] of counts) this.appendValue(column, row, parseCountCell(row[column.key], decimalMark));
    for (const [, column] of this.ratios) this.appendValue(column, row, parseNumberCell(row[column.key]));
    for (const column of this.extras) this.appendValue(column, row, parseNumberCell(row[column.key]));

    this.antecedent.push(this.parseSide(antecedentCell));
    this.consequent.push(this.parseSide(consequentCell));
    if (box !== undefined) this.box.push(file.format === 'jsonl' ? this.parseBox(row[box]) : this.parseSide(row[box]));
  }

  finish(): ParsedRules {
    const { file, sides } = this;
    const [antecedent, consequent] = [this.antecedent.view(), this.consequent.view()];
    const notes = this.sideTexts.size > 0 ? this.resolveSideTexts(antecedent, consequent) : [];
    if (!file.header) notes.push(...checkMissingHeader(file.columns.map(([, name]) => name.trim().toLowerCase())));
    if (this.unnamedCount > 0)
      notes.push(
        createDiagnostic(
          'unnamed-sides',
          'The file has no antecedent or consequent labels, so the sides are named a(…) and b(…).',
        ),
      );
    const columns = Object.fromEntries(
      [...this.counts, ...this.ratios].map(([statistic, { values }]) => [statistic, values]),
    );
    const getLocation = (rule: number) => createLocation(file.unit, this.rowNumbers.values[rule]);
    return {
      format: file.format,
      header: file.header,
      statistics: { size: antecedent.length, columns, n: file.header?.n, getLocation },
      sides,
      antecedent,
      consequent,
      box: this.box.length > 0 ? this.box.view() : undefined,
      extras: new Map(this.extras.map(({ name, values }) => [name, values])),
      notes,
    };
  }

  /** Throws InputError for the current row. */
  private throwRowError(diagnostic: Diagnostic): never {
    const location = createLocation(this.file.unit, this.rowNumbers.values[this.rowNumbers.length - 1]);
    throw new InputError(prefixDiagnostic(diagnostic, 'location', location));
  }

  private appendValue({ key, name, values }: NumberColumn, row: Row, value: number | undefined): void {
    values.push(
      value ??
        this.throwRowError(
          createDiagnostic('invalid-number', '{name} must be a number; got {value}.', {
            name,
            value: formatCell(row[key]),
          }),
        ),
    );
  }

  /** Splits a rule that is written in one cell. Without rule text, the sides are named after its id or row. */
  private splitRuleCell(row: Row): unknown[] {
    const { rule, name, antecedent, consequent } = this.keys;
    if (this.file.header) {
      const template = 'The file lacks the column "{name}". Restore it, or write the file again.';
      throw new InputError('missing-side-column', template, {
        name: { literal: antecedent === undefined ? 'antecedent' : 'consequent' },
      });
    }
    const [text, id, ...sideCells] = [rule, name, antecedent, consequent].map((key) =>
      key === undefined ? undefined : row[key],
    );
    const sides = typeof text === 'string' ? splitRule(text) : undefined;
    if (sides) return sides;
    if (this.unnamedCount < this.rowNumbers.length - 1 || /^\s*\{.*=>/s.test(formatCell(text))) {
      this.throwRowError(
        createDiagnostic(
          'invalid-rule-text',
          '{text} is not a rule such as {example}. Correct the row, or remove it if it is a total or a comment.',
          { text: formatCell(text), example: { literal: '{a,b} => {c}' } },
        ),
      );
    }
    this.unnamedCount++;
    const label = formatCell(text ?? id).trim() || this.rowNumbers.length;
    return [sideCells[0] ?? [`a(${label})`], sideCells[1] ?? [`b(${label})`]];
  }

  private parseSide(cell: unknown): number {
    if (Array.isArray(cell)) return this.internSide(this.file.header ? cell : cell.map(normalizeEntry), parseListLabel);
    if (cell === undefined || cell === null) return EMPTY_SIDE;
    if (typeof cell === 'object')
      this.throwRowError(
        createDiagnostic('invalid-side', 'a side must be a string or a list; got {value}.', {
          value: formatCell(cell),
        }),
      );
    const text = String(cell);
    if (this.file.header) {
      return this.internSide(
        splitSet(text, this.file.header.labels) ??
          this.throwRowError(
            createDiagnostic('invalid-side', 'a side must be enclosed in braces; got {value}.', { value: text }),
          ),
        parseSetLabel,
      );
    }
    return ~this.sideTexts.getOrInsert(text.trim(), this.sideTexts.size);
  }

  private internSide(labels: unknown[], parseLabel: typeof parseListLabel): number {
    const { sides, conditionIds } = this;
    let side = EMPTY_SIDE;
    for (const entry of labels.length > 1 && !this.file.header ? new Set(labels) : labels) {
      if (typeof entry === 'object')
        this.throwRowError(
          createDiagnostic('invalid-item', 'an item must be a string; got {value}.', { value: formatCell(entry) }),
        );
      const label = String(entry);
      let id = conditionIds.get(label);
      if (id === undefined) {
        id = sides.internCondition(parseLabel(label, this.file.header?.labels ?? 'items'));
        conditionIds.set(label, id);
      }
      side = sides.extend(side, id);
    }
    return side;
  }

  private parseBox(cell: unknown): number {
    const conditions = Array.isArray(cell) ? parseBoxEntries(cell, this.file.header?.info.attributes ?? []) : undefined;
    if (!conditions)
      this.throwRowError(
        createDiagnostic(
          'invalid-box',
          '"box" must have one entry for each attribute: null, a category, two bounds or a condition.',
        ),
      );
    return conditions.reduce(
      (side, condition) => this.sides.extend(side, this.sides.internCondition(condition)),
      EMPTY_SIDE,
    );
  }

  private resolveSideTexts(antecedent: Int32Array, consequent: Int32Array): Note[] {
    const consequents = new Set(consequent.filter((side) => side < 0).map((side) => ~side));
    const isHandwritten = this.keys.support === undefined;
    const { items, notes } = splitSides({ texts: [...this.sideTexts.keys()], consequents, isHandwritten });
    const sides = items.map((labels) => this.internSide(labels, parseListLabel));
    for (const column of [antecedent, consequent]) {
      for (let rule = 0; rule < column.length; rule++) if (column[rule] < 0) column[rule] = sides[~column[rule]];
    }
    return notes;
  }
}

const normalizeEntry = (entry: unknown): unknown => (typeof entry === 'string' ? normalizeLabel(entry) : entry);

const formatCell = (cell: unknown): string =>
  typeof cell === 'object' ? (Array.isArray(cell) ? '[…]' : cell ? '{…}' : '') : String(cell ?? '');
