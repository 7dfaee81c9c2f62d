// Searches for the itemsets whose least frequent item is given.
/* @global */ export const IS_WEIGHTED = false;

export * from './itemsets/exports';
