import type { ContingencyTables } from '../../measures/measure.js';

/** Numbers of rules in the edge cases where measures tend to degenerate (the ARQAT paper's Table 2). */
export interface Characteristics {
  /** No counter-example: `nab = na`. */
  logical: number;
  logicalNaBelowNb: number;
  /** Logical, `na < nb` and `nb = n`. */
  logicalNaBelowNbFull: number;
  naAboveNb: number;
  /** The consequent holds in every transaction. */
  nbFull: number;
}

export const CHARACTERISTIC_LABELS: Record<keyof Characteristics, string> = {
  logical: 'No counter-example (logical)',
  logicalNaBelowNb: 'Logical, and na < nb',
  logicalNaBelowNbFull: 'Logical, na < nb and nb = n',
  naAboveNb: 'Antecedent more common than consequent (na > nb)',
  nbFull: 'Consequent in every transaction (nb = n)',
};

export function countCharacteristics({ n, size, na, nb, nab, weight }: ContingencyTables): Characteristics {
  const counts = { logical: 0, logicalNaBelowNb: 0, logicalNaBelowNbFull: 0, naAboveNb: 0, nbFull: 0 };
  for (let table = 0; table < size; table++) {
    const ruleCount = weight[table];
    if (na[table] > nb[table]) counts.naAboveNb += ruleCount;
    if (nb[table] === n) counts.nbFull += ruleCount;
    if (nab[table] !== na[table]) continue;
    counts.logical += ruleCount;
    if (na[table] === nb[table]) continue;
    counts.logicalNaBelowNb += ruleCount;
    if (nb[table] === n) counts.logicalNaBelowNbFull += ruleCount;
  }
  return counts;
}
