// The itemset search for rows that end with their negated weight instead of END.
/* @global */ export const IS_WEIGHTED = true;

export * from './itemsets/exports';
