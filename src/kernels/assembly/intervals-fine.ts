// The interval search for any number of bounds and levels. It caches the row sets of only a few levels at a time.
/* @global */ export const LEVEL_BYTES: usize = 4;
/* @global */ export const IS_ONE_REGISTER = false;

export * from './intervals/exports';
