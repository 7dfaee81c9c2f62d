// The interval search for any number of bounds of up to 255 levels.
/* @global */ export const LEVEL_BYTES: usize = 1;
/* @global */ export const IS_ONE_REGISTER = false;

export * from './intervals/exports';
