import { countCommonRows, type RowFinder } from '../coverage/item-bitsets.js';
import { computeLogFisherP } from '../measures/exact-tests.js';
import { createCells } from '../measures/measure.js';
import { LOG_RESIDUAL_ALPHA } from '../selection/short-list.js';
import type { Candidate } from './rule-selection.js';

/** Whether `candidate` is still significant without `excludedRows`. */
export function holdsOutside(candidate: Candidate, excludedRows: Int32Array, findRows: RowFinder): boolean {
  const { antecedent, consequent } = candidate;
  const countExcluded = (ids: number[]) => countCommonRows(findRows(ids), excludedRows);
  const cells = createCells(
    candidate.n - countCommonRows(excludedRows, excludedRows),
    candidate.na - countExcluded(antecedent),
    candidate.nb - countExcluded(consequent),
    candidate.nab - countExcluded([...antecedent, ...consequent]),
  );
  return !(computeLogFisherP(cells) > LOG_RESIDUAL_ALPHA);
}
