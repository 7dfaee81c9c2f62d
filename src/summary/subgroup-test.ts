import { listIndexes } from '../core/typed-arrays.js';
import { computeMaxEvidence, type SubgroupProblem } from '../mining/subgroups/subgroup-list.js';
import { createPermutationJob } from '../validation/permutation-test.js';

/** Repeats the search for the best subgroup on permuted outcomes. The user's thresholds take no part. */
export const permutationJob = createPermutationJob('permutations', (problem: Omit<SubgroupProblem, 'isFeasible'>) =>
  computeMaxEvidence(problem, listIndexes(problem.table.rowCount)),
);
