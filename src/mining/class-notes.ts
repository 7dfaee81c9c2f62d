import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';

const MAX_CLASSES_IN_NOTE = 6;

/** Joins one clause per class with semicolons, and truncates a long list. */
export function joinClassClauses(clauses: readonly Diagnostic[]): Diagnostic {
  const shownClauses =
    clauses.length > MAX_CLASSES_IN_NOTE
      ? clauses.toSpliced(MAX_CLASSES_IN_NOTE - 1, Infinity, createDiagnostic('more-classes', 'and so on'))
      : clauses;
  return shownClauses.reduce((first, second) => createDiagnostic('clauses', '{first}; {second}', { first, second }));
}
