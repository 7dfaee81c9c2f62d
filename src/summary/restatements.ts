import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { compareText } from '../core/text.js';
import type { Column } from '../data/dataset.js';

/** `determinant` fixes the value of `dependent` on every row: a functional dependency. */
export interface Restatement {
  determinant: string;
  dependent: string;
}

/** A column's values on some rows as dense codes, missing values included. */
interface CodedColumn {
  name: string;
  codes: Int32Array;
  /** The number of rows with each code. */
  counts: number[];
}

const ALPHA = 1e-4;
/** The pairs of columns are compared until this many rows are read. A pair costs at least `PAIR_COST` rows. */
const WORK_BUDGET = 2e8;
const PAIR_COST = 20;

function encodeColumn(column: Column, rows: Int32Array): CodedColumn {
  const values = column.kind === 'numeric' ? column.values : column.codes;
  const codeByValue = new Map<number, number>();
  const counts: number[] = [];
  const codes = rows.map((row) => {
    const code = codeByValue.get(values[row]) ?? counts.push(0) - 1;
    if (counts[code]++ === 0) codeByValue.set(values[row], code);
    return code;
  });
  return { name: column.name, codes, counts };
}

/** Fills `dependentByCode`. Returns the number of leading rows on which `determinant` fixes the code of `dependent`. */
function countAgreeingRows(determinant: CodedColumn, dependent: CodedColumn, dependentByCode: Int32Array): number {
  const rowCount = determinant.codes.length;
  // Codes are numbered in order of first appearance.
  for (let row = 0, seenCount = 0; row < rowCount; row++) {
    const code = determinant.codes[row];
    if (code === seenCount) dependentByCode[seenCount++] = dependent.codes[row];
    else if (dependentByCode[code] !== dependent.codes[row]) return row;
  }
  return rowCount;
}

/** Returns the logarithm of the probability that independent columns would agree on all rows as `dependentByCode` says. */
function computeLogAgreementP(determinant: CodedColumn, dependent: CodedColumn, dependentByCode: Int32Array): number {
  const rowCount = determinant.codes.length;
  return determinant.counts.reduce(
    (logP, count, code) => logP + (count - 1) * Math.log(dependent.counts[dependentByCode[code]] / rowCount),
    0,
  );
}

/** Lists the pairs of `columns` in which one determines the other on `rows`, beyond chance. A mutual pair is listed once. */
export function findRestatements(columns: readonly Column[], rows: Int32Array): Restatement[] {
  const coded = columns
    .map((column) => encodeColumn(column, rows))
    .filter(({ counts }) => counts.length > 1)
    .sort((a, b) => b.counts.length - a.counts.length || compareText(a.name, b.name));
  const maxLogP = Math.log(ALPHA / coded.length ** 2);
  const dependentByCode = new Int32Array(rows.length);
  const restatements: Restatement[] = [];
  for (let index = 0, work = 0; index < coded.length && work < WORK_BUDGET; index++) {
    const determinant = coded[index];
    for (const dependent of coded.slice(index + 1)) {
      const agreeingCount = countAgreeingRows(determinant, dependent, dependentByCode);
      work += PAIR_COST + agreeingCount;
      if (agreeingCount < rows.length || computeLogAgreementP(determinant, dependent, dependentByCode) > maxLogP)
        continue;
      restatements.push({ determinant: determinant.name, dependent: dependent.name });
    }
  }
  return restatements;
}

/** Returns one note that lists `restatements`, if there are any. */
export function createRestatementNotes(restatements: readonly Restatement[]): Diagnostic[] {
  if (restatements.length === 0) return [];
  const [{ determinant, dependent }] = restatements;
  const others = [...new Set(restatements.map((restatement) => restatement.dependent))].filter(
    (name) => name !== dependent,
  );
  const more = createDiagnostic('more-restatements', '; other columns determine {others:3}', { others });
  return [
    createDiagnostic(
      'restatements',
      'Facts about the schema, not findings: {determinant} determines {dependent}{more}.',
      {
        determinant,
        dependent,
        more: others.length > 0 ? more : { literal: '' },
      },
    ),
  ];
}
